#pragma once

// What a rebase or a reload needs of core: where entities came from, and ways to change a tree that no rule hears.

#include <map>
#include <rondel/core/prefab.hpp>
#include <rondel/core/world.hpp>
#include <set>

namespace rondel::detail {

using Origin = WorldImage::Origin;

/// The name under which a registry keeps the files' "world". `Registry::prefabs` leaves it out.
inline constexpr std::string_view worldPrefab = "$world";

/// The prefabs that entities came from, where the registry has others of the same name: after a load, a reload, or a
/// restore from before one.
struct OlderPrefabs {
  std::vector<Prefab> prefabs;
  /// By entity and name, an index into `prefabs`. Entries of entities that are gone may remain.
  std::map<std::pair<Handle, Symbol>, std::size_t> indexes;
  /// The number of entries at which a copy next drops those.
  std::size_t pruneAt = 0;

  [[nodiscard]] std::optional<std::size_t> indexFor(Handle entity, Symbol name) const {
    const auto found = indexes.find({entity, name});
    return found != indexes.end() ? std::optional(found->second) : std::nullopt;
  }
};

/// Null if there are none. A snapshot and an image take them along.
std::shared_ptr<const OlderPrefabs>& olderPrefabsOf(World& world);

/// What the files of a library have defined, before and after they were loaded again.
struct Reload {
  const Registry& before;
  const Registry& after;
  /// All that they define now.
  std::span<const Prefab> prefabs;
  /// The names of the components, prefabs and stats that they defined, and define now. A registry that has served
  /// several loads has more.
  std::set<Symbol> namesBefore;
  std::set<Symbol> names;
};
/// `World::adopt`, but the world takes those definitions even where it knows later ones, and its entities' prefabs and
/// components get their new names.
void adoptReload(World& world, const Reload& reload);
/// What an entity of an older prefab has become in a world whose registry was `earlier`, and is `now`: the same values,
/// in the present types and under the present names.
Prefab asRedefined(const Prefab& prefab, const Registry& earlier, const Registry& now);

// Each of these needs entities that live.

/// Its prefab's name, or `worldPrefab`.
Symbol kindOf(Entity entity);
Origin originOf(Entity entity);
void setOrigin(Entity entity, const Origin& origin);
void setRole(Entity entity, Symbol role);
/// Spawns one child of a prefab's tree, with its own children. Any `components` replace the prefab's.
Entity spawnFromTree(const Prefab& prefab, Entity parent, Symbol role, const Origin& origin,
                     std::vector<Instance> components = {});
/// Puts a child under a parent that is not among its descendants: before that sibling, or else last.
void moveUnheard(Entity child, Entity parent, Entity before = {});
/// Destroys it without `destroyed`. Detach hooks and the world's signals still run.
void destroyUnheard(Entity entity);

/// The lasting component that a timed one covers, if it does. `setCovered` replaces that, or with nothing, drops it.
std::optional<Instance> coveredOf(Entity entity, Symbol component);
void setCovered(Entity entity, Symbol component, std::optional<Instance> covered);

// A *pool* is a field that has an `atMost`, as health has.

/// What a pool that had this value becomes, by its limit's `carry`, now that the limit is no longer `oldLimit`.
double carriedPool(Entity entity, Symbol component, const Field& pool, double value, double oldLimit);
/// While they are muted, no pool runs its `onChanged`.
void mutePools(World& world, bool mutes);
/// Runs a pool's `onChanged`, if it no longer has the value `from`.
void tellOfPool(Entity entity, Symbol component, const Field& pool, const Value& from);

}  // namespace rondel::detail
