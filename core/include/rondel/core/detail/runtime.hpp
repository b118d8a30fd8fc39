#pragma once

#include <cstdint>
#include <rondel/core/detail/key_table.hpp>
#include <rondel/core/detail/pages.hpp>
#include <rondel/core/handle.hpp>
#include <rondel/core/type_info.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace rondel {
class Payload;
class World;
}  // namespace rondel

namespace rondel::detail {

/// Its address stands for `T` in caches. It differs between shared libraries; a miss is settled by the type's name.
template <class T>
inline char typeTag = 0;

struct Slot {
  static constexpr std::uint32_t deadShape = 0;
  /// Set in `shape` while the entity has listeners.
  static constexpr std::uint32_t listened = 1U << 31U;

  std::uint32_t generation = 1;
  std::uint32_t shape = deadShape;
};

/// A keyword as one world knows it.
struct Channel {
  /// By shape, the first step of its chain, or null. Finding the keyword and finding the shape can then overlap.
  std::span<const Step*> chains;
  const void* payloadTag = &typeTag<void>;
  /// The pool of each handler that components declare for it.
  std::vector<const Pool*> pools;
  SlotSet listened;

  [[nodiscard]] const Step* chain(std::uint32_t shape) const { return shape < chains.size() ? chains[shape] : nullptr; }
  /// The slots of a page that listen, leaving out one handler of `except`.
  [[nodiscard]] Mask audience(std::uint32_t page, const Pool* except = nullptr) const {
    Mask mask = listened.page(page);
    for (const Pool* pool : pools) {
      if (pool == except) {
        except = nullptr;
      } else {
        mask |= pool->present(page);
      }
    }
    return mask;
  }
};

/// One handler in a chain. A chain is an array of these, ended by one whose `run` is null.
struct Step {
  StepFunction run = nullptr;
  const Pool* pool = nullptr;
  Channel* channel = nullptr;
  const HandlerInfo* handler = nullptr;
  Symbol component{};
  int priority = 0;
  bool always = false;
};

struct Runtime;

/// A running dispatch, or a `Hold`. Frames live on the call stack, linked from `Runtime::top`.
struct Frame {
  enum Flag : std::uint16_t {
    stopped = 1,
    changed = 2,   // The entity lost a component.
    ended = 4,     // The entity was destroyed.
    stepping = 8,  // The dispatcher runs the steps one at a time.
    hold = 16,     // Not a dispatch.
    pass = 32,     // What starts right above this frame counts as outermost.
  };

  Runtime* world = nullptr;
  Handle self{};
  void* payload = nullptr;
  const Step* step = nullptr;
  Frame* parent = nullptr;
  Payload* extras = nullptr;
  Symbol stoppedBy{};
  /// Any flag makes a step return to the dispatcher, where it would have jumped to the next.
  std::uint16_t flags = 0;
  /// Dispatches below this one, and frames of any kind below this one.
  std::int16_t depth = 0;
  std::uint32_t level = 0;
  /// The head of the list of components lost since the dispatch began.
  std::uint32_t lost = 0;
};

/// A type of its own, so that the compiler knows that writing to a component does not change it.
enum class Pending : std::uint16_t { no, yes };

/// The part of a world that inline code reads. The rest is `State`, in the library.
struct Runtime {
  std::span<Slot> slots;
  /// Shapes below this take the inline path: all that have no listeners, and none while tracing.
  std::uint32_t plainShapes = Slot::listened;
  /// Whether the running dispatch has changed the world's structure, or left work for its end.
  Pending pending = Pending::no;
  Frame* top = nullptr;
  /// By name. Missing if nothing in this world has handled, declared or listened to the keyword.
  KeyTable<Channel*> channels;
  /// By type tag, by name and by layout.
  KeyTable<const Pool*> pools;
  /// Entities spawned while a loop over entities runs.
  std::uint32_t births = 0;
  World* owner = nullptr;

  /// Null if the handle is stale. The slot may still be dead, and then has no components and no chains.
  [[nodiscard]] Slot* slotOf(Handle handle) const {
    if (handle.slot >= slots.size()) return nullptr;
    Slot* slot = &slots[handle.slot];
    return slot->generation == handle.generation ? slot : nullptr;
  }
  [[nodiscard]] bool alive(Handle handle) const {
    const Slot* slot = slotOf(handle);
    return slot != nullptr && slot->shape != Slot::deadShape;
  }
  [[nodiscard]] Handle handleAt(std::uint32_t slot) const { return {slot, slots[slot].generation}; }
  [[nodiscard]] bool tracing() const { return plainShapes == 0; }
};

/// Finds a type's pool by name and remembers it under `tag`. A type that is not registered gets an empty pool.
const Pool& resolvePool(Runtime& world, const void* tag, const TypePtr& type);

template <class T>
const Pool& poolOf(Runtime& world) {
  using Plain = std::remove_const_t<T>;
  const Pool* pool = world.pools.find(keyOf(&typeTag<Plain>));
  if (pool == nullptr) [[unlikely]] {
    return resolvePool(world, &typeTag<Plain>, typeOf<Plain>());
  }
  return *pool;
}

}  // namespace rondel::detail
