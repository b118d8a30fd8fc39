#pragma once

#include <chrono>
#include <rondel/tools/replay.hpp>
#include <span>

#include "cli/console.hpp"

namespace rondel::detail {

Status statusOf(const Replay& result);

/// One line of `run --json`.
std::string resultJson(const Replay& replay, bool withTrace);
/// A JUnit XML file, with a test case for each scenario. It keeps to what Jenkins' junit-10.xsd allows.
std::string resultsJunit(std::span<const Replay> replays, std::span<const std::chrono::duration<double>> times);

}  // namespace rondel::detail
