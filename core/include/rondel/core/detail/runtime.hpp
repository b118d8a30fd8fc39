#pragma once

#include <cstdint>
#include <rondel/core/detail/cache.hpp>
#include <rondel/core/detail/key_table.hpp>
#include <rondel/core/detail/pages.hpp>
#include <rondel/core/handle.hpp>
#include <rondel/core/outcome.hpp>
#include <rondel/core/type_info.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace rondel {
class Payload;
class World;
}  // namespace rondel

namespace rondel::detail {

template <class T>
inline constexpr TypeTag typeTag{&typeOf<T>};

/// The C++ name of a type. g++ and clang agree on it for a plain struct.
template <class T>
constexpr std::string_view cppName() {
  const std::string_view function = __PRETTY_FUNCTION__;
  const std::size_t start = function.find("T = ") + 4;
  const std::size_t end = function.find(';') != std::string_view::npos ? function.find(';') : function.size() - 1;
  return function.substr(start, end - start);
}

/// What places a component in the cache.
template <class T>
inline constexpr std::uint64_t cacheHash = Name(cppName<T>()).hash();

struct Slot {
  static constexpr std::uint32_t deadShape = 0;
  /// Set in `shape` while the entity has listeners.
  static constexpr std::uint32_t listened = 1U << 31U;

  std::uint32_t generation = 1;
  std::uint32_t shape = deadShape;
};

/// A keyword as one world knows it.
struct Channel {
  /// The pool of each handler that components declare for it.
  std::vector<const Pool*> pools;
  SlotSet listened;

  /// Whether nothing has listened yet.
  [[nodiscard]] bool isSilent() const;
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

struct Runtime;

/// Runs the chain that starts at `first`, as a whole dispatch.
using ChainFunction = Outcome (*)(Runtime& world, Handle target, const Step* first, void* payload, Payload* extras);

/// The handlers of one shape for one keyword. Both are null if it has none.
struct Chain {
  ChainFunction enter = nullptr;
  const Step* first = nullptr;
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
  /// That of its handler.
  const void* context = nullptr;
};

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
  Payload* extras = nullptr;
  Frame* parent = nullptr;
  Symbol stoppedBy{};
  /// Any flag makes a step return to the dispatcher, where it would have jumped to the next.
  std::uint16_t flags = 0;
  /// Dispatches below this one, and frames of any kind below this one.
  std::int16_t depth = 0;
  std::uint32_t level = 0;
  /// The head of the list of components lost since the dispatch began.
  std::uint32_t lost = 0;
};

/// A pool, and a copy of its pages that spares a load.
struct CachedPool : Pages {
  const Pool* pool = nullptr;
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
  /// Nested and queued events under the outermost dispatch, and the limits of `WorldOptions`.
  std::int64_t events = 0;
  std::int64_t maxEvents = 0;
  int maxNesting = 0;
  /// By name. Missing if nothing in this world has handled, declared or listened to the keyword.
  KeyTable<Channel*> channels;
  /// By type tag, by name and by layout.
  KeyTable<const Pool*> pools;
  /// Entities spawned while a loop over entities runs.
  std::uint32_t births = 0;
  World* owner = nullptr;
  /// For a keyword and a payload type that are known to go together: its chains, by shape. It is cleared whenever a
  /// shape is added, chains are rebuilt, or a keyword gets its payload type.
  Cache<const Chain*> chainCache;
  /// By the C++ name of a component.
  Cache<CachedPool> poolCache;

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
  /// Tells the running dispatch, if any, that there is something to look at when it ends.
  void disturb() {
    if (top != nullptr) pending = Pending::yes;
  }
};

/// The pool of a type that the cache lacks: an empty one if the type is not registered, and null if `requirePool` would
/// throw for another reason. It changes nothing, so the compiler can lift the rest of a look-up out of a loop.
[[gnu::pure]] const Pool* findPool(const Runtime& world, const TypeTag& tag) noexcept;
[[noreturn]] void throwNoPool(const Runtime& world, const TypeTag& tag);
/// Throws `Error` if the type is not registered.
const Pool& requirePool(const Runtime& world, const TypeTag& tag);

/// Where the cache has `T`, unless another type took that place first.
template <class T>
[[gnu::always_inline]] inline const Cache<CachedPool>::Entry& cacheEntryOf(const Runtime& world) {
  constexpr std::uint64_t hash = cacheHash<T>;
  return world.poolCache.at(hash);
}

/// If it would throw and is `Forgiving`, it gives no pages.
template <class T, bool Forgiving = false>
[[gnu::always_inline]] inline CachedPool lookUp(const Runtime& world) {
  using Plain = std::remove_const_t<T>;
  if (const auto& cached = cacheEntryOf<Plain>(world); cached.key == reinterpret_cast<std::uintptr_t>(&typeTag<Plain>))
      [[likely]] {
    return cached.value;
  }
  const Pool* pool = findPool(world, typeTag<Plain>);
  if (pool == nullptr && Forgiving) return {};
  if (pool == nullptr) throwNoPool(world, typeTag<Plain>);
  return {*pool, pool};
}

template <class T>
[[gnu::always_inline]] inline const Pool& poolOf(const Runtime& world) {
  return *lookUp<T>(world).pool;
}

}  // namespace rondel::detail
