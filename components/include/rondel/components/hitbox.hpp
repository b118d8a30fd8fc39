#pragma once

#include <rondel/components/transform.hpp>

namespace rondel {

/// An upright rectangle.
struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  bool operator==(const Box&) const = default;
  /// Boxes that only touch do not overlap.
  [[nodiscard]] bool overlaps(const Box& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

struct Hitbox {
  double width = 1;
  double height = 1;

  [[nodiscard]] Box at(const Transform& transform) const {
    const double halfWidth = width * transform.size / 2;
    const double halfHeight = height * transform.size / 2;
    return {transform.x - halfWidth, transform.y - halfHeight, transform.x + halfWidth, transform.y + halfHeight};
  }

  static void describe(Spec<Hitbox>& spec) {
    spec.name("Hitbox", "A box centred on Transform, scaled by its size, and never rotated.");
    spec.field("width", &Hitbox::width, {.min = 0, .doc = "At size 1."});
    spec.field("height", &Hitbox::height, {.min = 0, .doc = "At size 1."});
  }
};

}  // namespace rondel
