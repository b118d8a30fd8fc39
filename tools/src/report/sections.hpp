#pragma once

// The report's data. Its types are written down in assets/report/data.js.

#include <rondel/tools/replay.hpp>

#include "balance/matrix.hpp"

namespace rondel::detail {

/// A small matrix also gets the trace of each cell's first attack.
Value::Map matrixSection(const Matrix& matrix, const Registry& registry, std::uint64_t seed);
/// Plays the scenario again, and follows its named entities and its hits.
Value scenarioSection(const Scenario& scenario, const ReplayOptions& options, const Replay& result);

}  // namespace rondel::detail
