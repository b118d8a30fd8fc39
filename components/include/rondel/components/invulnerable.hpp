#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct Invulnerable {
  static void onDamaged(Event<Damage>& hit) {
    hit->amount = 0;
    hit.stopEvent();
  }

  static void describe(Spec<Invulnerable>& spec) {
    spec.name("Invulnerable", "Sets each hit to 0, and stops it.");
    spec.on<&Invulnerable::onDamaged>(events::damaged, {.priority = 500});
    spec.effects({.writes = {"event.amount"}, .stops = true});
  }
};

}  // namespace rondel
