#pragma once

#include <rondel/components/events.hpp>
#include <rondel/components/transform.hpp>

namespace rondel {

/// To add to the drawing (a sword in the hand), handle `draw` below priority 0. To replace it, handle it above, and
/// stop.
struct Appearance {
  Symbol sprite{};
  Symbol color{};
  bool visible = true;

  void onDraw(Event<Draw>& draw) const {
    if (!visible) return;
    const Transform* transform = draw.self().getComponent<const Transform>();
    const Transform at = transform != nullptr ? *transform : Transform{};
    draw->add({draw.self(), sprite, color, at.x, at.y, at.rotation, at.size});
  }

  static void describe(Spec<Appearance>& spec) {
    spec.name("Appearance", "The default drawing, at the entity's Transform. Other components add to it, or stop it.");
    spec.field("sprite", &Appearance::sprite, {.doc = "A name that the game knows."});
    spec.field("color", &Appearance::color, {.doc = "As the game reads it, such as `#e0a030`."});
    spec.field("visible", &Appearance::visible, {.doc = "Whether it is drawn."});
    spec.on<&Appearance::onDraw>(events::draw);
  }
};

}  // namespace rondel
