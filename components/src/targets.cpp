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
  return detail::distanceBetween({a.read(&Transform::x), a.read(&Transform::y)},
                                 {b.read(&Transform::x), b.read(&Transform::y)});
}

std::vector<Entity> within(Entity centre, double radius) {
  const std::vector<Handle>& handles = detail::neighboursOf(centre, radius);
  std::vector<Entity> found;
  found.reserve(handles.size());
  for (const Handle handle : handles) found.push_back(centre.world().entity(handle));
  return found;
}

}  // namespace rondel
