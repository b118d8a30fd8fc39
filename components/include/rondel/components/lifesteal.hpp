#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct Lifesteal {
  double fraction = 0.1;

  void onAttack(Event<Strike>& strike) const {
    const Entity self = strike.self();
    if (strike->dealt > 0 && strike->target != self.handle())
      self.dispatchEvent(events::healed, {.amount = strike->dealt * fraction, .source = self});
  }

  static void describe(Spec<Lifesteal>& spec) {
    spec.name("Lifesteal", "Heals the attacker by part of the damage that an attack dealt to another.");
    spec.field("fraction", &Lifesteal::fraction, {.min = 0, .doc = "The part gained."});
    spec.on<&Lifesteal::onAttack>(events::attack, {.priority = -100});
    spec.effects({.reads = {"event.dealt", "event.target", "self.Lifesteal.fraction"}});
  }
};

}  // namespace rondel
