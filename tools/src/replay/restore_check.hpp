#pragma once

#include <rondel/tools/replay.hpp>

namespace rondel::detail {

/// The first difference between a plain run and one that keeps going through a save, if there is one.
std::optional<Diagnostic> checkRestore(const Scenario& scenario, const ReplayOptions& options);

}  // namespace rondel::detail
