#pragma once

#include <rondel/core.hpp>

namespace rondel {

struct Transform {
  double x = 0;
  double y = 0;
  double rotation = 0;
  double size = 1;

  static void describe(Spec<Transform>& spec) {
    spec.name("Transform", "Where the entity is.");
    spec.field("x", &Transform::x, {.doc = "Its centre."});
    spec.field("y", &Transform::y, {.doc = "Its centre."});
    spec.field("rotation", &Transform::rotation, {.doc = "For drawing."});
    spec.field("size", &Transform::size, {.min = 0, .doc = "Scales its Hitbox and its drawing."});
  }
};

}  // namespace rondel
