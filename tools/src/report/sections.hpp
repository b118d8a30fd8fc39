#pragma once

// The report's data. Its types are written down in assets/report/data.js.

#include <rondel/tools/replay.hpp>

#include "balance/matrix.hpp"
#include "replay/blame.hpp"

namespace rondel::detail {

/// A small matrix also gets the trace of each cell's first attack.
Value::Map matrixSection(const Matrix& matrix, const Registry& registry, std::uint64_t seed);
/// Plays the scenario again, and records it.
Value scenarioSection(const Scenario& scenario, const ReplayOptions& options, const Replay& result,
                      std::span<const Blame> blames);
/// For a scenario that cannot be loaded.
Value scenarioSection(const std::string& file, const LoadError& error);

}  // namespace rondel::detail
