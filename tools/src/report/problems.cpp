#include "report/problems.hpp"

#include <algorithm>
#include <map>

namespace rondel::detail {
namespace {

/// Each costs a look at its value after every round.
constexpr std::size_t mostPlaced = 100;

}  // namespace

Problems::Problems(const Player& player, const Scenario& scenario, const Replay& result)
    : player_(&player), scenario_(&scenario), result_(&result) {
  std::map<std::pair<std::string, std::string>, const Failure*> failures;
  for (const Failure& failure : std::span(result.failures).first(std::min(result.failures.size(), mostPlaced)))
    failures[{failure.where.str(), failure.path}] = &failure;
  const auto place = [&](const Scenario::Step& step, const Scenario::Expectation& expectation) {
    const auto found = failures.empty() ? failures.end() : failures.find({expectation.where.str(), expectation.path});
    if (found != failures.end())
      failed_.push_back(
          {found->second, &step, &expectation, expectation.entity ? observe(player, expectation) : Observation()});
  };
  for (const Scenario::Step& step : scenario.steps) {
    if (const auto* checked = std::get_if<Scenario::Check>(&step.action)) place(step, checked->expectation);
    if (const auto* expect = std::get_if<Scenario::Expect>(&step.action)) {
      for (const Scenario::Expectation& expectation : expect->expectations) place(step, expectation);
    }
  }
  std::ranges::sort(failed_, {}, &Failed::failure);
}

void Problems::passBy(const Scenario::Step& step) {
  for (Failed& failed : failed_) {
    if (failed.step != &step || failed.hasFailed) continue;
    failed.hasFailed =
        failed.expectation->isCondition ? !player_->held() : check(*player_, *failed.expectation).has_value();
  }
}

void Problems::endRound(const Scenario::Step& step, const Round& round) {
  for (Failed& failed : failed_) {
    if (failed.hasFailed) continue;
    failed.checked = round;
    if (failed.expectation->entity) {
      const Observation before = std::exchange(failed.seen, observe(*player_, *failed.expectation));
      if (!failed.seen.sameAs(before)) failed.changed = round;
    } else if (failed.expectation->isCondition || std::holds_alternative<Scenario::Dispatch>(step.action)) {
      failed.changed = round;  // A path that starts with `event` is about the latest dispatch step.
    }
  }
}

Value Problems::data(const Round& last) const {
  Value::List all;
  for (const Failed& failed : failed_) {
    const Failure& failure = *failed.failure;
    Value::Map problem{{"message", failure.where.str() + ": " + failure.message()},
                       {"explanation", failure.where.excerpt() + failure.trace},
                       {"found", failed.checked.data()},
                       {"cause", failed.changed.data()}};
    if (const auto name = failed.expectation->entity) problem.emplace_back("subject", scenario_->names[*name]);
    all.emplace_back(std::move(problem));
  }
  if (const std::optional<Diagnostic>& error = result_->error) {
    all.emplace_back(Value::Map{{"message", error->where.str() + ": " + error->message},
                                {"explanation", error->where.excerpt()},
                                {"found", last.data()},
                                {"cause", last.data()},
                                {"threw", true}});
  }
  return all;
}

}  // namespace rondel::detail
