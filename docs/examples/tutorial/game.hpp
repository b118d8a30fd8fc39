#pragma once

#include "mana.hpp"
#include "rage.hpp"

inline rondel::Registry gameRegistry() {
  rondel::Registry registry;
  rondel::addStandardComponents(registry);
  registry.add<Rage, Mana, ManaRegeneration, ManaBurn>();
  return registry;
}
