#pragma once

#include <list>
#include <memory>
#include <rondel/core/prefab.hpp>
#include <vector>

#include "registry/access.hpp"
#include "store/slots.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// A prefab, with its names resolved for one world.
struct SpawnPlan {
  struct Copy {
    Storage* storage = nullptr;
    const void* value = nullptr;
    /// Copies this and all that follow as bytes, into a page that their storages have. There is one function for each
    /// size of component, which ends in a call to the next, so no size is tested or multiplied at run time.
    void (*run)(const Copy* copy, std::size_t page, std::size_t place, Mask bit) = nullptr;
    std::span<const Priority> priorities{};

    /// Copies just this as bytes, to several places of a page that its storage has.
    void fill(std::uint32_t page, Mask places) const;
  };

  /// Whether `Copy::run` may be used. The count is bounded, as its calls nest where they are not made jumps.
  [[nodiscard]] bool copiesAsBytes() const { return !copies.empty() && copies.size() <= 64; }
  /// Notes a page that all its storages now have, and their handler bits under this `Channels::layout`.
  void prepare(std::uint32_t page, std::uint64_t currentLayout);

  std::uint32_t kind = 0;
  std::uint32_t readyPage = 0xffff'ffff;
  SlotWord concerns = 0;
  std::uint64_t layout = 0;
  SlotWord slotBits = 0;
  std::vector<ColumnBits> otherBits{};
  std::vector<Copy> copies{};
  std::shared_ptr<const PrefabData> prefab{};
  /// For the components that the world has another revision of.
  std::vector<Instance> conversions{};
  /// Whether the world has a later prefab of this name.
  bool isOlder = false;
};

/// The plans of the prefabs that a world has spawned. A null prefab is an entity with no components.
class SpawnPlans {
 public:
  SpawnPlans(Slots& slots, Store& store) : slots_(&slots), store_(&store) {}

  [[nodiscard]] SpawnPlan* find(const PrefabData* prefab) const {
    return prefab != nullptr ? byPrefab_.find(keyOf(prefab)) : bare_;
  }
  /// The store must know its components. Earlier plans may be forgotten.
  SpawnPlan& add(const std::shared_ptr<const PrefabData>& prefab);
  /// For when the world's types or pages have changed.
  void forget() { *this = SpawnPlans(*slots_, *store_); }

 private:
  void forgetUnreachable();

  Slots* slots_;
  Store* store_;
  std::list<SpawnPlan> plans_;
  KeyTable<SpawnPlan*> byPrefab_;
  SpawnPlan* bare_ = nullptr;
  std::size_t sweepAt_ = 64;
};

}  // namespace rondel::detail
