#include <rondel/components.hpp>

namespace rondel {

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

  all.add<Invulnerable, Vulnerable, Resistance, Shield, Armor, Life, SpikedArmor, DestroyOnDeath>();
  all.add<HealthRegeneration, StopRegeneration, ShieldRegeneration>();
  all.add<Attack, Lifesteal, Heal>();
  all.add<Transform, Motion, Hitbox, Faction, ContactDamage, Appearance>();
  // The usual ways to be hit.
  all.fuse<&Shield::onDamaged, &Armor::onDamaged, &Life::onDamaged, &SpikedArmor::onDamaged>(events::damaged);
  all.fuse<&Shield::onDamaged, &Armor::onDamaged, &Life::onDamaged>(events::damaged);
  all.fuse<&Armor::onDamaged, &Life::onDamaged>(events::damaged);
  registry = all;
}

}  // namespace rondel
