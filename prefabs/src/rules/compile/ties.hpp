#pragma once

#include <rondel/core/prefab.hpp>
#include <set>

#include "text/report.hpp"

namespace rondel::detail {

/// The pairs of handlers that have been warned of, so that a prefab's descendants do not repeat its warning.
using Ties = std::set<std::pair<const HandlerInfo*, const HandlerInfo*>>;

/// Warns where two components tie on a keyword, so that their names decide their order, and the order changes the
/// result.
void warnOfTies(const Prefab& prefab, const Registry& registry, Place place, Report& report, Ties& warned);

}  // namespace rondel::detail
