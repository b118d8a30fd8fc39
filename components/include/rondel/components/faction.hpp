#pragma once

#include <rondel/core.hpp>

namespace rondel {

struct Faction {
  Symbol name{};

  /// Whether both are of one faction that has a name.
  static bool allied(Entity a, Entity b) {
    const Symbol side = a.read(&Faction::name);
    return !side.empty() && side == b.read(&Faction::name);
  }

  static void describe(Spec<Faction>& spec) {
    spec.name("Faction", "The entity's side. ContactDamage spares its own.");
    spec.field("name", &Faction::name, {.doc = "Empty is nobody's ally."});
  }
};

}  // namespace rondel
