#pragma once

#include <rondel/components.hpp>

struct Mana {
  double max = 100;
  double value = max;

  static void describe(rondel::Spec<Mana>& spec) {
    spec.name("Mana");
    spec.field("max", &Mana::max, {.min = 0});
    spec.field("value", &Mana::value, {.min = 0, .atMost = "max", .follows = "max"});
  }
};

inline constexpr rondel::Keyword<rondel::Regeneration> manaRegeneration{"manaRegeneration"};

struct ManaRegeneration {
  double rate = 1;

  rondel::Regeneration send(double dt) const { return {rate * dt}; }

  static void apply(const rondel::Regeneration& gain, Mana& mana) {
    mana.value = rondel::lesser(mana.value + gain.amount, mana.max);
  }

  static void describe(rondel::Spec<ManaRegeneration>& spec) {
    spec.name("ManaRegeneration");
    spec.field("rate", &ManaRegeneration::rate, {.min = 0});
    spec.batch<&ManaRegeneration::send, &ManaRegeneration::apply>(manaRegeneration);
  }
};

struct ManaBurn {
  static void block(rondel::Event<>& event) { event.stopEvent(); }

  static void describe(rondel::Spec<ManaBurn>& spec) {
    spec.name("ManaBurn");
    spec.on<&ManaBurn::block>("manaRegeneration", {.priority = 100});
  }
};
