#include <rondel/targets.hpp>

#include "neighbours.hpp"

namespace rondel {

void kill(Entity entity, Handle source) {
  Life* life = entity.getComponent<Life>();
  if (life == nullptr || !(life->health > 0)) return;
  life->health = 0;
  entity.queueEvent(events::died, {.source = source});
}

double distance(Entity a, Entity b) {
  const auto pointOf = [](Entity entity) {
    if (!entity.alive()) return detail::Point();
    detail::WorldView& world = detail::viewOf(entity.world());
    return detail::pointOf(world, detail::axesOf(world), entity.handle()).value_or(detail::Point());
  };
  return detail::distanceBetween(pointOf(a), pointOf(b));
}

std::vector<Entity> within(Entity centre, double radius) {
  const std::vector<Handle>& handles = detail::neighboursOf(centre, radius);
  std::vector<Entity> found;
  found.reserve(handles.size());
  for (const Handle handle : handles) found.push_back(centre.world().entity(handle));
  return found;
}

}  // namespace rondel
