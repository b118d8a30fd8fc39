#pragma once

#include <rondel/components/events.hpp>

namespace rondel {

struct DestroyOnDeath {
  static void onDied(Event<Death>& death) { death.self().destroy(); }

  static void describe(Spec<DestroyOnDeath>& spec) {
    spec.name("DestroyOnDeath", "Destroys the entity when it dies.");
    spec.on<&DestroyOnDeath::onDied>(events::died, {.priority = -1000});
  }
};

}  // namespace rondel
