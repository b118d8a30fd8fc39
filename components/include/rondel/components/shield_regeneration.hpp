#pragma once

#include <optional>
#include <rondel/components/shield.hpp>

namespace rondel {

struct ShieldRegeneration {
  using Tame = ShieldRegeneration;

  double rate = 1;
  double delay = 0;
  double wait = 0;

  std::optional<Regeneration> send(double dt) {
    const double rest = dt - wait;
    wait = withoutDust(-rest);
    if (!(rest > 0)) return std::nullopt;
    return Regeneration{rate * rest};
  }

  static void onRegeneration(const Regeneration& regeneration, Shield& shield) {
    shield.value = lesser(shield.value + countedAmount(regeneration.amount), shield.max);
  }

  void onDamaged(const Damage& hit) {
    if (hit.absorbed + hit.dealt > 0) wait = delay;
  }

  static void describe(Spec<ShieldRegeneration>& spec) {
    using Self = ShieldRegeneration;
    spec.name(
        "ShieldRegeneration",
        "Sends `shieldRegeneration` once its wait is over, and adds the amount to Shield. Harm restarts the wait.");
    spec.field("rate", &Self::rate, {.min = 0, .doc = "Shield a second."});
    spec.field("delay", &Self::delay, {.min = 0, .doc = "Seconds to wait after each hit that did harm."});
    spec.field("wait", &Self::wait, {.min = 0, .doc = "Seconds still to wait."});
    spec.batch<&Self::send, &Self::onRegeneration>(events::shieldRegeneration, {.passPriority = 100});
    spec.on<&Self::onDamaged>(events::damaged, {.priority = -200, .always = true});
    spec.effects({.writes = {"self.ShieldRegeneration.wait"}, .reads = {"event.absorbed", "event.dealt"}});
  }
};

}  // namespace rondel
