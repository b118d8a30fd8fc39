#pragma once

#include <rondel/components.hpp>
#include <utility>

struct Rage {
  double gain = 5;
  double stored = 0;

  void onDamaged(rondel::Event<rondel::Damage>& hit) {
    if (hit->dealt > 0) stored += gain;
  }
  void onAttack(rondel::Event<rondel::Strike>& strike) { strike->amount += std::exchange(stored, 0); }

  static void describe(rondel::Spec<Rage>& spec) {
    spec.name("Rage", "Each wound makes the next attack stronger.");
    spec.field("gain", &Rage::gain, {.min = 0, .doc = "Added for each wound."});
    spec.field("stored", &Rage::stored, {.min = 0});
    spec.on<&Rage::onDamaged>(rondel::events::damaged, {.priority = -10});
    spec.on<&Rage::onAttack>(rondel::events::attack, {.priority = 500});
  }
};
