// Where entities are, and which are near a point.

#include <cmath>
#include <rondel/core/detail/rule_support.hpp>

#include "stats/stats.hpp"

namespace rondel::detail {

const Axes& ownAxes(const WorldView& world) { return world.stats->catalog.ownAxes(); }

std::optional<Point> pointOf(WorldView& world, const Axes& axes, Handle entity) {
  seeWrites(world);
  for (const Axes::Axis& axis : axes.each) {
    if (world.tracksReads && axis.type != nullptr) readsField(world, entity, *axes.storage, axis.offset);
  }
  if (!world.alive(entity) || !axes.storage->has(entity.slot)) return std::nullopt;
  return pointAt(axes.each, axes.storage->address(entity.slot));
}

double distanceBetween(const Point& a, const Point& b) {
  const auto squared = [&](std::size_t axis) { return (a[axis] - b[axis]) * (a[axis] - b[axis]); };
  return std::sqrt(squared(0) + squared(1) + squared(2));
}

std::size_t findNear(WorldView& world, const Axes& axes, const Point& centre, double radius,
                     std::vector<std::uint32_t>& slots) {
  slots.clear();
  world.stats->findNear(axes, centre, radius, slots);
  const std::size_t seen = slots.size();
  std::erase_if(slots, [&](std::uint32_t slot) {
    return !axes.storage->has(slot) ||
           !(distanceBetween(centre, pointAt(axes.each, axes.storage->address(slot))) <= radius);
  });
  return seen;
}

}  // namespace rondel::detail
