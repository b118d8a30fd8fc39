// Remembers which definition of its prefab each entity came from, once the world has another of that name.
// An entity with no entry came from the one that the world has.

#include <algorithm>
#include <rondel/core/detail/origins.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {

std::shared_ptr<const OlderPrefabs>& olderPrefabsOf(World& world) { return dataOf(world).olderPrefabs; }

namespace {

/// Without the entries of entities that are gone, or the prefabs that only those have needed.
std::shared_ptr<OlderPrefabs> prunedOlderPrefabs(const WorldData& world) {
  auto left = std::make_shared<OlderPrefabs>();
  if (const OlderPrefabs* all = world.olderPrefabs.get()) {
    std::map<const PrefabData*, std::size_t> places;
    for (const auto& [key, index] : all->indexes) {
      if (!world.alive(key.first)) continue;
      const auto [place, isNew] = places.try_emplace(Access::data(all->prefabs[index]).get(), left->prefabs.size());
      if (isNew) left->prefabs.push_back(all->prefabs[index]);
      left->indexes.emplace_hint(left->indexes.end(), key, place->second);
    }
  }
  left->pruneAt = 2 * left->indexes.size() + 64;
  return left;
}

}  // namespace

void addOlderPrefab(WorldData& world, Handle entity, const Prefab& prefab) {
  std::shared_ptr<const OlderPrefabs>& own = world.olderPrefabs;
  // Snapshots share it, so it changes in place only while none does.
  if (own.use_count() != 1 || own->indexes.size() >= own->pruneAt) own = prunedOlderPrefabs(world);
  auto& all = const_cast<OlderPrefabs&>(*own);
  if (all.prefabs.empty() || Access::data(all.prefabs.back()) != Access::data(prefab)) all.prefabs.push_back(prefab);
  all.indexes[{entity, prefab.name()}] = all.prefabs.size() - 1;
}

std::optional<Prefab> replacedPrefab(const WorldData& world, const Registry& source, Name name) {
  const std::optional<Prefab> own = source.findPrefab(name);
  const std::optional<Prefab> now = world.registry.current().findPrefab(name);
  return own && now && Access::data(*own) != Access::data(*now) ? own : std::nullopt;
}

void noteOlderPrefabs(WorldData& world, const Registry& earlier, std::uint32_t firstSlot) {
  const PrefabTable& then = *Access::catalog(earlier).prefabs;
  const PrefabTable& now = *Access::catalog(world.registry.current()).prefabs;
  if (&then == &now) return;
  /// By name, the place in `OlderPrefabs::prefabs` of each that has been replaced, once an entity has needed it.
  std::map<Symbol, std::optional<std::size_t>> replaced;
  for (const PrefabEntry& entry : then.entries) {
    const std::size_t number = now.numbers.find(Name(entry.data->name).hash());
    if (number != 0 && now.entries[number - 1].data != entry.data) replaced.try_emplace(entry.data->name);
  }
  const bool gainsWorld =
      firstSlot == 0 && !earlier.findPrefab(worldPrefab) && world.registry.current().findPrefab(worldPrefab);
  if (gainsWorld && !(world.olderPrefabs && world.olderPrefabs->indexFor(world.handleAt(0), worldPrefab)))
    addOlderPrefab(world, world.handleAt(0), Prefab(earlier, worldPrefab, {}));
  if (replaced.empty()) return;

  const std::shared_ptr<OlderPrefabs> older = prunedOlderPrefabs(world);
  for (std::uint32_t slot = firstSlot; slot < world.slotWords.size(); ++slot) {
    if ((world.slotWords[slot] & aliveBit) == 0) continue;
    const Handle entity = world.handleAt(slot);
    const Symbol kind = slot == 0 ? Symbol(worldPrefab) : world.slots.kindOfPage(pageOf(slot));
    for (const Symbol name : {kind, world.families.origins[slot].prefab}) {
      const auto found = replaced.find(name);
      if (found == replaced.end() || older->indexFor(entity, name)) continue;
      std::optional<std::size_t>& place = found->second;
      if (const std::optional<Prefab> prefab = place ? std::nullopt : earlier.findPrefab(name)) {
        place = older->prefabs.size();
        older->prefabs.push_back(*prefab);
      }
      if (place) older->indexes[{entity, name}] = *place;
    }
  }
  world.olderPrefabs = older->indexes.empty() ? nullptr : older;
}

}  // namespace rondel::detail
