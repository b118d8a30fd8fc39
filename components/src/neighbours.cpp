#include "neighbours.hpp"

#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {

const std::vector<Handle>& neighboursOf(Entity centre, double radius) {
  auto& found = perThread<std::vector<Handle>, struct FoundNeighbours>();
  auto& near = perThread<std::vector<std::uint32_t>, struct FoundNeighbours>();
  const Transform own{centre.read(&Transform::x), centre.read(&Transform::y)};
  found.clear();
  if (!centre.hasComponent<Transform>() || !(radius >= 0)) return found;

  WorldView& world = viewOf(centre.world());
  const StorageView& transforms = storageOf<const Transform>(world);
  findNear(world, {&transforms, offsetof(Transform, x), offsetof(Transform, y)}, own.x, own.y, radius, near);
  found.clear();
  for (const std::uint32_t slot : near) {
    const Transform* other = slot != 0 && slot != centre.handle().slot ? transforms.find<Transform>(slot) : nullptr;
    if (other != nullptr && distanceBetween(own, *other) <= radius) found.push_back(world.handleAt(slot));
  }
  spendWork(world, near.size() / 4);  // The rule that called finds out if that was too much.
  sortByAge(world, found);
  return found;
}

}  // namespace rondel::detail
