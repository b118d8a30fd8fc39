#pragma once

#include <list>
#include <memory>
#include <rondel/core/prefab.hpp>
#include <vector>

#include "registry/access.hpp"
#include "store/storage.hpp"

namespace rondel::detail {

struct State;

/// A prefab, with its names resolved for one world.
struct SpawnPlan {
  struct Copy {
    Storage* storage = nullptr;
    const void* value = nullptr;
    /// For a quiet plan: copies this and all that follow into a slot of the reserved page. There is one function for
    /// each size of component, which ends in a jump to the next, so no size is tested or multiplied at run time.
    void (*run)(const Copy* copy, std::size_t page, std::size_t place, Mask bit) = nullptr;
  };

  std::uint32_t kind = 0;
  std::uint32_t shape = 0;
  /// A page that all its storages have. Only a quiet plan, whose shape is quiet, ever has one.
  mutable std::uint32_t reservedPage = 0xffff'ffff;
  std::vector<Copy> copies{};
  std::shared_ptr<const PrefabData> prefab{};
  /// For the components that the world has another revision of.
  std::vector<Instance> conversions{};
};

/// The plans of the prefabs that a world has spawned.
class SpawnPlans {
 public:
  /// A null prefab gives the plan of an entity with no components. It is good until the next call.
  const SpawnPlan& of(State& state, const Prefab* prefab) {
    const SpawnPlan* known = prefab != nullptr ? find(*prefab) : bare_;
    return known != nullptr ? *known : add(state, prefab);
  }
  [[nodiscard]] const SpawnPlan* find(const Prefab& prefab) const {
    return byPrefab_.find(keyOf(Access::data(prefab).get()));
  }
  /// For when the world's types have changed.
  void forget() { *this = {}; }

 private:
  const SpawnPlan& add(State& state, const Prefab* prefab);

  std::list<SpawnPlan> plans_;
  KeyTable<const SpawnPlan*> byPrefab_;
  const SpawnPlan* bare_ = nullptr;
  std::size_t sweepAt_ = 64;
};

}  // namespace rondel::detail
