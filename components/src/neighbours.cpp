#include "neighbours.hpp"

namespace rondel::detail {

Axes axesOf(WorldView& world) {
  if (const Axes& own = ownAxes(world); own.storage != nullptr) return own;
  const StorageView& standard = storageOf<const Transform>(world);
  if (standard.pages.empty() && isReplaced(world.owner->registry(), *typeOf<Transform>())) {
    throw Error(
        "distance and within need the standard Transform, which the game's own replaces: name its fields with "
        "Registry::setPosition");
  }
  return {&standard, {{{offsetof(Transform, x), &fieldType<double>}, {offsetof(Transform, y), &fieldType<double>}}}};
}

const std::vector<Handle>& neighboursOf(Entity centre, double radius) {
  auto& found = perThread<std::vector<Handle>, struct FoundNeighbours>();
  auto& near = perThread<std::vector<std::uint32_t>, struct FoundNeighbours>();
  found.clear();
  if (!centre.alive()) return found;
  WorldView& world = viewOf(centre.world());
  const Axes axes = axesOf(world);
  const std::optional<Point> own = pointOf(world, axes, centre.handle());
  found.clear();
  if (!own || !(radius >= 0)) return found;

  spendWork(world,
            findNear(world, axes, *own, radius, near) / 4);  // The rule that called finds out if that was too much.
  found.clear();
  for (const std::uint32_t slot : near) {
    if (slot != 0 && slot != centre.handle().slot) found.push_back(world.handleAt(slot));
  }
  sortByAge(world, found);
  return found;
}

}  // namespace rondel::detail
