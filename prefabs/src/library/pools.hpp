#pragma once

#include <map>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/detail/script.hpp>
#include <tuple>

namespace rondel::detail {

/// The *pools*: fields that have a limit, as health has. Any entity's prefab may move a limit that has modifiers, and
/// halfway through a patch it may be far from both its old value and its new one. So the pools are noted before the
/// first merge and set after the last, and only then does a component hear of their change.
class Pools {
 public:
  Pools(World& world, std::span<const Entity> entities);
  Pools(const Pools&) = delete;
  Pools& operator=(const Pools&) = delete;
  ~Pools();

  /// Goes by what a save had, where the load has already moved a limit.
  void recall(std::span<const Script::SavedPool> saved);
  /// Call it when the world has taken new definitions, which may rename pools and add others.
  void followTypes(std::span<const Entity> entities, const Registry& earlier);
  /// For a new child and its descendants, whose limits a later sibling may raise.
  void noteSpawned(Entity entity);
  /// Call it before the merge. A pool that is new, or takes a new starting value, ends up as a spawn's would.
  void noteNewValues(Entity entity, const Prefab& before, const Prefab& after);
  /// Call it after the merge, when the hooks of the components that the entity has gained have run.
  void noteGained(Entity entity);
  void finish();

 private:
  struct Pool {
    TypePtr type;
    const Field* field = nullptr;
    /// Empty if it is new.
    std::optional<double> value{};
    double limit = 0;
    bool limitWasModified = false;
    /// The starting value that it takes, which is infinite if that is to be full.
    std::optional<double> start{};
    /// Whether the running merge is to attach its component.
    bool isComing = false;
  };

  /// It starts with the value that it has now, or full if it is so by its limit or by the base of that.
  void addNew(Entity entity, const TypePtr& type, const Field& field);
  /// Empty if it is to stay as the merge has left it.
  static std::optional<double> finalValue(Entity entity, const Pool& pool);

  World* world_;
  std::map<std::tuple<Handle, Symbol, Symbol>, Pool> pools_;
};

}  // namespace rondel::detail
