#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct SpikedArmor {
  using Tame = SpikedArmor;

  double fraction = 0.2;

  void onDamaged(Event<Damage>& hit) const {
    const Handle self = hit.self();
    if (!hit->source || hit->source == self || hit->reflected || !(hit->dealt > 0)) return;
    hit.entity(hit->source)
        .dispatchEvent(events::damaged, {.amount = hit->dealt * fraction, .source = self, .reflected = true});
  }

  static void describe(Spec<SpikedArmor>& spec) {
    spec.name("SpikedArmor",
              "Returns part of the damage dealt to its source, as a reflected hit, which is not returned again.");
    spec.field("fraction", &SpikedArmor::fraction, {.min = 0, .doc = "The part returned."});
    spec.on<&SpikedArmor::onDamaged>(events::damaged, {.priority = -100});
    spec.effects({.reads = {"event.dealt", "event.source", "event.reflected", "self.SpikedArmor.fraction"}});
  }
};

}  // namespace rondel
