#include "replay/blame.hpp"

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
  std::size_t step = 0;
  std::int64_t round = 0;

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

struct Inquiry {
  FailedCheck check;
  Observation last{};
  std::optional<Moment> change{};
  std::string changedFrom{};
  /// The moments to trace, and their traces.
  std::map<Moment, std::string> traces{};
};

/// Plays the steps before `end`, and leaves each round to `play(moment, perform)`.
template <class Play>
void playUntil(Player& player, const Scenario& scenario, std::size_t end, Play play) {
  for (std::size_t index = 0; index < end; ++index) {
    const Scenario::Step& step = scenario.steps[index];
    for (std::int64_t round = 0; round < Player::rounds(step); ++round)
      play(Moment{index, round}, [&] { player.perform(step); });
  }
}

bool dispatches(const Scenario::Step& step) { return std::holds_alternative<Scenario::Dispatch>(step.action); }

void findChanges(const Scenario& scenario, const ReplayOptions& options, std::vector<Inquiry>& inquiries) {
  Player player(scenario, options);
  for (Inquiry& inquiry : inquiries) inquiry.last = observe(player, *inquiry.check.expectation);
  playUntil(player, scenario, inquiries.back().check.step, [&](Moment moment, const auto& perform) {
    perform();
    for (Inquiry& inquiry : inquiries) {
      if (moment.step >= inquiry.check.step) continue;
      if (!inquiry.check.expectation->entity) {
        if (dispatches(scenario.steps[moment.step])) inquiry.change = moment;
        continue;
      }
      Observation now = observe(player, *inquiry.check.expectation);
      if (now.sameAs(inquiry.last)) continue;
      inquiry.change = moment;
      inquiry.changedFrom = inquiry.last.gone.empty() ? shown(player, inquiry.last) : "";
      inquiry.last = std::move(now);
    }
  });
}

void chooseMoments(const Scenario& scenario, Inquiry& inquiry) {
  if (inquiry.change) inquiry.traces[*inquiry.change];
  if (!inquiry.check.expectation->entity) return;
  for (std::size_t index = inquiry.check.step; index-- > 0 && inquiry.traces.size() <= lookBack;) {
    const Scenario::Step& step = scenario.steps[index];
    const Moment last{index, Player::rounds(step) - 1};
    if (inquiry.change && last <= *inquiry.change) break;
    if (last.round >= 0 && (dispatches(step) || std::holds_alternative<Scenario::Update>(step.action)))
      inquiry.traces[last];
  }
}

void traceMoments(const Scenario& scenario, const ReplayOptions& options, std::vector<Inquiry>& inquiries) {
  Player player(scenario, options);
  playUntil(player, scenario, inquiries.back().check.step, [&](Moment moment, const auto& perform) {
    std::list<std::pair<std::string*, TraceLog>> logs;
    for (Inquiry& inquiry : inquiries) {
      const auto trace = inquiry.traces.find(moment);
      if (trace == inquiry.traces.end()) continue;
      TraceLog& log = logs.emplace_back(&trace->second, player.world()).second;
      player.introduce(log);
      log.limit(longestTrace);
      if (const auto name = inquiry.check.expectation->entity) log.focus(player.entity(*name));
    }
    perform();
    for (auto& [text, log] : logs) *text = log.str() + (log.cut() ? "... and more: run it with --trace\n" : "");
  });
}

std::string section(const Scenario& scenario, std::string_view heading, Moment moment, const std::string& trace) {
  const Scenario::Step& step = scenario.steps[moment.step];
  const std::string round =
      Player::rounds(step) > 1 ? formatted(", time {} of {}", moment.round + 1, Player::rounds(step)) : "";
  const std::string excerpt = step.where.excerpt();
  return formatted("{} the step at line {}{}:\n{}{}", heading, step.where.line(), round,
                   excerpt.substr(0, excerpt.find('\n') + 1), indented(trace, 8));
}

std::string explain(const Scenario& scenario, const Inquiry& inquiry) {
  std::string text = "No step changed it.\n";
  if (inquiry.change) {
    const std::string from = inquiry.changedFrom.empty()
                                 ? "It was last set by"
                                 : formatted("It was last changed, from {}, by", inquiry.changedFrom);
    text = section(scenario, inquiry.check.expectation->entity ? from : "The event came from", *inquiry.change,
                   inquiry.traces.at(*inquiry.change));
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
    findChanges(scenario, options, inquiries);
    for (Inquiry& inquiry : inquiries) chooseMoments(scenario, inquiry);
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
