#include "report/problems.hpp"

#include <algorithm>

namespace rondel::detail {
namespace {

/// Each costs a look at its value after every round.
constexpr std::size_t mostPlaced = 100;

}  // namespace

Problems::Problems(const Player& player, const Scenario& scenario, const Replay& result)
    : player_(&player), scenario_(&scenario), result_(&result) {
  for (const Scenario::Step& step : scenario.steps) {
    const auto* expect = std::get_if<Scenario::Expect>(&step.action);
    if (expect == nullptr) continue;
    for (const Scenario::Expectation& expectation : expect->expectations) {
      if (failed_.size() == std::min(result.failures.size(), mostPlaced)) return;
      const Failure& next = result.failures[failed_.size()];
      if (next.path == expectation.path && next.where.str() == expectation.where.str())
        failed_.push_back({&next, &step, &expectation, observe(player, expectation)});
    }
  }
}

void Problems::endRound(const Scenario::Step& step, const Round& round) {
  for (Failed& failed : failed_) {
    if (&step > failed.step) continue;
    failed.checked = round;
    if (failed.expectation->entity) {
      const Observation before = std::exchange(failed.seen, observe(*player_, *failed.expectation));
      if (!failed.seen.sameAs(before)) failed.changed = round;
    } else if (std::holds_alternative<Scenario::Dispatch>(step.action)) {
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
