#pragma once

#include <rondel/components/life.hpp>

namespace rondel {

struct HealthRegeneration {
  using Tame = HealthRegeneration;

  double rate = 1;

  [[nodiscard]] Regeneration send(double dt) const { return {rate * dt}; }

  static void onRegeneration(const Regeneration& regeneration, Life& life) { life.restore(regeneration.amount); }

  static void describe(Spec<HealthRegeneration>& spec) {
    spec.name("HealthRegeneration",
              "Sends `regeneration` in each update, and adds its amount to Life, unless health is 0.");
    spec.field("rate", &HealthRegeneration::rate, {.min = 0, .doc = "Health a second."});
    spec.batch<&HealthRegeneration::send, &HealthRegeneration::onRegeneration>(events::regeneration,
                                                                               {.passPriority = 100});
  }
};

}  // namespace rondel
