#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct Heal {
  double amount = 0;

  void onHeal(Event<Aid>& aid) const {
    aid.entity(aid->target).dispatchEvent(events::healed, {.amount = amount, .source = aid.self()});
  }

  static void describe(Spec<Heal>& spec) {
    spec.name("Heal", "On `heal`, sends `healed` to the target.");
    spec.field("amount", &Heal::amount, {.min = 0, .doc = "Health given."});
    spec.on<&Heal::onHeal>(events::heal);
  }
};

}  // namespace rondel
