#pragma once

// IWYU pragma: begin_exports
#include <rondel/components/amount.hpp>
#include <rondel/components/appearance.hpp>
#include <rondel/components/armor.hpp>
#include <rondel/components/attack.hpp>
#include <rondel/components/contact_damage.hpp>
#include <rondel/components/destroy_on_death.hpp>
#include <rondel/components/events.hpp>
#include <rondel/components/faction.hpp>
#include <rondel/components/heal.hpp>
#include <rondel/components/health_regeneration.hpp>
#include <rondel/components/hitbox.hpp>
#include <rondel/components/invulnerable.hpp>
#include <rondel/components/life.hpp>
#include <rondel/components/lifesteal.hpp>
#include <rondel/components/motion.hpp>
#include <rondel/components/resistance.hpp>
#include <rondel/components/shield.hpp>
#include <rondel/components/shield_regeneration.hpp>
#include <rondel/components/spiked_armor.hpp>
#include <rondel/components/stop_regeneration.hpp>
#include <rondel/components/transform.hpp>
#include <rondel/components/vulnerable.hpp>
#include <rondel/core.hpp>
// IWYU pragma: end_exports

namespace rondel {

/// Registers all the components above, and their keywords.
void addStandardComponents(Registry& registry);

// Their handlers and passes are compiled once, in the library, and not again in each file that names one.
extern template const TypePtr& typeOf<Appearance>();
extern template const TypePtr& typeOf<Armor>();
extern template const TypePtr& typeOf<Attack>();
extern template const TypePtr& typeOf<ContactDamage>();
extern template const TypePtr& typeOf<DestroyOnDeath>();
extern template const TypePtr& typeOf<Faction>();
extern template const TypePtr& typeOf<Heal>();
extern template const TypePtr& typeOf<HealthRegeneration>();
extern template const TypePtr& typeOf<Hitbox>();
extern template const TypePtr& typeOf<Invulnerable>();
extern template const TypePtr& typeOf<Life>();
extern template const TypePtr& typeOf<Lifesteal>();
extern template const TypePtr& typeOf<Motion>();
extern template const TypePtr& typeOf<Resistance>();
extern template const TypePtr& typeOf<Shield>();
extern template const TypePtr& typeOf<ShieldRegeneration>();
extern template const TypePtr& typeOf<SpikedArmor>();
extern template const TypePtr& typeOf<StopRegeneration>();
extern template const TypePtr& typeOf<Transform>();
extern template const TypePtr& typeOf<Vulnerable>();

}  // namespace rondel
