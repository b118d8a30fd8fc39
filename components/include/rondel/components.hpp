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

}  // namespace rondel
