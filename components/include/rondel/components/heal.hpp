#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct Heal {
  double amount = 0;

  /// Extra values that are declared on both `heal` and `healed` go along.
  void onHeal(Event<Aid>& aid) const;

  static void describe(Spec<Heal>& spec) {
    spec.name("Heal", "On `heal`, sends `healed` to the target.");
    spec.field("amount", &Heal::amount, {.min = 0, .doc = "Health given."});
    spec.on<&Heal::onHeal>(events::heal);
  }
};

}  // namespace rondel
