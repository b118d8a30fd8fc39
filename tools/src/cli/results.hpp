#pragma once

#include <rondel/tools/replay.hpp>
#include <span>

#include "cli/console.hpp"

namespace rondel::detail {

Status statusOf(const Replay& result);

/// One line of `run --json`.
std::string resultJson(const Replay& replay, bool withTrace);
/// A JUnit XML file, with a test case for each scenario.
std::string resultsJunit(std::span<const Replay> replays);

}  // namespace rondel::detail
