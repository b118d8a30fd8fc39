#pragma once

// The rules' functions for choosing and killing targets, for C++. `Faction::allied` is the other one. No other header
// includes this one, so a game keeps its own functions of these names.

#include <rondel/components/life.hpp>

namespace rondel {

/// Whether it is destroyed, or has a Life with no health left.
inline bool dead(Entity entity) {
  return !(entity.read(&Life::health) > 0) && (entity.hasComponent<Life>() || !entity.alive());
}

/// Empties its Life past every defence, and queues `died` with that source. Does nothing if it has no health to lose.
void kill(Entity entity, Handle source = {});

/// How far apart their Transforms are, or the fields that `Registry::setPosition` has named. One that has none counts
/// as standing at the origin.
double distance(Entity a, Entity b);

/// The others that are no farther than `radius`, oldest first; none if `centre` has no position.
/// Inside an update it searches a grid, so `touch` any entity that a handler of another has moved through a kept
/// pointer.
std::vector<Entity> within(Entity centre, double radius);

}  // namespace rondel
