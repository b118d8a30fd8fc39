#pragma once

#include <span>

#include "replay/checks.hpp"

namespace rondel::detail {

/// One round of one step.
struct Moment {
  /// How many steps were taken before it.
  std::size_t taken = 0;
  std::int64_t round = 0;
  std::size_t step = 0;

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

/// What is behind one failure.
struct Blame {
  std::string text{};
  /// How many steps were taken before it showed.
  std::size_t taken = 0;
  /// Where to look first, and for what.
  std::optional<Moment> moment{};
  std::vector<Sought> sought{};

  /// The line to show, in a record of that moment.
  [[nodiscard]] std::optional<Cause> causeIn(std::span<const TraceLine> lines) const;
};

/// Tracing every run would make long scenarios slow, and runs are exact, so this runs the scenario again: once to find
/// the moments to blame, and once to trace only those.
std::vector<Blame> blame(const Scenario& scenario, const ReplayOptions& options, std::span<const Finding> findings);

/// Whether any of the options asks for a trace.
inline bool wantsTrace(const ReplayOptions& options) {
  return options.trace || options.explain || !options.only.empty() || !options.follow.empty();
}

/// `replay`, which also gives what is behind each of its first 100 failures.
Replay replayAndBlame(const Scenario& scenario, const ReplayOptions& options, std::vector<Blame>& blames);

}  // namespace rondel::detail
