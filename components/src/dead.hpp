#pragma once

#include <rondel/components/life.hpp>

namespace rondel::detail {

/// Destroyed, or with no health left. What has no Life cannot die otherwise.
inline bool isDead(Entity entity) {
  const Life* life = entity.getComponent<const Life>();
  return life != nullptr ? !(life->health > 0) : !entity.alive();
}

}  // namespace rondel::detail
