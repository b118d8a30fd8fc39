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
class Journal;
class Stats;
class Store;
class WriteLog;

template <class T>
inline constexpr TypeTag typeTag{&typeOf<T>};

/// What places a component in the cache.
template <class T>
inline constexpr std::uint64_t cacheHash = Name(cppName<T>()).hash();

/// A storage, and a copy of its pages that spares a load.
struct CachedStorage : Pages {
  const StorageView* storage = nullptr;
  /// The entry's key while a pointer to write through needs no note, and otherwise 0.
  std::uint64_t keyForWriting = 0;
};

/// What is left to do when the running frame ends. It is a type of its own, so that the compiler knows that writing to
/// a component does not change it. The bit of `resetCount`, of nested events, is set in `anything` too.
enum class Pending : std::uint16_t { nothing = 0, resetCount = 1, anything = 3 };

/// The part of a world that inline code reads. `WorldData`, in the library, has the rest.
struct WorldView {
  std::span<SlotWord> slotWords;
  /// How many slots there are, or 0 while the library must hear of each call: while it `announcesWrites`, in a
  /// modifier, or while a write is unseen. So inline code asks about all those with the test that it needs for a handle
  /// anyway.
  std::size_t directSlots = 0;
  SlotWord concerns = 0;
  /// Whether the running dispatch has changed the world's structure, or left work for its end.
  Pending pending = Pending::nothing;
  bool tracing = false;
  /// Whether a tracer wants to know of each write; and whether that or a preview does.
  bool tracesWrites = false;
  bool announcesWrites = false;
  Frame* top = nullptr;
  /// How many previews are running, each inside the one before.
  std::uint64_t previews = 0;
  /// That of the innermost.
  Journal* journal = nullptr;
  /// Nested and queued events under the outermost dispatch, and the limits of `WorldOptions`.
  std::int64_t events = 0;
  std::int64_t maxEvents = 0;
  int maxNesting = 0;
  /// The steps that rules have taken under the outermost call. A scenario's code is such a call, though it is no
  /// dispatch, so it `holdsWork`.
  std::int64_t work = 0;
  std::int64_t maxWork = 0;
  bool holdsWork = false;
  /// Whether the `WriteLog` has anything to look at before the next call.
  bool hasUnseenWrites = false;
  /// Whether stats have ever depended on anything, and whether a modifier is being worked out now.
  bool watches = false;
  bool tracksReads = false;
  /// Whether the grid of `within` is kept, so that a write to any entity may have to be seen.
  bool keepsGrid = false;
  /// How many tracers want each number of a rule explained.
  int explainers = 0;
  /// Entities spawned while a loop over entities runs.
  std::uint32_t spawnsInLoops = 0;
  World* owner = nullptr;
  Store* store = nullptr;
  Dispatcher* dispatcher = nullptr;
  const Family* family = nullptr;
  Stats* stats = nullptr;
  WriteLog* writes = nullptr;
  /// The entities that have a stat or a modifier, or of which a modifier has read anything.
  const SlotSet* watched = nullptr;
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
  /// After a change to anything that `directSlots` depends on.
  void refreshDirectSlots() {
    announcesWrites = previews != 0 || tracesWrites;
    directSlots = !announcesWrites && !tracksReads && !hasUnseenWrites ? slotWords.size() : 0;
  }

  /// The one test of whether a change is *quiet*, and so may take a short way. `kind` is the `Concern` that bears on
  /// it, and `involved` has the concerns of the entity and of the components that come or go.
  [[nodiscard]] bool isQuiet(SlotWord kind, SlotWord involved) const { return ((concerns | involved) & kind) == 0; }
  /// Tells the running frame, if any, that there is something to look at when it ends.
  void disturb() {
    if (top != nullptr) pending = Pending::anything;
  }
  /// What the C interface keeps beside the world, for the callbacks of the game's components.
  void* host = nullptr;
};

/// Lets a preview copy an entity's components to put them back, and a trace to see what changes.
void announceWrite(WorldView& world, std::uint32_t slot);

/// Must come before anything is written to an entity's components.
RONDEL_INLINE void willWrite(WorldView& world, std::uint32_t slot) {
  if (world.announcesWrites) [[unlikely]] {
    announceWrite(world, slot);
  }
}

void seeUnseenWrites(WorldView& world);
/// Each call that could show a write through a pointer starts with this. It may run handlers, as for a death.
RONDEL_INLINE void seeWrites(WorldView& world) {
  if (world.hasUnseenWrites) [[unlikely]] {
    seeUnseenWrites(world);
  }
}
/// Lets all that depends on a live entity see now what has been written to it.
void touch(WorldView& world, std::uint32_t slot);
/// `Entity::alive`, for a slot that is not among the `directSlots`.
bool isAliveAfterWrites(WorldView& world, Handle entity);

/// Stands for all entities, where a slot is asked for.
inline constexpr std::uint32_t everySlot = 0xffff'ffff;

/// The storage of a type that is not at its first place in the cache: an empty one if the type is not registered, and
/// null if `requireStorage` would throw for another reason.
const StorageView* findStorage(const WorldView& world, const TypeTag& tag, std::uint64_t hash) noexcept;
/// `findStorage`, for one who will give out a pointer to write through: to one slot's component, or in a `Walk`.
const StorageView* findStorageForWriting(WorldView& world, const TypeTag& tag, std::uint64_t hash, std::uint32_t slot);

/// What a pointer to a component is for. A modifier depends on all that it may `read`, but says which `member`.
enum class Use : std::uint8_t { presence, member, read, write };
/// The long way of `findComponent`.
void* locate(WorldView& world, const TypeTag& tag, std::uint64_t hash, Handle entity, Use use);
/// Makes the modifier that is being worked out depend on a member of a component, and brings that up to date.
void readsMember(WorldView& world, Handle entity, const TypeTag& tag, const void* member);
[[noreturn]] void throwNoStorage(const WorldView& world, const TypeTag& tag);
/// Throws `Error` if the type is not registered.
const StorageView& requireStorage(const WorldView& world, const TypeTag& tag);

/// Null unless `T` is at its first place in the cache, and is const or needs no note of a pointer.
template <class T>
RONDEL_INLINE const CachedStorage* cachedStorageOf(const WorldView& world) {
  using Plain = std::remove_const_t<T>;
  const auto& cached = world.storageCache.first(cacheHash<Plain>);
  const std::uint64_t key = std::is_const_v<T> ? cached.key : cached.value.keyForWriting;
  return key == reinterpret_cast<std::uintptr_t>(&typeTag<Plain>) ? &cached.value : nullptr;
}

/// If it would throw and is `Forgiving`, it gives no pages. `slot` is the one whose `T` may be written to.
template <class T, bool Forgiving = false>
RONDEL_INLINE CachedStorage lookUp(WorldView& world, std::uint32_t slot = everySlot) {
  if (const CachedStorage* cached = cachedStorageOf<T>(world)) [[likely]] {
    return *cached;
  }
  using Plain = std::remove_const_t<T>;
  const StorageView* storage = std::is_const_v<T>
                                   ? findStorage(world, typeTag<Plain>, cacheHash<Plain>)
                                   : findStorageForWriting(world, typeTag<Plain>, cacheHash<Plain>, slot);
  if (storage == nullptr && Forgiving) return {};
  if (storage == nullptr) throwNoStorage(world, typeTag<Plain>);
  return {*storage, storage};
}

template <class T>
RONDEL_INLINE const StorageView& storageOf(WorldView& world) {
  return *lookUp<T>(world).storage;
}

template <class T>
RONDEL_INLINE T* findComponent(WorldView& world, Handle entity, Use use) {
  const CachedStorage* cached = cachedStorageOf<T>(world);
  if (cached != nullptr && entity.slot < world.directSlots) [[likely]] {
    return generationOf(world.slotWords[entity.slot]) == entity.generation ? cached->find<T>(entity.slot) : nullptr;
  }
  using Plain = std::remove_const_t<T>;
  return static_cast<T*>(locate(world, typeTag<Plain>, cacheHash<Plain>, entity, use));
}

}  // namespace rondel::detail
