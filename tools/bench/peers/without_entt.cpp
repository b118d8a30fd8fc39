// Stands in for with_entt.cpp where EnTT is not installed.

#include "peers/peers.hpp"

namespace bench::with_entt {

Factory hits(Job /*job*/) { return {}; }
Factory unheard(Job /*job*/) { return {}; }
Factory lookups(Job /*job*/) { return {}; }
Factory buffs(Job /*job*/) { return {}; }
Factory changingBuffs() { return {}; }
Factory hitsAfterChanges() { return {}; }
Factory battleOf(std::uint32_t /*units*/) { return {}; }
Factory spawns() { return {}; }
Factory spawnsInBulk() { return {}; }
Factory writesInLoop() { return {}; }
Factory writesAfterLookups(Job /*job*/) { return {}; }
Factory shapedHits(Shape /*shape*/) { return {}; }
Factory regeneration() { return {}; }
Factory motion() { return {}; }

}  // namespace bench::with_entt
