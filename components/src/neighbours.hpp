#pragma once

#include <cmath>
#include <rondel/components/transform.hpp>

namespace rondel::detail {

inline double distanceBetween(const Transform& a, const Transform& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// The others with a Transform no farther than `radius`, oldest first. It is good until the next call.
const std::vector<Handle>& neighboursOf(Entity centre, double radius);

}  // namespace rondel::detail
