// Brings a world's entities into line with new prefabs, for a live reload and for a rebase.

#include "library/refresh.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/library.hpp>
#include <set>

#include "format.hpp"
#include "library/loader.hpp"
#include "library/merge_values.hpp"
#include "library/pools.hpp"
#include "library/tree_pairing.hpp"

namespace rondel {
namespace detail {
namespace {

using FindPrefab = std::function<std::optional<Prefab>(Symbol name)>;

/// The pairing that each entity goes by: that of its own older prefab, if it has one, or else that of the usual two.
class Pairings {
 public:
  /// `earlier` is the world's registry from before the reload.
  Pairings(World& world, Registry earlier, FindPrefab before, FindPrefab after)
      : earlier_(std::move(earlier)),
        now_(world.registry()),
        older_(olderPrefabsOf(world)),
        before_(std::move(before)),
        after_(std::move(after)) {}

  /// Null unless the prefab is known before and after.
  const TreePairing* find(Handle entity, Symbol name) {
    const std::optional<std::size_t> older = older_ ? older_->indexFor(entity, name) : std::nullopt;
    const auto [entry, isNew] = known_.try_emplace({name, older});
    if (isNew && !name.empty()) {
      const std::optional<Prefab> old = older ? asRedefined(older_->prefabs[*older], earlier_, now_) : before_(name);
      if (const std::optional<Prefab> now = after_(name); old && now) entry->second.emplace(*old, *now);
    }
    return entry->second ? &*entry->second : nullptr;
  }

  /// The older prefabs that are still needed afterwards, as their entities were not refreshed, or the new ones have
  /// none of their name.
  [[nodiscard]] std::shared_ptr<const OlderPrefabs> stillNeeded(World& world, std::span<const Entity> refreshed) {
    if (!older_) return nullptr;
    const std::set<Handle> done(refreshed.begin(), refreshed.end());
    auto left = std::make_shared<OlderPrefabs>(OlderPrefabs{older_->prefabs, {}});
    for (const auto& [key, index] : older_->indexes) {
      if (world.entity(key.first).alive() && (!done.contains(key.first) || find(key.first, key.second) == nullptr))
        left->indexes.emplace(key, index);
    }
    return left->indexes.empty() ? nullptr : left;
  }

 private:
  Registry earlier_;
  Registry now_;
  std::shared_ptr<const OlderPrefabs> older_;
  FindPrefab before_;
  FindPrefab after_;
  std::map<std::pair<Symbol, std::optional<std::size_t>>, std::optional<TreePairing>> known_;
};

std::string labelOf(Entity entity) {
  const std::string_view name = entity.prefabName().empty() ? entity.role() : entity.prefabName();
  return formatted("{}#{}", name, entity.handle().slot);
}

/// One run over the entities that it is given.
class Refresher {
 public:
  Refresher(World& world, std::span<const Entity> entities, Pairings& pairings, Pools& pools,
            std::vector<Diagnostic>& notes)
      : world_(&world), pairings_(&pairings), notes_(&notes), pools_(&pools) {
    for (const Entity entity : entities) origins_.emplace(entity, originOf(entity));
  }

  /// A child goes by its place in the tree that it came with, whoever has it now. Any other entity goes by its prefab.
  void visit(Entity entity) {
    if (!entity.alive()) return;
    const Origin origin = origins_.at(entity);
    const TreePairing* trees = pairings_->find(entity, origin.prefab);
    if (trees != nullptr && isAt(entity, *trees, origin.place) && trees->before[origin.place].lasts()) {
      const TreePairing::Node& node = trees->before[origin.place];
      setOrigin(entity, {origin.prefab, node.partner, origin.owner});
      if (const Symbol role = trees->after[node.partner].role; role != node.role && entity.role() == node.role.view())
        setRole(entity, role);
      return refresh(entity, origin.prefab, *trees, origin.place);
    }
    if (trees != nullptr) setOrigin(entity, {});
    if (const TreePairing* own = pairings_->find(entity, kindOf(entity))) refresh(entity, kindOf(entity), *own, 0);
  }

  /// Returns how many entities had their prefab change.
  std::size_t finish() {
    if (!successors_.empty()) {
      for (const Entity entity : worldAndEntities(*world_)) redirectHandles(entity, successors_);
    }
    return changed_;
  }

 private:
  /// Children by their place in a tree.
  using Placed = std::map<std::uint32_t, Entity>;

  static bool isAt(Entity entity, const TreePairing& trees, std::uint32_t place) {
    return place < trees.before.size() && trees.before[place].prefab.name() == entity.prefabName();
  }

  /// Whether a world entity has been given the files' "world" at all.
  static bool isSetUp(Entity entity, const Prefab& prefab) {
    const auto isThere = [&](const Prefab::Part& part) { return entity.hasComponent(part.value.type()->name); };
    return prefab.parts().empty() || std::ranges::any_of(prefab.parts(), isThere);
  }

  void refresh(Entity entity, Symbol root, const TreePairing& trees, std::uint32_t place) {
    const Prefab& before = trees.before[place].prefab;
    const Prefab& after = trees.after[trees.before[place].partner].prefab;
    if (!trees.differs || sameTree(before, after)) return;
    if (root == worldPrefab && !isSetUp(entity, before)) return;
    if (root != worldPrefab) ++changed_;
    pools_->noteNewValues(entity, before, after);
    mergeValues(entity, before, after);
    pools_->noteGained(entity);
    refreshChildren(entity, root, trees, place);
  }

  void refreshChildren(Entity entity, Symbol root, const TreePairing& trees, std::uint32_t place) {
    // Those that the old tree has spawned here, and those that a successor has just brought along.
    Placed own;
    Placed fresh;
    for (const Entity child : entity.children()) {
      const auto old = origins_.find(child);
      const Origin origin = old != origins_.end() ? old->second : originOf(child);
      if (origin.prefab != root || (origin.owner && origin.owner != entity.handle())) continue;
      if (old == origins_.end()) fresh.emplace(origin.place, child);
      if (old != origins_.end() && isAt(child, trees, origin.place)) own.emplace(origin.place, child);
    }
    for (const std::uint32_t next : trees.after[trees.before[place].partner].children)
      provide({root, next, entity}, trees, own[trees.after[next].partner], fresh[next]);
    for (const std::uint32_t next : trees.before[place].children) {
      if (const Entity child = own[next]; child && child.parent() == entity && !trees.before[next].lasts())
        drop(child, root);
    }
  }

  /// Sees to one child of the new tree. `old` is the live child at its partner's place, and `fresh` one that is at its
  /// own.
  void provide(const Origin& origin, const TreePairing& trees, Entity old, Entity fresh) {
    const Entity parent = world_->entity(origin.owner);
    const TreePairing::Node& node = trees.after[origin.place];
    const bool succeeds = node.isReplaced && old && old.parent() == parent && isSurelyOwn(old);
    if (fresh && (node.lasts() || succeeds)) destroyUnheard(fresh);
    if (node.lasts() || fresh || !parent) return;
    const Entity child = spawnFromTree(
        node.prefab, parent, node.role, origin,
        succeeds ? playedComponents(old, trees.before[node.partner].prefab, node.prefab) : std::vector<Instance>());
    pools_->noteSpawned(child);
    if (succeeds && child && old && old.parent() == parent) replace(old, child, origin.prefab, trees);
  }

  /// For a child that the new tree lacks.
  void drop(Entity child, Symbol root) {
    if (isSurelyOwn(child)) return remove(child, child.parent());
    note(
        formatted("{} stays with {}, though the prefab {} no longer has it: this save is too old to tell whether it "
                  "came with that",
                  labelOf(child), labelOf(child.parent()), quote(root.view())));
  }

  [[nodiscard]] bool isSurelyOwn(Entity child) const {
    const auto old = origins_.find(child);
    return old != origins_.end() && old->second.owner == child.parent().handle();
  }

  /// The successor takes the old one's place among its siblings, its children, and what play has changed in it.
  void replace(Entity old, Entity successor, Symbol root, const TreePairing& trees) {
    const std::uint32_t place = origins_.at(old).place;
    note(formatted("{} of {} is removed, as the prefab {} has changed: {} takes its place, and all that was in it",
                   labelOf(old), labelOf(old.parent()), quote(root.view()), labelOf(successor)));
    moveUnheard(successor, old.parent(), old);
    successors_.emplace(old, successor);
    carryOver(old, trees.before[place].prefab, successor);
    for (const Entity child : old.children()) {
      if (!child || !successor) continue;
      if (isSurelyOwn(child)) {
        origins_.at(child).owner = successor;
        const Origin origin = originOf(child);
        if (!origin.prefab.empty()) setOrigin(child, {origin.prefab, origin.place, successor});
      }
      moveUnheard(child, successor);
    }
    if (old) destroyUnheard(old);
    refreshChildren(successor, root, trees, place);
  }

  /// Removes a child and what came with it. The heir gets all that play has put in them.
  void remove(Entity old, Entity heir) {
    std::string text = formatted("{} of {} is removed, as the prefab {} no longer has it", labelOf(old),
                                 labelOf(old.parent()), quote(origins_.at(old).prefab.view()));
    bool handsOver = false;
    for (const Entity child : old.children()) {
      if (!child || !heir) continue;
      if (isSurelyOwn(child)) {
        remove(child, heir);
      } else {
        moveUnheard(child, heir);
        handsOver = true;
      }
    }
    if (handsOver) text += formatted(": {} gets what was put in it", labelOf(heir));
    note(std::move(text));
    if (old) destroyUnheard(old);
  }

  void note(std::string text) {
    world_->note(text);
    notes_->push_back({.severity = Diagnostic::Severity::warning, .message = std::move(text), .isNote = true});
  }

  World* world_;
  Pairings* pairings_;
  std::vector<Diagnostic>* notes_;
  Pools* pools_;
  std::map<Handle, Handle> successors_;
  /// As they were at the start, and so by the old trees.
  std::map<Handle, Origin> origins_;
  std::size_t changed_ = 0;
};

std::size_t refreshAll(World& world, std::span<const Entity> entities, Pairings pairings, Pools& pools,
                       std::vector<Diagnostic>& notes) {
  const auto hasChanged = [&](Entity entity) {
    return std::ranges::any_of(std::array{kindOf(entity), originOf(entity).prefab}, [&](Symbol name) {
      const TreePairing* trees = pairings.find(entity, name);
      return trees != nullptr && trees->differs;
    });
  };
  std::size_t changed = 0;
  if (std::ranges::any_of(entities, hasChanged)) {
    Refresher refresher(world, entities, pairings, pools, notes);
    for (const Entity entity : entities) refresher.visit(entity);
    changed = refresher.finish();
  }
  pools.finish();
  olderPrefabsOf(world) = pairings.stillNeeded(world, entities);
  return changed;
}

template <class MayHaveChanged>
void keepAllWithinRanges(std::span<const Entity> entities, MayHaveChanged mayHaveChanged) {
  for (const Entity entity : entities) {
    for (const TypePtr& type : entity.components()) {
      if (mayHaveChanged(*type)) keepWithinRanges(entity, *type);
    }
  }
}

std::optional<Prefab> prefabOf(const Library& library, Symbol name) {
  if (name != worldPrefab) return library.findPrefab(name.view());
  return dataOf(library).world.value_or(Prefab(library.registry(), {}, {}));
}

/// With the files' "world" under its name, if either library has one.
std::vector<Prefab> prefabsAfter(const Library& before, const Library& after) {
  std::vector<Prefab> all(after.prefabs().begin(), after.prefabs().end());
  if (dataOf(after).world) {
    all.push_back(after.registry().findPrefab(worldPrefab).value());
  } else if (dataOf(before).world) {
    all.emplace_back(after.registry(), worldPrefab, std::vector<Prefab::Part>());
  }
  return all;
}

std::set<Symbol> namesIn(const Library& library) {
  std::set<Symbol> names = dataOf(library).componentsAndStats;
  for (const Prefab& prefab : library.prefabs()) names.insert(kindOf(prefab));
  return names;
}

}  // namespace

std::vector<Entity> worldAndEntities(World& world) {
  std::vector<Entity> all = world.entitiesByAge();
  all.insert(all.begin(), world.worldEntity());
  return all;
}

void rebase(World& world, std::span<const Entity> entities, std::span<const Script::SavedPool> saved,
            std::vector<Diagnostic>& notes) {
  const auto current = [&](Symbol name) {
    const std::optional<Prefab> known = world.registry().findPrefab(name);
    return known || name != worldPrefab ? known : Prefab(world.registry(), name, {});
  };
  Pools pools(world, entities);
  pools.recall(saved);
  refreshAll(world, entities, Pairings(world, world.registry(), current, current), pools, notes);
  keepAllWithinRanges(entities, [](const TypeInfo& /*type*/) { return true; });
}

}  // namespace detail

std::size_t refreshEntities(World& world, const Library& before, const Library& after, std::vector<Diagnostic>& notes) {
  const Registry known = world.registry();
  detail::Pools pools(world, detail::worldAndEntities(world));
  detail::adoptReload(world, {before.registry(), after.registry(), detail::prefabsAfter(before, after),
                              detail::namesIn(before), detail::namesIn(after)});
  const std::vector<Entity> entities = detail::worldAndEntities(world);
  pools.followTypes(entities, known);
  // If neither library has a "world", one that is not empty is another library's.
  const std::optional<Prefab> worlds = world.registry().findPrefab(detail::worldPrefab);
  const bool ownsWorld = dataOf(before).world || dataOf(after).world || !worlds || worlds->parts().empty();
  const auto now = [&](Symbol name) {
    return ownsWorld || name != detail::worldPrefab ? detail::prefabOf(after, name) : std::nullopt;
  };
  // The world has noted each entity whose prefab it has replaced, so any other of a known prefab is from the new one.
  const auto usual = [&](Symbol name) {
    const bool isKnown = name != detail::worldPrefab && known.findPrefab(name);
    const std::optional<Prefab> old = detail::prefabOf(isKnown ? after : before, name);
    return old ? detail::asRedefined(*old, known, world.registry()) : old;
  };
  const std::size_t changed =
      detail::refreshAll(world, entities, detail::Pairings(world, known, usual, now), pools, notes);
  detail::keepAllWithinRanges(detail::worldAndEntities(world), [&](const TypeInfo& type) {
    const TypePtr old = before.registry().findComponent(type.name);
    return old && old->definition != type.definition;
  });
  return changed;
}

std::size_t refreshEntities(World& world, const Library& before, const Library& after) {
  std::vector<Diagnostic> unheard;
  return refreshEntities(world, before, after, unheard);
}

}  // namespace rondel
