#include "snapshot/snapshot.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/snapshot.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel {
namespace detail {

namespace {

/// Whether the slot has the same handle and the same prefab before and after.
bool survives(const WorldData& world, const SnapshotData& data, std::uint32_t slot) {
  const Column& saved = data.slots.words;
  if (slot >= saved.size() || (saved[slot] & aliveBit) == 0 ||
      generationOf(saved[slot]) != generationOf(world.slotWords[slot]))
    return false;
  const Symbol then = data.slots.kinds[data.slots.pages[pageOf(slot)].kind];
  const Symbol now = world.slots.kindOfPage(pageOf(slot));
  return then == now || renamedPrefab(world.registry.current(), then) == renamedPrefab(world.registry.current(), now);
}

/// Oldest first.
std::vector<Entity> arrivalsOf(WorldData& world, const SnapshotData& data) {
  std::vector<Entity> arrivals;
  const Column& saved = data.slots.words;
  for (std::uint32_t slot = 0; slot < saved.size(); ++slot) {
    const Handle entity{slot, generationOf(saved[slot])};
    if ((saved[slot] & aliveBit) != 0 && !(world.alive(entity) && survives(world, data, slot)))
      arrivals.push_back(world.entity(entity));
  }
  std::ranges::sort(arrivals, {}, [&](Entity entity) { return data.slots.births[entity.handle().slot]; });
  return arrivals;
}

/// Whether the numbers in its tables mean here what they did, and its stats are worked out by the same rules.
bool fits(const WorldData& world, const SnapshotData& data) {
  const std::vector<TypePtr>& own = *world.components.types();
  if (data.types.get() != &own && std::ranges::mismatch(*data.types, own).in1 != data.types->end()) return false;
  const auto rulesOf = [](const Registry& registry) {
    const std::span<const RuleWord> words = ruleWords(registry);
    return words.subspan(static_cast<std::size_t>(
        std::ranges::lower_bound(words, RuleWord::Kind::stat, {}, &RuleWord::kind) - words.begin()));
  };
  return std::ranges::equal(rulesOf(data.registry), rulesOf(world.registry.current()), {}, &RuleWord::compiled,
                            &RuleWord::compiled);
}

/// `copy` is null if the snapshot has none of these components.
void restoreStorage(WorldData& world, const SnapshotData& data, Storage& storage, const StorageCopy* copy) {
  // Of those that are not plain bytes, one stays if it is there again, and so keeps its members that are not fields.
  for (std::uint32_t page = 0; page < storage.pages.size(); ++page) {
    const Mask kept = copy != nullptr ? copy->present(page) : 0;
    if (storage.trivial()) storage.pages[page].present = 0;
    forSlots(page, storage.present(page) & (storage.runsUserDestructors() ? fullPage : ~kept), [&](std::uint32_t slot) {
      if ((kept & bitOf(slot)) != 0 && survives(world, data, slot)) return;
      if (storage.runsUserDestructors()) setAside(world, storage, slot);
      storage.remove(slot);
      storage.dispose(slot);
    });
  }
  if (copy != nullptr) copy->giveBack(storage);
  const StorageCopy* covered = copy != nullptr ? copy->covered() : nullptr;
  if (covered != nullptr || storage.covered() != nullptr) restoreStorage(world, data, storage.makeCovered(), covered);
}

/// Must come before `copyInto`, while the slots and the storages still agree.
void useTypesOf(WorldData& world, const SnapshotData& data) {
  for (std::uint32_t number = 0; number < data.storages.size(); ++number) {
    if (!data.storages[number].empty()) world.use(world.components.numbered(number));
  }
}

/// It runs none of the game's code, and leaves the handler bits and the subscribers as they were in the snapshot.
void copyInto(WorldData& world, const SnapshotData& data) {
  for (Storage& storage : world.components.storages()) {
    if (storage.inUse && !storage.type().isLocal)
      restoreStorage(world, data, storage,
                     storage.number() < data.storages.size() ? &data.storages[storage.number()] : nullptr);
  }
  world.slots.copyFrom(data.slots);
  world.tables.copyFrom(data.tables);
  world.clock.reset(data.time, data.time);
  world.random = data.random;
  world.olderPrefabs = data.olderPrefabs;
  world.forgetWhatIsNoState();

  // What a world learns once and for all, another may not have learnt yet.
  world.dispatch.addConcerns(data.concerns);
  world.components.hasSlotExtras = world.components.hasSlotExtras || data.hasSlotExtras;
  world.statistics.refresh();
  if (data.origin == world.identity) return;
  for (Storage& storage : world.components.storages()) {
    storage.isTimed = storage.isTimed || storage.expiries.used.pageCount() != 0;
    world.components.noteDirectory(storage);
    if (storage.watched.pageCount() != 0 || storage.lent.pageCount() != 0) world.components.watch(storage);
  }
  world.statistics.findStatsInUse();
}

void dropVoidPriorities(WorldImage& image, const Registry& rules) {
  for (WorldImage::Record& entity : image.entities) {
    for (WorldImage::Component& component : entity.components) {
      if (component.priorities.empty()) continue;
      const TypePtr type = rules.findComponent(component.value.type()->name);
      component.priorities = prioritiesThatFit(*type, std::move(component.priorities));
    }
  }
}

/// For a snapshot that does not fit. The image is by name, so any world with `rules` can take it.
WorldImage imageFor(const Registry& rules, const SnapshotData& data) {
  WorldImage image = imageOf(data);
  dropVoidPriorities(image, rules);
  return image;
}

/// A world that holds a snapshot's state, only to be read. None of the game's code runs in it.
class Showing {
 public:
  explicit Showing(const SnapshotData& data) : world(Access::worldLike(data.registry, *data.types)) {}
  Showing(const Showing&) = delete;
  Showing& operator=(const Showing&) = delete;
  /// Its listeners and its hooks are another world's.
  ~Showing() { dataOf(world).tables.copyFrom({}); }

  WorldData& show(const SnapshotData& data) const {
    useTypesOf(dataOf(world), data);
    copyInto(dataOf(world), data);
    return dataOf(world);
  }

  const World world;
};

/// A pointer that the game has taken since the snapshot may outlast the restore, so its writes must still be found.
struct LentPage {
  Storage* storage = nullptr;
  std::uint32_t page = 0;
  Mask places = 0;
};

/// It is good until the next call.
std::span<const LentPage> lentIn(WorldData& world) {
  auto& all = perThread<std::vector<LentPage>>();
  all.clear();
  for (Storage* storage : world.components.watchedStorages()) {
    for (std::uint32_t page = 0; page < storage->lent.pageCount(); ++page)
      all.push_back({storage, page, storage->lent.page(page)});
  }
  return all;
}

void lendAgain(WorldData& world, std::span<const LentPage> all) {
  for (const LentPage& lent : all) {
    Storage& storage = *lent.storage;
    forSlots(lent.page, lent.places & storage.present(lent.page) & ~storage.lent.page(lent.page),
             [&](std::uint32_t slot) { world.statistics.noteLent(storage, slot); });
  }
}

/// Components that come from an image are owed their detach hooks too.
void restoreHooks(WorldData& world, bool isLoaded) {
  for (Storage& storage : world.components.storages()) {
    for (std::uint32_t page = 0; isLoaded && storage.hasHooks() && page < storage.pages.size(); ++page)
      storage.hooked.add(page, storage.present(page));
    if (const Hook link = storage.inUse ? storage.type().onLink : nullptr)
      storage.forEach(
          [&](std::uint32_t slot) { link(storage.type(), storage.address(slot), world.entity(world.handleAt(slot))); });
  }
}

}  // namespace

WorldImage imageOf(const SnapshotData& data) {
  const Showing showing(data);
  WorldData& world = showing.show(data);
  world.dispatch.channels.setAllBits();
  world.dispatch.subscriptions.rebuild({});
  if (data.bases) world.statistics.setBases(*data.bases);
  return showing.world.image();
}

std::uint64_t hashOf(const SnapshotData& data) {
  const Showing showing(data);
  showing.show(data);
  return showing.world.hash();
}

void restore(World& target, const Snapshot& snapshot, LocalTimers timers) {
  dataOf(target).requireNoPreview("restore");
  WorldData& world = upToDate(target);
  if (!Access::shared(snapshot)) throw Error("cannot restore an empty Snapshot: fill it with World::save first");
  const std::shared_ptr<const SnapshotData> data = Access::shared(snapshot);
  if (world.options.capacity && std::cmp_greater(data->slots.live - 1, *world.options.capacity)) {
    throw Error(formatted("cannot restore {} entities into a world with a capacity of {}", data->slots.live - 1,
                          *world.options.capacity));
  }
  const bool isOwn = data->origin == world.identity;
  if (!isOwn) world.adopt(data->registry, Adoption::updating);
  if (!fits(world, *data)) {
    Snapshot fitting = snapshotOf(target, imageFor(world.registry.current(), *data));
    Access::data(fitting).earlierRegistry = data->registry;
    return target.restore(fitting);
  }
  if (world.tracing) {
    const std::array<Value, 1> lastEntry{data->traceEntries};
    world.dispatch.tracers.tell({.kind = TraceEntry::Kind::restoring,
                                 .seconds = data->time,
                                 .parts = std::span(lastEntry).first(isOwn ? 1 : 0)});
  }

  DeferScope scope(world);
  const LocalComponents locals(world, [&](std::uint32_t slot) { return survives(world, *data, slot); });
  Subscriptions& subscriptions = world.dispatch.subscriptions;
  const bool keepsListeners = isOwn && data->subscriptions == subscriptions.version();
  if (!keepsListeners) {
    for (const ListenerStep* listener : subscriptions.listeners()) {
      if (!survives(world, *data, listener->holder)) subscriptions.removeListeners(listener->holder);
    }
    scope.flush();
  }
  const bool isObserved = world.observers && world.observers->hearsRestores();
  const std::vector<Entity> arrivals = isObserved ? arrivalsOf(world, *data) : std::vector<Entity>();
  useTypesOf(world, *data);
  const bool keepsBits = isOwn && data->layout == world.dispatch.channels.layout() && !locals.haveHandlers();
  const bool keepsChains = keepsListeners && keepsBits;
  const std::vector<ListenerStep*> listeners = keepsChains ? std::vector<ListenerStep*>() : subscriptions.listeners();
  const std::span<const LentPage> lent = lentIn(world);
  copyInto(world, *data);
  noteOlderPrefabs(world, data->earlierRegistry ? *data->earlierRegistry : data->registry, 0);
  locals.putBack(timers);
  if (!keepsBits) world.dispatch.channels.setAllBits();
  if (!keepsChains) subscriptions.rebuild(listeners);
  if (data->bases) world.statistics.rebuild(*data->bases);
  lendAgain(world, lent);
  restoreHooks(world, data->bases.has_value());
  if (data->bases) world.statistics.settleSilently(false);
  scope.leave();
  world.tidyIfIdle();
  if (isObserved) world.observers->restored(arrivals);
}

}  // namespace detail

Snapshot World::save() const {
  Snapshot snapshot;
  save(snapshot);
  return snapshot;
}

void World::save(Snapshot& into) const {
  detail::dataOf(*this).requireIdle("save");
  const detail::WorldData& world = detail::upToDate(*this);
  // Taken out while it is filled, so that a copy that throws leaves it empty rather than half made.
  std::shared_ptr<detail::SnapshotData> data = std::move(into.data_);
  if (data.use_count() != 1 || data->origin != world.identity) data = std::make_shared<detail::SnapshotData>(world);
  data->layout = world.dispatch.channels.layout();
  data->subscriptions = world.dispatch.subscriptions.version();
  data->traceEntries = world.dispatch.tracers.told();
  data->registry = world.registry.current();
  data->types = world.components.types();
  data->concerns = world.dispatch.lastingConcerns;
  data->hasSlotExtras = world.components.hasSlotExtras;
  data->time = world.clock.now();
  data->random = world.random;
  world.slots.copyTo(data->slots);
  data->storages.resize(world.components.storages().size());
  for (const detail::Storage& storage : world.components.storages()) data->storages[storage.number()].take(storage);
  world.tables.copyTo(data->tables);
  data->olderPrefabs = world.olderPrefabs;
  into.data_ = std::move(data);
}

void World::restore(const Snapshot& snapshot) { detail::restore(*this, snapshot, detail::LocalTimers::keepTimeLeft); }

}  // namespace rondel
