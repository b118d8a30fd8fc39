#pragma once

// The benchmark's jobs without Rondel, each written as that library's best user would.

#include "harness.hpp"
#include "jobs.hpp"

namespace bench {

/// One struct for each entity, with flags and inlined ifs; raw arrays for a pass.
namespace by_hand {
Factory hits(Job job);
Factory spawns();
Factory regeneration();
Factory motion();
}  // namespace by_hand

/// A signal for each entity and keyword, with no lock.
namespace with_signals2 {
Factory hits(Job job);
Factory unheard(Job job);
Factory buffs(Job job);
Factory spawns();
}  // namespace with_signals2

/// A `sigh` for each keyword, with cached storages; an owning group for a pass. All are empty without EnTT.
namespace with_entt {
Factory hits(Job job);
Factory unheard(Job job);
Factory lookups(Job job);
Factory changingBuffs();
Factory hitsAfterChanges();
Factory battleOf(std::uint32_t units);
Factory buffs(Job job);
Factory spawns();
Factory spawnsInBulk();
Factory writesInLoop();
Factory writesAfterLookups(Job job);
Factory shapedHits(Shape shape);
Factory regeneration();
Factory motion();
}  // namespace with_entt

/// The hit as a script, with a table for each entity and a list of its handlers. Empty without Lua.
Factory withLua(Job job);

}  // namespace bench
