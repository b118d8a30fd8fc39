#pragma once

#include "editor/analysis.hpp"

namespace rondel::detail {

/// A load's diagnostics, each with the range that it is about, and its likely spelling. One that has no place in a file
/// that an editor can open goes to the load's first.
Problems problemsOf(const Analysis& analysis, const LoadPlan& plan);

}  // namespace rondel::detail
