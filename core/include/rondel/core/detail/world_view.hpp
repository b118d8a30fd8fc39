#pragma once

#include <cstdint>
#include <rondel/core/detail/cache.hpp>
#include <rondel/core/detail/chain.hpp>
#include <rondel/core/detail/key_table.hpp>
#include <span>
#include <type_traits>

namespace rondel {
class World;
}

namespace rondel::detail {

struct Dispatcher;
class Family;
class Stats;
class Store;

template <class T>
inline constexpr TypeTag typeTag{&typeOf<T>};

/// What places a component in the cache.
template <class T>
inline constexpr std::uint64_t cacheHash = Name(cppName<T>()).hash();

/// A storage, and a copy of its pages that spares a load.
struct CachedStorage : Pages {
  const StorageView* storage = nullptr;
};

/// A type of its own, so that the compiler knows that writing to a component does not change it.
enum class Pending : std::uint16_t { no, yes };

/// The part of a world that inline code reads. `WorldData`, in the library, has the rest.
struct WorldView {
  std::span<SlotWord> slotWords;
  SlotWord concerns = 0;
  /// Whether the running dispatch has changed the world's structure, or left work for its end.
  Pending pending = Pending::no;
  bool tracing = false;
  Frame* top = nullptr;
  /// How many previews are running, each inside the one before. It is a whole word, so that a dispatch tests it along
  /// with its route's key.
  std::uint64_t previews = 0;
  /// Nested and queued events under the outermost dispatch, and the limits of `WorldOptions`.
  std::int64_t events = 0;
  std::int64_t maxEvents = 0;
  int maxNesting = 0;
  /// The steps that rules have taken under the outermost call. A scenario's code is such a call, though it is no
  /// dispatch, so it `holdsWork`.
  std::int64_t work = 0;
  std::int64_t maxWork = 0;
  bool holdsWork = false;
  /// Whether the `TouchLog` is being kept. `pending` is then never cleared.
  bool logsTouches = false;
  /// Whether stats have ever depended on anything, and whether a modifier is being worked out now.
  bool watches = false;
  bool tracksReads = false;
  /// Whether a stat depends on all that there is.
  bool watchesAll = false;
  /// How many tracers want each number of a rule explained.
  int explainers = 0;
  /// Entities spawned while a loop over entities runs.
  std::uint32_t spawnsInLoops = 0;
  World* owner = nullptr;
  Store* store = nullptr;
  Dispatcher* dispatcher = nullptr;
  const Family* family = nullptr;
  Stats* stats = nullptr;
  /// The entities of which stats depend on something, or that have a stat.
  SlotSet watched;
  /// By type tag, by name and by layout.
  KeyTable<const StorageView*> storages;
  /// For a keyword and a payload type that are known to go together. Whatever could change a route clears them all.
  Cache<Route, 8> routes;
  /// By the C++ name of a component.
  Cache<CachedStorage, 9> storageCache;

  /// Null if the handle is stale. The slot may still be empty, and then has no components and no handler bits.
  [[nodiscard]] SlotWord* wordOf(Handle handle) const {
    if (handle.slot >= slotWords.size()) return nullptr;
    SlotWord* word = &slotWords[handle.slot];
    return generationOf(*word) == handle.generation ? word : nullptr;
  }
  [[nodiscard]] bool alive(Handle handle) const {
    const SlotWord* word = wordOf(handle);
    return word != nullptr && (*word & aliveBit) != 0;
  }
  [[nodiscard]] Handle handleAt(std::uint32_t slot) const { return {slot, generationOf(slotWords[slot])}; }
  [[nodiscard]] std::size_t pageCount() const { return slotWords.size() / pageSize; }

  /// The one test of whether a change is *quiet*, and so may take a short way. `kind` is the `Concern` that bears on
  /// it, and `involved` has the concerns of the entity and of the components that come or go.
  [[nodiscard]] bool isQuiet(SlotWord kind, SlotWord involved) const { return ((concerns | involved) & kind) == 0; }
  /// Tells the running dispatch, if any, that there is something to look at when it ends.
  void disturb() {
    if (top != nullptr) pending = Pending::yes;
  }
};

/// Has the running preview copy an entity's components, unless it has, so that it can put them back.
void copyForUndo(WorldView& world, std::uint32_t slot);
/// The same, and then gives the address of one of them. Inline code cannot tell that it has changed anything.
RONDEL_PURE std::byte* copyAndLocate(WorldView& world, const StorageView& storage, std::uint32_t slot) noexcept;

/// Must come before anything is written to an entity's components.
RONDEL_INLINE void willWrite(WorldView& world, std::uint32_t slot) {
  if (world.previews != 0) [[unlikely]] {
    copyForUndo(world, slot);
  }
}

/// Lets all that depends on an entity see what has been written to it through pointers.
void noteTouch(WorldView& world, Handle entity);
RONDEL_INLINE void touch(WorldView& world, Handle entity) {
  if (world.logsTouches || world.watches) [[unlikely]] {
    noteTouch(world, entity);
  }
}

/// A component whose fields list modifiers. Comparing those takes long, so an update looks only at the ones to which a
/// pointer has been given out, as `StorageView::exposed` notes.
template <class T>
concept ListsModifiers = !std::is_const_v<T> && requires { &T::listModifiers; };

/// The storage of a type that is not at its first place in the cache: an empty one if the type is not registered, and
/// null if `requireStorage` would throw for another reason. As it changes nothing, a loop can do the rest of a look-up
/// once.
RONDEL_PURE const StorageView* findStorage(const WorldView& world, const TypeTag& tag, std::uint64_t hash) noexcept;
[[noreturn]] void throwNoStorage(const WorldView& world, const TypeTag& tag);
/// Throws `Error` if the type is not registered.
const StorageView& requireStorage(const WorldView& world, const TypeTag& tag);

/// If it would throw and is `Forgiving`, it gives no pages.
template <class T, bool Forgiving = false>
RONDEL_INLINE CachedStorage lookUp(const WorldView& world) {
  using Plain = std::remove_const_t<T>;
  if constexpr (ListsModifiers<T>) {
    const CachedStorage found = lookUp<const T, Forgiving>(world);
    if (found.storage != nullptr && found.storage->stride != 0) found.storage->allExposed = true;
    return found;
  }
  constexpr std::uint64_t hash = cacheHash<Plain>;
  if (const auto& cached = world.storageCache.first(hash);
      cached.key == reinterpret_cast<std::uintptr_t>(&typeTag<Plain>)) [[likely]] {
    return cached.value;
  }
  const StorageView* storage = findStorage(world, typeTag<Plain>, hash);
  if (storage == nullptr && Forgiving) return {};
  if (storage == nullptr) throwNoStorage(world, typeTag<Plain>);
  return {*storage, storage};
}

template <class T>
RONDEL_INLINE const StorageView& storageOf(const WorldView& world) {
  return *lookUp<T>(world).storage;
}

}  // namespace rondel::detail
