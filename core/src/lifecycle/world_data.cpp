#include "lifecycle/world_data.hpp"

#include <algorithm>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"
#include "option_range.hpp"

namespace rondel::detail {
namespace {

const WorldOptions& checked(const WorldOptions& options) {
  requireOption("a world's capacity", options.capacity.value_or(1), 1, 4'000'000'000);
  requireOption("a world's maxNesting", options.maxNesting, 0, 10'000);
  requireOption("a world's maxEvents", options.maxEvents, 0, std::numeric_limits<std::int64_t>::max());
  requireOption("a world's maxWork", options.maxWork, 0, std::int64_t{1} << 62U);
  requireOption("a world's maxGeneration", options.maxGeneration, 1, 0xffff'ffff);
  return options;
}

}  // namespace

WorldData::WorldData(const Registry& initial, const WorldOptions& worldOptions, std::span<const TypePtr> order)
    : options(checked(worldOptions)),
      registry(initial),
      slots(*this, options.maxGeneration),
      components(*this, registry.current(), tables),
      families(*this, tables.named("$families")),
      priorities(tables.named("$priorities")),
      dispatch(*this, slots, families, tables, priorities),
      statistics(*this, components, registry.current(), dispatch, families, tables.named("$stats")),
      writeLog(*this, statistics),
      plans(slots, components),
      clock(*this, slots, components, tables.named("$clock")),
      random(options.seed) {
  maxEvents = options.maxEvents;
  maxNesting = options.maxNesting;
  maxWork = options.maxWork;
  store = &components;
  dispatcher = &dispatch;
  family = &families;
  stats = &statistics;
  writes = &writeLog;
  dispatch.onError = options.onError;
  slots.take(slots.next(slots.kindNamed({})));
  dispatch.channels.learnKeywords(initial);
  learn(order);
}

void WorldData::requireIdle(std::string_view action) const {
  if (top != idleFrame)
    throw Error(formatted("cannot {} inside a dispatch, a hook or a loop over entities: do it afterwards", action));
}

void WorldData::requireNoPreview(std::string_view action) const {
  if (previews != 0) throw Error(formatted("cannot {} inside a preview, which could not undo that", action));
  requireIdle(action);
}

void WorldData::adopt(const Registry& other, Adoption how) {
  const bool postpones = top != nullptr && registry.isRedefinedBy(other);
  if (top != nullptr) how = Adoption::adding;
  if (!registry.knows(other, how)) {
    const Registry both = checkedMerge(other, how);
    const bool handlersChange =
        !std::ranges::equal(both.components(), registry.current().components()) ||
        Access::catalog(both).fusions.size() > Access::catalog(registry.current()).fusions.size();
    const Registry earlier = registry.current();
    registry.take(both, other, how);
    if (previews == 0) noteOlderPrefabs(*this, earlier);
    if (previews != 0 && !registryBeforePreview) registryBeforePreview = earlier;
    if (Access::catalog(both).prefabs != Access::catalog(earlier).prefabs) plans.forget();
    dispatch.channels.learnKeywords(both);
    if (handlersChange) learn();
    if (!handlersChange) statistics.learn(false);
    statistics.settle();
  }
  if (!postpones) return;
  postponed.push_back(other);
  dispatch.wantsTidying = true;
  pending = Pending::anything;
}

Registry WorldData::checkedMerge(const Registry& other, Adoption how) {
  for (const EventInfo& event : other.events()) {
    if (const Channel* known = dispatch.channels.find(event.keyword))
      checkPayload(event.keyword, known->info.payload, event.payload);
  }
  Registry both = registry.merged(other, how);
  // A game's own component can take a standard one's place only while no entity has that.
  for (const Storage& storage : components.storages()) {
    if (storage.inUse && isReplaced(both, storage.type()))
      throw Error(formatted("this world uses the standard {0}, so it cannot take another {0}: rename that",
                            storage.name.view()));
  }
  return both;
}

void WorldData::learn(std::span<const TypePtr> order) {
  const bool redefines = std::ranges::any_of(components.storages(), [&](const Storage& storage) {
    return storage.typePtr() != registry.current().findComponent(storage.name);
  });
  std::vector<StatBase> bases;
  std::vector<ListenerStep*> listeners;
  if (redefines) {
    watched->forEach([&](std::uint32_t slot) { statistics.copyBases(slot, bases); });
    statistics.clear();
    listeners = dispatch.subscriptions.listeners();
  }
  components.learn(order);
  if (redefines) dropVoidPriorities();
  dispatch.channels.learnHandlers(registry.current(), redefines);
  dispatch.subscriptions.learn(redefines);
  statistics.learn(redefines);
  clock.learn(redefines);
  plans.forget();
  if (!redefines) return;
  for (const Storage& storage : components.storages())
    storage.forEach([&](std::uint32_t slot) { families.noteScopes(slot, storage.modifiedScopes()); });
  dispatch.channels.setAllBits();
  dispatch.subscriptions.rebuild(listeners);
  statistics.rebuild(bases);
}

void WorldData::dropVoidPriorities() {
  priorities.slots().forEach([&](std::uint32_t slot) {
    components.forComponents(slot, [&](const Storage& storage) {
      priorities.set(slot, storage.name, prioritiesThatFit(storage.type(), priorities.of(slot, storage.name)));
    });
  });
}

void WorldData::tidy() {
  if (ending) return;
  dispatch.wantsTidying = false;
  dispatch.channels.freeOldTables();
  if (!postponed.empty()) adoptPostponed();
  if (!components.wantsSweep()) return;
  components.sweep();
  dispatch.channels.dropUnused();
  dispatch.subscriptions.trim();
  families.trim();
  priorities.trim();
  clock.trim();
  statistics.trim();
  plans.forget();
}

void tidy(WorldView& world) { dataOf(world).tidy(); }

std::shared_ptr<void>& childIndexOf(WorldView& world) { return dataOf(world).childIndex; }

void WorldData::adoptPostponed() {
  const Registry before = registry.current();
  for (const Registry& other : std::exchange(postponed, {})) adopt(other, Adoption::updating);
  // The fields that are new have their defaults by now, where the prefab may have other values.
  for (const auto& [handle, prefab] : std::exchange(spawnedEarly, {})) {
    for (const Prefab::Part& part : prefab->parts) {
      const TypeInfo& type = *part.value.type();
      if (!sameType(type, components.storage(type.name).type())) continue;
      const TypePtr old = before.findComponent(type.name);
      for (const Field& field : type.fields) {
        const Field* kept = old->findField(field.name);
        if (kept == nullptr || kept->type != field.type)
          entity(handle).write(type.name, field.name, field.read(part.value.data()));
      }
    }
  }
}

}  // namespace rondel::detail
