#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct ContactDamage {
  double amount = 0;
  Symbol element{};
  double cooldown = 1;
  double wait = 0;

  /// Attackers take turns in visiting order, and so do each one's victims. A box that a handler moves or adds during
  /// the pass is found from the next update on.
  static void hurt(World& world, double dt);

  static void describe(Spec<ContactDamage>& spec) {
    spec.name("ContactDamage",
              "Once its wait is over, hits every other Hitbox that overlaps its own and is not of its Faction.");
    spec.field("amount", &ContactDamage::amount, {.min = 0, .doc = "Of each hit."});
    spec.field("element", &ContactDamage::element, {.vocabulary = "element", .doc = "Of each hit."});
    spec.field("cooldown", &ContactDamage::cooldown,
               {.min = 0, .doc = "Seconds between hits, whatever the frame rate. With 0 it hits once in each update."});
    spec.field("wait", &ContactDamage::wait, {.min = 0, .doc = "Seconds still to wait."});
    spec.pass<&ContactDamage::hurt>({.priority = 200});
  }
};

}  // namespace rondel
