#pragma once

#include <rondel/tools/replay.hpp>
#include <span>

namespace rondel::detail {

struct FailedCheck {
  /// How many steps were taken before it.
  std::size_t taken = 0;
  const Scenario::Expectation* expectation = nullptr;
};

/// For each failed check, the trace that explains it. Tracing every run would make long scenarios slow, and runs are
/// exact, so this runs the scenario again: once to find the steps to blame, and once to trace only those.
std::vector<std::string> blame(const Scenario& scenario, const ReplayOptions& options,
                               std::span<const FailedCheck> checks);

}  // namespace rondel::detail
