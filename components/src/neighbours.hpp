#pragma once

#include <rondel/components/transform.hpp>
#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {

/// The game's own, or else Transform's x and y.
Axes axesOf(WorldView& world);

/// The others with a position no farther than `radius`, oldest first. It is good until the next call.
const std::vector<Handle>& neighboursOf(Entity centre, double radius);

}  // namespace rondel::detail
