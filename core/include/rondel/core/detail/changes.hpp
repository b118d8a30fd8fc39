#pragma once

// Spawning, destroying, attaching and removing. Each takes a short way where `WorldView::isQuiet` allows it.

#include <new>
#include <optional>
#include <rondel/core/detail/world_view.hpp>
#include <rondel/core/error.hpp>

namespace rondel {
class Prefab;
}  // namespace rondel

namespace rondel::detail {

/// A spawn in a world that is at its capacity.
class CapacityError : public Error {
 public:
  explicit CapacityError(const std::string& fact) : Error(fact + ". Destroy one, or raise the capacity"), fact_(fact) {}

  /// The message, without the advice.
  [[nodiscard]] const char* fact() const { return fact_.what(); }

 private:
  Error fact_;
};

/// A component that a spawn may move from.
struct Movable {
  const StorageView* storage;
  void* value;
};

/// Makes the world know a prefab's components.
void introduce(WorldView& world, const Prefab& prefab);
Handle spawn(WorldView& view, const Prefab* prefab, std::span<const Movable> given, Handle parent = {});
/// Spawns a prefab with no further components, which lets a quiet spawn copy bytes by a ready plan.
Handle spawn(WorldView& view, const Prefab& prefab);
void destroy(WorldView& world, Handle entity);
/// Moves from `value`. Returns the component, or null if the entity or the component is gone by then.
void* attach(WorldView& view, Handle target, const StorageView& storageView, void* value, std::optional<double> seconds,
             std::span<const Priority> priorities = {});
void* attach(WorldView& world, Handle target, const TypeTag& type, void* value, std::optional<double> seconds);
bool remove(WorldView& world, Handle target, const StorageView& storage);

/// The page on which a live entity can quietly gain this component, or lose it if it `has` it. Otherwise null.
RONDEL_INLINE Page* quietPage(const WorldView& world, Handle target, const StorageView& storage, bool has) {
  if (target.slot >= world.directSlots || pageOf(target.slot) >= storage.pages.size()) return nullptr;
  const SlotWord word = world.slotWords[target.slot];
  if (generationOf(word) != target.generation || !world.isQuiet(Concern::changes, word | storage.concerns))
    return nullptr;
  Page& page = storage.pages[pageOf(target.slot)];
  const bool isThere = (page.present & bitOf(target.slot)) != 0;
  return (has ? isThere : (word & aliveBit) != 0 && page.data != nullptr && !isThere) ? &page : nullptr;
}

template <class T>
RONDEL_INLINE T* attach(WorldView* world, Handle target, T& value, std::optional<double> seconds) {
  if (world == nullptr) return nullptr;
  if constexpr (std::is_trivially_copyable_v<T>) {
    const StorageView& storage = storageOf<const T>(*world);
    if (Page* page = !seconds && storage.allLent ? quietPage(*world, target, storage, false) : nullptr) [[likely]] {
      page->present |= bitOf(target.slot);
      storage.setHandlerBits(world->slotWords[target.slot], target.slot, true);
      world->disturb();
      return new (page->data + placeOf(target.slot) * sizeof(T)) T(std::move(value));
    }
  }
  return static_cast<T*>(attach(*world, target, typeTag<T>, &value, seconds));
}

template <class T>
RONDEL_INLINE bool remove(WorldView* world, Handle target) {
  if (world == nullptr) return false;
  const StorageView& storage = storageOf<const T>(*world);
  // A running dispatch may have to be told, and a duration to be dropped, which the library does.
  if (Page* page = world->top == nullptr && !storage.isTimed ? quietPage(*world, target, storage, true) : nullptr)
      [[likely]] {
    page->present &= ~bitOf(target.slot);
    storage.setHandlerBits(world->slotWords[target.slot], target.slot, false);
    return true;
  }
  return remove(*world, target, storage);
}

}  // namespace rondel::detail
