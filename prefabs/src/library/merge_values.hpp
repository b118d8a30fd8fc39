#pragma once

// A three-way merge of one entity's values with those of its old prefab and its new one.

#include <map>
#include <rondel/core/prefab.hpp>
#include <rondel/core/world.hpp>
#include <tuple>

namespace rondel::detail {

bool sameTree(const Prefab& a, const Prefab& b, bool countsLocals = true);

/// The entity gains and loses the components that its prefab did, and takes each value that play has not changed.
void mergeValues(Entity entity, const Prefab& before, const Prefab& after);
/// The components of `after` that play has changed in an entity of `before`, with those changes.
std::vector<Instance> playedComponents(Entity entity, const Prefab& before, const Prefab& after);
/// Gives a successor the lifetime of an entity of that prefab, and the components that play has attached to it.
void carryOver(Entity entity, const Prefab& prefab, Entity successor);
/// Makes each field that names one of these entities name its successor.
void redirectHandles(Entity entity, const std::map<Handle, Handle>& successors);
/// Brings a component's numbers within their fields' ranges and limits.
void keepWithinRanges(Entity entity, const TypeInfo& type);

/// The *pools*: fields that have a limit, as health has. Any entity's prefab may move a limit that has modifiers, and
/// halfway through a patch it may be far from both its old value and its new one. So the pools are noted before the
/// first merge and set after the last, and only then does a component hear of their change.
class Pools {
 public:
  Pools(World& world, std::span<const Entity> entities);
  Pools(const Pools&) = delete;
  Pools& operator=(const Pools&) = delete;
  ~Pools();

  /// Call it before the merge. A pool that takes a new starting value is left as the merge sets it.
  void noteNewValues(Entity entity, const Prefab& before, const Prefab& after);
  void finish();

 private:
  struct Pool {
    TypePtr type;
    const Field* field = nullptr;
    double value = 0;
    double limit = 0;
    bool limitWasModified = false;
    bool takesNewValue = false;
  };

  World* world_;
  std::map<std::tuple<Handle, Symbol, Symbol>, Pool> pools_;
};

}  // namespace rondel::detail
