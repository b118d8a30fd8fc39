#pragma once

#include <rondel/components/amount.hpp>
#include <rondel/components/events.hpp>

namespace rondel {

/// The attacker's own modifiers (a strength buff, a critical hit) go between its two handlers.
struct Attack {
  using Tame = Attack;

  double damage = 0;
  Symbol element{};
  int hits = 1;
  double cooldown = 1;

  void prepare(Strike& strike) const {
    strike.amount = countedAmount(strike.amount) + damage;
    if (strike.element.empty()) strike.element = element;
  }

  /// The hits end once the target is dead, or the attacker has died of them. Extra values that are declared on both
  /// `attack` and `damaged` go with each.
  void deliver(Event<Strike>& strike) const;

  static void describe(Spec<Attack>& spec) {
    spec.name("Attack",
              "On `attack`, first adds its damage and element, and last sends the hits, until either of the two dies.");
    spec.field("damage", &Attack::damage, {.min = 0, .doc = "Added to each hit."});
    spec.field("element", &Attack::element,
               {.vocabulary = "element", .doc = "Used unless the attack has one already."});
    spec.field("hits", &Attack::hits, {.min = 0, .doc = "Separate hits in one attack."});
    spec.field("cooldown", &Attack::cooldown,
               {.min = 0, .doc = "Seconds between attacks, for whoever sends `attack`."});
    spec.on<&Attack::prepare>(events::attack, {.priority = 1000});
    spec.effects({.writes = {"event.amount", "event.element"}, .reads = {"self.Attack.damage", "self.Attack.element"}});
    spec.on<&Attack::deliver>(events::attack);
    spec.effects(
        {.writes = {"event.dealt"}, .reads = {"event.amount", "event.element", "event.target", "self.Attack.hits"}});
  }
};

}  // namespace rondel
