// What older saves may name, and the game no longer has.

#include <rondel/core/detail/rule_support.hpp>

#include "registry/access.hpp"

namespace rondel {

void Registry::renamePrefab(Name was, Name now) { edit().renamedPrefabs[was] = now; }

void Registry::retire(Name name) { edit().retired.insert(name); }

bool detail::isRetired(const Registry& registry, Name name) {
  const std::set<Symbol>& retired = Access::catalog(registry).retired;
  return !retired.empty() && retired.contains(name);
}

std::uint32_t detail::firstRevision(const Registry& registry) { return Access::catalog(registry).firstRevision; }

bool detail::isLeftOver(const Registry& registry, Name name) {
  const std::set<Symbol>& names = Access::catalog(registry).leftOver;
  return !names.empty() && names.contains(name);
}

Symbol detail::renamedPrefab(const Registry& registry, Symbol was) {
  const std::map<Symbol, Symbol>& renamed = Access::catalog(registry).renamedPrefabs;
  // One may have been renamed twice, or back again.
  const auto isInUse = [&](Symbol name) { return registry.findPrefab(name) && !isLeftOver(registry, name); };
  for (std::size_t steps = 0; steps < renamed.size() && renamed.contains(was) && !isInUse(was); ++steps)
    was = renamed.at(was);
  return was;
}

}  // namespace rondel
