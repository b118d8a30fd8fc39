#pragma once

#include <rondel/components/amount.hpp>
#include <rondel/components/events.hpp>

namespace rondel {

struct Armor {
  using Tame = Armor;

  double reduction = 0;

  void onDamaged(Damage& hit) const {
    if (!hit.piercing) hit.amount = withoutDust(countedAmount(hit.amount) - reduction);
  }

  static void describe(Spec<Armor>& spec) {
    spec.name("Armor", "Subtracts from each hit that is not piercing, down to 0.");
    spec.field("reduction", &Armor::reduction, {.min = 0, .doc = "Taken off each hit."});
    spec.on<&Armor::onDamaged>(events::damaged, {.priority = 100});
    spec.effects({.writes = {"event.amount"}, .reads = {"event.piercing", "self.Armor.reduction"}});
  }
};

}  // namespace rondel
