// Puts a save or a stored entity that has been read into a world, which then knows what prefabs its entities came from.

#include <algorithm>
#include <map>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/prefabs/detail/script.hpp>

#include "library/merge_values.hpp"
#include "library/refresh.hpp"
#include "library/tree_pairing.hpp"
#include "save/save_reader.hpp"

namespace rondel::detail {
namespace {

/// For each name, the index of its first prefab.
std::map<Symbol, std::size_t> firstOfEachName(std::span<const Prefab> prefabs) {
  std::map<Symbol, std::size_t> indexes;
  for (std::size_t index = 0; index < prefabs.size(); ++index) indexes.emplace(prefabs[index].name(), index);
  return indexes;
}

/// Takes an entity's children for those of a tree by their role and their prefab, in order.
void guessOrigins(Entity entity, std::span<const TreePairing::Node> tree, std::uint32_t place) {
  if (tree[place].children.empty()) return;
  std::multimap<std::pair<Symbol, Symbol>, std::uint32_t> free;
  for (const std::uint32_t next : tree[place].children)
    free.insert({{tree[next].role, tree[next].prefab.name()}, next});
  for (const Entity child : entity.children()) {
    const auto [alike, end] = free.equal_range({child.role(), child.prefabName()});
    if (alike == end) continue;
    setOrigin(child, {tree.front().prefab.name(), alike->second});
    guessOrigins(child, tree, alike->second);
    free.erase(alike);
  }
}

/// The order does not matter, as the guess for a whole tree writes over those for its parts.
void guessOrigins(World& world, std::span<const Prefab> saved) {
  std::map<Symbol, std::vector<Entity>> parentsByKind;
  for (const Entity entity : world.entities()) {
    if (firstChild(viewOf(world), entity)) parentsByKind[entity.prefabName()].push_back(entity);
  }
  for (const Prefab& prefab : saved) {
    const auto parents = parentsByKind.extract(prefab.name());
    if (!parents) continue;
    const std::vector<TreePairing::Node> tree = nodesOf(prefab);
    for (const Entity parent : parents.mapped()) {
      if (originOf(parent).prefab.empty()) guessOrigins(parent, tree, 0);
    }
  }
}

/// `forPrefabs(visit)` calls `visit(entity, name)` for each prefab that a loaded entity goes by.
template <class ForPrefabs>
std::shared_ptr<const OlderPrefabs> olderPrefabsIn(const Script::Load& load, const World& world,
                                                   ForPrefabs forPrefabs) {
  auto older = std::make_shared<OlderPrefabs>(OlderPrefabs{load.savedPrefabs, {}});
  // A save that does not say what "world" was may lack any of its components.
  older->prefabs.emplace_back(world.registry(), worldPrefab, std::vector<Prefab::Part>());
  std::vector<bool> isCurrent;
  for (const Prefab& prefab : older->prefabs) {
    const std::optional<Prefab> now = world.registry().findPrefab(prefab.name());
    // A save leaves local components out.
    isCurrent.push_back(now ? sameTree(prefab, *now, false) : &prefab == &older->prefabs.back());
  }
  std::map<Symbol, std::size_t> usual = firstOfEachName(older->prefabs);
  std::erase_if(usual, [&](const auto& entry) { return isCurrent[entry.second]; });

  for (const auto& [entity, index] : load.otherVersions) older->indexes[{entity, older->prefabs[index].name()}] = index;
  if (!usual.empty()) {
    forPrefabs([&](Handle entity, Symbol name) {
      if (const auto found = usual.find(name); found != usual.end())
        older->indexes.try_emplace({entity, name}, found->second);
    });
  }
  std::erase_if(older->indexes, [&](const auto& entry) { return isCurrent[entry.second]; });
  return older->indexes.empty() ? nullptr : older;
}

}  // namespace

void Script::Load::restoreInto(World& target, std::vector<Diagnostic>& notes) const {
  // A rebase runs the game's hooks and handlers, any of which may throw.
  const Snapshot before = rebases ? target.save() : Snapshot();
  target.restore(world);
  if (!hasOrigins) guessOrigins(target, savedPrefabs);
  olderPrefabsOf(target) = olderPrefabsIn(*this, target, [&](const auto& visit) {
    for (const Entity entity : worldAndEntities(target)) {
      for (const Symbol name : {kindOf(entity), originOf(entity).prefab}) visit(entity, name);
    }
  });
  if (!rebases) return;
  std::vector<Diagnostic> said;
  try {
    rebase(target, worldAndEntities(target), pools, said);
  } catch (...) {
    target.restore(before);
    throw;
  }
  notes.insert(notes.end(), said.begin(), said.end());
}

Entity ParsedEntity::plantIn(World& target, std::vector<Diagnostic>& notes) && {
  if (tree.nodes.empty()) return {};
  tree.olderPrefabs = olderPrefabsIn(load, target, [&](const auto& visit) {
    for (const auto& [prefab, record] : tree.nodes) {
      for (const Symbol name : {prefab, record.origin.prefab}) visit(record.handle, name);
    }
  });
  std::map<Handle, std::size_t> places;
  for (const auto& node : tree.nodes) places.emplace(node.record.handle, places.size());
  const std::vector<Entity> twins = plant(target, std::move(tree), {});
  if (twins.empty()) return {};
  if (!load.rebases) return twins.front();
  // Its limit may have had modifiers from outside its tree, so only being full is known to be its own.
  std::erase_if(load.pools, [](const Script::SavedPool& pool) { return pool.value != pool.limit; });
  for (Script::SavedPool& pool : load.pools) pool.entity = twins[places.at(pool.entity)];
  std::vector<Handle> living;
  std::ranges::copy_if(twins, std::back_inserter(living), &Entity::alive);
  sortByAge(viewOf(target), living);
  std::vector<Entity> byAge;
  for (const Handle twin : living) byAge.push_back(target.entity(twin));
  std::vector<Diagnostic> said;
  try {
    rebase(target, byAge, load.pools, said);
  } catch (...) {
    if (twins.front()) destroyUnheard(twins.front());
    throw;
  }
  notes.insert(notes.end(), said.begin(), said.end());
  return twins.front();
}

}  // namespace rondel::detail
