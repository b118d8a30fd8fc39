#pragma once

#include <rondel/core/registry.hpp>

namespace rondel::detail {

/// Adds the functions that rules have for the standard components, but for any whose name the game has taken.
void addStandardFunctions(Registry& registry);

}  // namespace rondel::detail
