#include "replay/blame.hpp"

#include <deque>
#include <list>

#include "format.hpp"
#include "replay/checks.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

/// How many steps back to look for one that reached an entity and left its value alone.
constexpr std::size_t lookBack = 8;
constexpr std::size_t longestTrace = 200;

/// One round of one step.
struct Moment {
  /// How many steps were taken before it.
  std::size_t taken = 0;
  std::int64_t round = 0;
  std::size_t step = 0;

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

struct Inquiry {
  FailedCheck check;
  Observation last{};
  std::optional<Moment> change{};
  std::string changedFrom{};
  /// The last rounds of the latest steps since then that ran handlers.
  std::deque<Moment> since{};
  /// The moments to trace, and their traces.
  std::map<Moment, std::string> traces{};
};

/// Takes `count` steps, and leaves each round to `play(moment, perform)`.
template <class Play>
void playUntil(Player& player, const Scenario& scenario, std::size_t count, Play play) {
  for (std::size_t taken = 0, index = 0; taken < count; ++taken, index = player.after(index)) {
    const Scenario::Step& step = scenario.steps.at(index);
    for (std::int64_t round = 0; round < Player::rounds(step); ++round)
      play(Moment{taken, round, index}, [&] { player.perform(step); });
  }
}

bool dispatches(const Scenario::Step& step) { return std::holds_alternative<Scenario::Dispatch>(step.action); }

bool runsHandlers(const Scenario::Step& step) {
  return dispatches(step) || std::holds_alternative<Scenario::Update>(step.action) ||
         std::holds_alternative<Scenario::Do>(step.action);
}

void follow(Inquiry& inquiry, const Player& player, Moment moment) {
  const Scenario::Step& step = player.scenario().steps[moment.step];
  const Scenario::Expectation& expectation = *inquiry.check.expectation;
  if (!expectation.entity) {
    if (expectation.isCondition ? runsHandlers(step) : dispatches(step)) inquiry.change = moment;
    return;
  }
  if (Observation now = observe(player, expectation); !now.sameAs(inquiry.last)) {
    inquiry.change = moment;
    inquiry.changedFrom = inquiry.last.gone.empty() ? shown(player, inquiry.last) : "";
    inquiry.last = std::move(now);
    inquiry.since.clear();
  } else if (runsHandlers(step) && moment.round + 1 == Player::rounds(step)) {
    inquiry.since.push_back(moment);
    if (inquiry.since.size() > lookBack) inquiry.since.pop_front();
  }
}

void chooseMoments(const Scenario& scenario, const ReplayOptions& options, std::vector<Inquiry>& inquiries) {
  Player player(scenario, options);
  for (Inquiry& inquiry : inquiries) {
    if (inquiry.check.expectation->entity) inquiry.last = observe(player, *inquiry.check.expectation);
  }
  playUntil(player, scenario, inquiries.back().check.taken, [&](Moment moment, const auto& perform) {
    perform();
    for (Inquiry& inquiry : inquiries) {
      if (moment.taken < inquiry.check.taken) follow(inquiry, player, moment);
    }
  });
  for (Inquiry& inquiry : inquiries) {
    if (inquiry.change) inquiry.traces[*inquiry.change];
    for (const Moment moment : inquiry.since) inquiry.traces[moment];
  }
}

void traceMoments(const Scenario& scenario, const ReplayOptions& options, std::vector<Inquiry>& inquiries) {
  Player player(scenario, options);
  playUntil(player, scenario, inquiries.back().check.taken, [&](Moment moment, const auto& perform) {
    std::list<std::pair<std::string*, TraceLog>> logs;
    for (Inquiry& inquiry : inquiries) {
      const auto trace = inquiry.traces.find(moment);
      if (trace == inquiry.traces.end()) continue;
      TraceLog& log = logs.emplace_back(&trace->second, player.world()).second;
      player.introduce(log);
      log.limit(longestTrace);
      log.explain();
      const Scenario::Expectation& expectation = *inquiry.check.expectation;
      if (expectation.entity && expectation.through.empty()) log.focus(player.entity(*expectation.entity));
    }
    perform();
    for (auto& [text, log] : logs) *text = log.str() + (log.cut() ? "... and more: run it with --explain\n" : "");
  });
}

std::string section(const Scenario& scenario, std::string_view heading, Moment moment, const std::string& trace) {
  const Scenario::Step& step = scenario.steps[moment.step];
  if (std::holds_alternative<Scenario::Load>(step.action) && step.where.file() != scenario.file)
    return formatted("{} the load of {}.\n{}", heading, plain(step.where.file()), indented(trace, 8));
  const std::string round =
      Player::rounds(step) > 1 ? formatted(", time {} of {}", moment.round + 1, Player::rounds(step)) : "";
  const std::string excerpt = step.where.excerpt();
  return formatted("{} the step at line {}{}:\n{}{}", heading, step.where.line(), round,
                   excerpt.substr(0, excerpt.find('\n') + 1), indented(trace, 8));
}

std::string explain(const Scenario& scenario, const Inquiry& inquiry) {
  const bool isCondition = inquiry.check.expectation->isCondition;
  std::string text = isCondition ? "" : "No step changed it.\n";
  if (inquiry.change) {
    const std::string from = inquiry.changedFrom.empty()
                                 ? "It was last set by"
                                 : formatted("It was last changed, from {}, by", inquiry.changedFrom);
    text = section(scenario,
                   inquiry.check.expectation->entity ? from
                   : isCondition                     ? "Before it came"
                                                     : "The event came from",
                   *inquiry.change, inquiry.traces.at(*inquiry.change));
  }
  // Often the fault is a handler that kept the value from changing.
  for (auto trace = inquiry.traces.rbegin(); trace != inquiry.traces.rend() && trace->first != inquiry.change;
       ++trace) {
    if (!trace->second.empty()) return text + section(scenario, "It was left as it is by", trace->first, trace->second);
  }
  return text;
}

}  // namespace

std::vector<std::string> blame(const Scenario& scenario, const ReplayOptions& options,
                               std::span<const FailedCheck> checks) {
  if (checks.empty()) return {};
  std::vector<Inquiry> inquiries;
  for (const FailedCheck& check : checks) inquiries.push_back({check});
  try {
    chooseMoments(scenario, options, inquiries);
    traceMoments(scenario, options, inquiries);
  } catch (const std::exception& error) {
    return {checks.size(),
            formatted("There is no trace, as a second run did not repeat the first: {}\n", error.what())};
  }
  std::vector<std::string> traces;
  traces.reserve(inquiries.size());
  for (const Inquiry& inquiry : inquiries) traces.push_back(explain(scenario, inquiry));
  return traces;
}

}  // namespace rondel::detail
