#pragma once

#include <rondel/components/amount.hpp>
#include <rondel/components/events.hpp>

namespace rondel {

struct Vulnerable {
  double factor = 1.25;

  void onDamaged(Damage& hit) const { hit.amount = withoutDust(countedAmount(hit.amount) * factor); }

  static void describe(Spec<Vulnerable>& spec) {
    spec.name("Vulnerable", "Multiplies each hit.");
    spec.field("factor", &Vulnerable::factor, {.min = 0, .doc = "What hits are multiplied by."});
    spec.on<&Vulnerable::onDamaged>(events::damaged, {.priority = 400});
    spec.effects({.writes = {"event.amount"}, .reads = {"self.Vulnerable.factor"}});
  }
};

}  // namespace rondel
