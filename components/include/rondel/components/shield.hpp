#pragma once

#include <rondel/components/amount.hpp>
#include <rondel/components/events.hpp>

namespace rondel {

struct Shield {
  using Tame = Shield;

  double max = 100;
  double value = max;

  void onDamaged(Event<Damage>& hit) {
    if (!(value > 0) || !(hit->amount > 0) || hit->piercing) return;
    const double taken = lesser(value, hit->amount);
    value = withoutDust(value - taken);
    hit->amount = withoutDust(hit->amount - taken);
    hit->absorbed += taken;
    if (hit->amount == 0) hit.stopEvent();
  }

  static void describe(Spec<Shield>& spec) {
    spec.name("Shield", "Absorbs what it can of each hit that is not piercing, and stops a hit that it absorbs whole.");
    spec.field("max", &Shield::max, {.min = 0, .doc = "The most that it can hold."});
    spec.field("value", &Shield::value,
               {.min = 0, .atMost = "max", .follows = "max", .doc = "What it can still absorb."});
    spec.on<&Shield::onDamaged>(events::damaged, {.priority = 200});
    spec.effects({.writes = {"event.amount", "event.absorbed", "self.Shield.value"},
                  .stops = true,
                  .reads = {"event.piercing"}});
  }
};

}  // namespace rondel
