#pragma once

// Changes to what exists. A change is *quiet* if it concerns no hook, destructor, handler, listener or tracer.

#include <new>
#include <optional>
#include <rondel/core/detail/runtime.hpp>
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
  const Pool* pool;
  void* value;
};

/// Makes the world know a prefab's components.
void introduce(Runtime& world, const Prefab& prefab);
Handle spawn(Runtime& world, const Prefab* prefab, std::span<const Movable> given);
/// The same. Where it is quiet, it takes about two thirds of the time.
Handle spawn(Runtime& world, const Prefab& prefab);
void destroy(Runtime& world, Handle entity);
/// Moves from `value`. Returns the component, or null if the entity or the component is gone by then.
void* attach(Runtime& world, Handle target, const Pool& pool, void* value, std::optional<double> seconds,
             std::span<const Priority> priorities = {});
void* attach(Runtime& world, Handle target, const TypeTag& type, void* value, std::optional<double> seconds);
bool remove(Runtime& world, Handle target, const Pool& pool);

/// If adding or removing this component (as `adding` says) is quiet, does all but fill it in, and returns its page.
/// Otherwise it does nothing, and returns null. Inline, a buff comes and goes in a quarter of the time.
[[gnu::always_inline]] inline std::byte* changeQuietly(Runtime& world, Slot& slot, Handle target, const Pool& pool,
                                                       bool adding) {
  const std::uint32_t shape = slot.shape < pool.quietChanges.size() ? pool.quietChanges[slot.shape] : 0;
  if (shape == 0 || world.tracing() || pageOf(target.slot) >= pool.pages.size()) return nullptr;
  Page& page = pool.pages[pageOf(target.slot)];
  if (page.data == nullptr || pool.has(target.slot) == adding) return nullptr;
  for (const Frame* frame = world.top; frame != nullptr; frame = frame->parent) {
    if (frame->self == target) return nullptr;
    world.pending = Pending::yes;
  }
  page.present ^= bitOf(target.slot);
  slot.shape = shape;
  return page.data;
}

template <class T>
[[gnu::always_inline]] inline T* attach(Runtime* world, Handle target, T& value, std::optional<double> seconds) {
  Slot* slot = world != nullptr ? world->slotOf(target) : nullptr;
  if (slot == nullptr) return nullptr;
  const Pool& pool = poolOf<T>(*world);
  if constexpr (std::is_trivially_copyable_v<T>) {
    if (std::byte* page = seconds ? nullptr : changeQuietly(*world, *slot, target, pool, true)) [[likely]] {
      return new (page + placeOf(target.slot) * sizeof(T)) T(std::move(value));
    }
  }
  return static_cast<T*>(attach(*world, target, typeTag<T>, &value, seconds));
}

template <class T>
[[gnu::always_inline]] inline bool remove(Runtime* world, Handle target) {
  Slot* slot = world != nullptr ? world->slotOf(target) : nullptr;
  if (slot == nullptr) return false;
  const Pool& pool = poolOf<T>(*world);
  if (!pool.everTimed && changeQuietly(*world, *slot, target, pool, false) != nullptr) [[likely]] {
    return true;
  }
  return remove(*world, target, pool);
}

}  // namespace rondel::detail
