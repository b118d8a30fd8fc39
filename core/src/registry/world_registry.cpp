#include "registry/world_registry.hpp"

#include <algorithm>

#include "registry/access.hpp"

namespace rondel::detail {

bool WorldRegistry::knows(const Registry& other, Adoption how) const {
  const auto same = [&](const Registry& known) { return &Access::catalog(known) == &Access::catalog(other); };
  if (same(current_)) return true;
  return how != Adoption::replacing && std::ranges::any_of(adopted_, same) &&
         (how == Adoption::adding || !isRedefinedBy(other));
}

bool WorldRegistry::isRedefinedBy(const Registry& other) const {
  return std::ranges::any_of(other.components(), [&](const TypePtr& type) {
    const TypePtr own = type->revision != 0 ? current_.findComponent(type->name) : nullptr;
    return own && !own->definition.isNull() && type->revision > own->revision;
  });
}

Registry WorldRegistry::merged(const Registry& other, Adoption how) const {
  Registry both = current_;
  for (const auto& standard : Access::catalog(other).standardComponents)
    Access::edit(both).standardComponents.insert(standard);
  for (const TypePtr& type : other.components()) {
    const TypePtr own = current_.findComponent(type->name);
    const bool bothFromFiles = own && !own->definition.isNull() && !type->definition.isNull();
    const bool stays = how == Adoption::adding || (how == Adoption::updating && own && type->revision <= own->revision);
    if (own != type && !(bothFromFiles && stays)) both.add(type);
  }
  for (const EventInfo& event : other.events()) {
    both.addEvent(event);
    if (const EventInfo* own = current_.findEvent(event.keyword); own != nullptr && how != Adoption::replacing)
      both.addEvent(*own);
  }
  for (const Fusion& fusion : Access::catalog(other).fusions) Access::fuse(both, fusion);
  const auto keep = how == Adoption::replacing ? Catalog::Keep::other : Catalog::Keep::later;
  Access::edit(both).mergePrefabs(Access::catalog(other).prefabs, keep);
  Access::edit(both).mergeWords(*Access::catalog(other).words, keep);
  for (const Symbol name : Access::catalog(other).retired) both.retire(name);
  for (const auto& [was, now] : Access::catalog(other).renamedPrefabs) both.renamePrefab(was, now);
  if (how != Adoption::replacing) return both;
  std::set<Symbol>& leftOver = Access::edit(both).leftOver;
  std::erase_if(leftOver, [&](Symbol name) { return other.findComponent(name) || other.findPrefab(name); });
  leftOver.insert(Access::catalog(other).leftOver.begin(), Access::catalog(other).leftOver.end());
  return both;
}

void WorldRegistry::take(const Registry& both, const Registry& other, Adoption how) {
  current_ = both;
  if (how == Adoption::replacing) return;  // Not remembered, as a reload's registry is large, and used once.
  if (adopted_.size() == 8) adopted_.erase(adopted_.begin());
  adopted_.push_back(other);
}

}  // namespace rondel::detail
