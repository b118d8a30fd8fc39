#include <rondel/core/detail/rule_support.hpp>
#include <rondel/effects.hpp>

#include "functions.hpp"

namespace rondel {

template const TypePtr& typeOf<Appearance>();
template const TypePtr& typeOf<Armor>();
template const TypePtr& typeOf<Attack>();
template const TypePtr& typeOf<ContactDamage>();
template const TypePtr& typeOf<DestroyOnDeath>();
template const TypePtr& typeOf<Faction>();
template const TypePtr& typeOf<Heal>();
template const TypePtr& typeOf<Hitbox>();
template const TypePtr& typeOf<Invulnerable>();
template const TypePtr& typeOf<Life>();
template const TypePtr& typeOf<Lifesteal>();
template const TypePtr& typeOf<Motion>();
template const TypePtr& typeOf<Resistance>();
template const TypePtr& typeOf<Shield>();
template const TypePtr& typeOf<SpikedArmor>();
template const TypePtr& typeOf<StopRegeneration>();
template const TypePtr& typeOf<Transform>();
template const TypePtr& typeOf<Vulnerable>();

namespace {

template <class... T>
void addEach(Registry& registry) {
  (detail::addStandard(registry, typeOf<T>()), ...);
}

}  // namespace

void addStandardComponents(Registry& registry) {
  Registry all = registry;
  all.addEvent(events::damaged, "The entity is hit.");
  all.addEvent(events::healed, "The entity is healed.");
  all.addEvent(events::died, "The entity's health has reached 0. Queued, so it comes after the whole hit.");
  all.addEvent(events::attack, "The entity is told to attack.");
  all.addEvent(events::heal, "The entity is told to heal.");
  all.addEvent(events::regeneration, "The entity regains health over time.");
  all.addEvent(events::shieldRegeneration, "The entity regains shield over time.");
  all.addEvent(events::draw, "The game collects what to draw. From C++ only.");
  all.addEvent(events::applying, "An effect is about to be applied to the entity. A stop refuses it.");
  all.addEvent(events::applied, "The entity is an effect that has just been spawned or joined by `apply`.");
  all.addEvent(events::turnStarted,
               "The game sends it to a unit, whose effects with the clock `turnStarts` count it first.");
  all.addEvent(events::turnEnded, "The game sends it to a unit, whose effects then count a turn.");

  addEach<Invulnerable, Vulnerable, Resistance, Shield, Armor, Life, SpikedArmor, DestroyOnDeath>(all);
  addEach<HealthRegeneration, StopRegeneration, ShieldRegeneration>(all);
  addEach<Attack, Lifesteal, Heal, Effect, Bonus>(all);
  addEach<Transform, Faction>(all);
  detail::addStandard(all, typeOf<Hitbox>(), {&typeOf<Transform>});
  detail::addStandard(all, typeOf<Motion>(), {&typeOf<Transform>});
  detail::addStandard(all, typeOf<Appearance>(), {&typeOf<Transform>});
  detail::addStandard(all, typeOf<ContactDamage>(), {&typeOf<Hitbox>, &typeOf<Transform>, &typeOf<Faction>});
  all.fuse<&Shield::onDamaged, &Armor::onDamaged, &Life::onDamaged, &SpikedArmor::onDamaged>(events::damaged);
  all.fuse<&Attack::prepare, &Attack::deliver>(events::attack);
  detail::addStandardFunctions(all);
  registry = all;
}

}  // namespace rondel
