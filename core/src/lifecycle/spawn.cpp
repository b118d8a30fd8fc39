#include "lifecycle/spawn.hpp"

#include <algorithm>
#include <limits>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/world.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail {
namespace {

using SharedPrefab = std::shared_ptr<const PrefabData>;

/// The world must know the prefab's components.
RONDEL_NOINLINE SpawnPlan& makePlan(WorldData& world, const SharedPrefab& prefab) {
  if (SpawnPlan* known = world.plans.find(prefab.get())) return *known;
  SpawnPlan& plan = world.plans.add(prefab);
  std::vector<Storage*> storages;
  for (const SpawnPlan::Copy& copy : plan.copies) storages.push_back(copy.storage);
  world.dispatch.channels.use(storages);
  for (const SpawnPlan::Copy& copy : plan.copies)
    plan.concerns |= copy.storage->entityConcerns() | (!copy.priorities.empty() ? Concern::lifetime : 0);
  return plan;
}

/// It is good until the user's code next runs, or another is asked for. The world learns the prefab's components first.
RONDEL_INLINE SpawnPlan& planOf(WorldData& world, const Prefab* prefab) {
  if (SpawnPlan* known = world.plans.find(prefab != nullptr ? Access::data(*prefab).get() : nullptr)) return *known;
  if (prefab == nullptr) return makePlan(world, nullptr);
  world.adopt(Access::registry(*prefab), Adoption::updating);
  SpawnPlan& plan = makePlan(world, Access::data(*prefab));
  plan.isOlder = replacedPrefab(world, Access::registry(*prefab), prefab->name()).has_value();
  if (plan.isOlder) plan.concerns |= Concern::lifetime;
  return plan;
}

[[noreturn]] RONDEL_NOINLINE void throwFull(const WorldData& world, const Prefab* prefab, std::size_t count = 1) {
  std::string what = prefab != nullptr && !prefab->name().empty() ? quote(prefab->name()) : "an entity";
  if (count != 1) what += formatted(" {} times", count);
  throw CapacityError(formatted("cannot spawn {}: the world is at its capacity of {} entities", what,
                                world.options.capacity.value_or(0)));
}

/// Brings the given components' storages into use, and returns their concerns.
SlotWord concernsOf(WorldData& world, std::span<const Movable> given) {
  SlotWord concerns = 0;
  for (const Movable& component : given) {
    if (std::ranges::count(given, component.storage, &Movable::storage) > 1)
      throw Error(formatted("cannot spawn with {} twice: an entity has one component of a type",
                            component.storage->name.view()));
    world.use(wholeStorage(*component.storage));
    concerns |= wholeStorage(*component.storage).entityConcerns();
  }
  return concerns;
}

/// Adds an entity and all its descendants to `newborn`, each before its children. It runs none of the user's code.
void placeTree(WorldData& world, const SpawnPlan& plan, std::span<const Movable> given, std::uint32_t parent,
               Symbol role, const Origin& origin) {
  const PrefabData* prefab = plan.prefab.get();
  const Handle entity = place(world, plan, given);
  const std::uint32_t slot = world.newborn.emplace_back(entity).slot;
  linkNewborn(world, slot, parent);
  if (!role.empty()) world.families.setRole(slot, role);
  if (!origin.prefab.empty()) world.families.setOrigin(slot, origin);
  if (prefab == nullptr || prefab->children.empty()) return;
  Origin next{origin.place == 0 ? prefab->name : origin.prefab, origin.place + 1, entity};
  for (const PrefabData::Child& child : prefab->children) {
    for (std::uint32_t made = 0; made < child.count; ++made) {
      placeTree(world, makePlan(world, child.prefab), {}, slot, child.role, next);
      next.place += static_cast<std::uint32_t>(child.prefab->size);
    }
  }
}

/// Null unless the prefab's next spawns need only copy bytes, as far as they stay in the plan's `readyPage`.
RONDEL_INLINE const SpawnPlan* readyPlan(const WorldData& world, const Prefab& prefab) {
  const SpawnPlan* plan = world.plans.find(Access::data(prefab).get());
  const bool isReady = plan != nullptr && plan->layout == world.dispatch.channels.layout() && world.top == nullptr &&
                       !world.hasUnseenWrites && world.isQuiet(Concern::lifetime, plan->concerns) &&
                       hasRoomFor(world, 1);
  return isReady ? plan : nullptr;
}

RONDEL_INLINE Handle bringToLife(WorldData& world, const SpawnPlan& plan, std::uint32_t slot) {
  const SlotWord word = world.slotWords[slot] |= aliveBit | plan.slotBits | plan.concerns;
  for (const auto& [column, bits] : plan.otherBits) (*column)[slot] = bits;
  return {slot, generationOf(word)};
}

/// Spawns as many as fit in the plan's `readyPage`, until `made` has `count`.
void fillPage(WorldData& world, const SpawnPlan& plan, std::size_t count, std::vector<Entity>& made) {
  const std::uint32_t page = plan.readyPage;
  const Mask taken = world.slots.takeSeveralWithin(plan.kind, page, count - made.size());
  if (taken == 0) return;
  forSlots(page, taken, [&](std::uint32_t slot) { made.emplace_back(world, bringToLife(world, plan, slot)); });
  for (const SpawnPlan::Copy& copy : plan.copies) copy.fill(page, taken);
}

RONDEL_NOINLINE void noteOlderTree(WorldData& world, const NewEntities& entities, const Prefab& prefab) {
  if (const std::optional<Prefab> older = replacedPrefab(world, Access::registry(prefab), prefab.name()))
    entities.forEach([&](Handle entity) { addOlderPrefab(world, entity, *older); });
}

RONDEL_FLATTEN Handle spawnTree(WorldData& world, const Prefab* prefab, std::span<const Movable> given, Handle parent,
                                Symbol role, const Origin& origin) {
  if (world.ending) return {};
  seeWrites(world);
  if (!hasRoomFor(world, prefab != nullptr ? Access::data(*prefab)->size : 1)) throwFull(world, prefab);
  SpawnPlan& plan = planOf(world, prefab);
  if (world.isQuiet(Concern::lifetime, plan.concerns | concernsOf(world, given)) && !parent) {
    const Handle entity = place(world, plan, given);
    if (plan.copiesAsBytes()) plan.prepare(pageOf(entity.slot), world.dispatch.channels.layout());
    world.tidyIfIdle();
    return entity;
  }

  requireRoomUnder(world, asParent(world, parent), plan.prefab ? plan.prefab->height : 0);
  const bool isTraced = world.tracing;
  if (isTraced) world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsSpawn});
  const SpawnPlan& current = isTraced ? planOf(world, prefab) : plan;  // A tracer may have spawned too.
  DeferScope scope(world, world.handleAt(world.slots.next(current.kind)));
  Handle root;
  {
    const NewEntities entities(world);
    try {
      const bool isOlder = current.isOlder && world.previews == 0;
      placeTree(world, current, given, asParent(world, parent), role, origin);
      if (isOlder) noteOlderTree(world, entities, *prefab);
      root = entities.root();
      startNewborn(world, entities, Stats::Start::fresh);
      entities.forEach([&](Handle entity) { runAttachHooks(world, entity); });
      announce(world, entities);
    } catch (...) {
      entities.abort();
      throw;
    }
  }
  scope.leave();
  return root;
}

}  // namespace

Handle place(WorldData& world, const SpawnPlan& plan, std::span<const Movable> given) {
  const std::uint32_t slot = world.slots.next(plan.kind);
  world.willReshape(slot);
  try {
    for (const Movable& component : given) wholeStorage(*component.storage).moveIn(slot, component.value);
    for (const SpawnPlan::Copy& copy : plan.copies) {
      if (given.empty() || !copy.storage->has(slot)) copy.storage->copyIn(slot, copy.value);
    }
  } catch (...) {
    world.components.forComponents(slot, [&](Storage& storage) {
      storage.remove(slot);
      storage.dispose(slot);
    });
    throw;
  }
  world.slots.take(slot);
  for (const Movable& component : given) noteAttached(world, slot, wholeStorage(*component.storage), {});
  for (const SpawnPlan::Copy& copy : plan.copies) noteAttached(world, slot, *copy.storage, copy.priorities);
  if (!plan.conversions.empty() && !world.postponed.empty())
    world.spawnedEarly.emplace_back(world.handleAt(slot), plan.prefab);
  if (world.dispatch.spawnLog.runningLoops != 0) logSpawn(world.dispatch, slot);
  world.disturb();
  return world.handleAt(slot);
}

void linkNewborn(WorldData& world, std::uint32_t slot, std::uint32_t parent) {
  if (parent != Family::none) moveChild(world, slot, parent);
  if (world.statistics.followsAll()) {
    world.statistics.populationChanged(nullptr);
    world.components.forComponents(slot, [&](Storage& storage) { world.statistics.addSubject(slot, storage, true); });
  }
  world.components.forComponents(slot, [&](Storage& storage) { link(world, slot, storage); });
}

void startNewborn(WorldData& world, const NewEntities& entities, Stats::Start start) {
  if (world.statistics.hasWork())
    entities.forEach([&](Handle entity) { world.statistics.markStart(entity.slot, nullptr, start); });
  const auto prepare = [&](Handle entity) {
    // One with only a detach hook is owed that, whatever its siblings' attach hooks do.
    const auto owe = [&](Storage& storage) {
      if (storage.type().onAttach == nullptr && storage.hasHooks()) runAttachHook(world, entity, storage);
    };
    if (world.components.hasDetachHooks) world.components.forComponents(entity.slot, owe);
    runLinkHooks(world, entity);
    if (world.tracing) world.dispatch.tracers.tell({.kind = TraceEntry::Kind::spawned, .entity = world.entity(entity)});
  };
  if (world.components.hasDetachHooks || world.components.hasLinkHooks || world.tracing) entities.forEach(prepare);
  if (world.statistics.hasWork()) world.statistics.settle([&] { entities.abort(); });
}

void runAttachHooks(WorldData& world, Handle entity) {
  world.components.forComponents(entity.slot, [&](Storage& storage) {
    if (storage.hasHooks()) runAttachHook(world, entity, storage);
  });
}

void announce(WorldData& world, const NewEntities& entities) {
  entities.forEach([&](Handle entity) {
    if (world.observers) world.observers->spawned(world.entity(entity));
    world.entity(entity).dispatchEvent(events::spawned);
  });
}

void introduce(WorldView& world, const Prefab& prefab) { planOf(dataOf(world), &prefab); }

std::vector<Movable> movablesOf(WorldView& world, const Prefab& prefab, std::span<Instance> components) {
  introduce(world, prefab);
  std::vector<Movable> given;
  given.reserve(components.size());
  for (Instance& component : components) {
    const Storage& storage = world.store->storage(*component.type());
    component = storage.fitted(std::move(component));
    given.push_back({&storage, component.data()});
  }
  return given;
}

Handle spawn(WorldView& view, const Prefab* prefab, std::span<const Movable> given, Handle parent) {
  return spawnTree(dataOf(view), prefab, given, parent, {}, {});
}

Entity spawnFromTree(const Prefab& prefab, Entity parent, Symbol role, const Origin& origin,
                     std::vector<Instance> components) {
  WorldData& world = dataOf(parent.world());
  return world.entity(spawnTree(world, &prefab, movablesOf(world, prefab, components), parent, role, origin));
}

Handle spawn(WorldView& view, const Prefab& prefab) {
  WorldData& world = dataOf(view);
  const SpawnPlan* plan = readyPlan(world, prefab);
  const std::uint32_t slot = plan != nullptr ? world.slots.takeWithin(plan->kind, plan->readyPage) : 0;
  if (slot == 0) return spawn(view, &prefab, {});
  const Handle entity = bringToLife(world, *plan, slot);
  plan->copies.front().run(plan->copies.data(), plan->readyPage, placeOf(slot), bitOf(slot));
  return entity;
}

}  // namespace rondel::detail

std::vector<rondel::Entity> rondel::World::spawnMany(const Prefab& prefab, std::size_t count) {
  detail::WorldData& world = detail::dataOf(*this);
  const std::uint64_t each = detail::Access::data(prefab)->size;
  if (count > std::numeric_limits<std::uint32_t>::max() / each)
    throw Error(formatted("cannot spawn {} at once: a world has fewer slots than that needs", count));
  if (!detail::hasRoomFor(world, count * each)) detail::throwFull(world, &prefab, count);
  std::vector<Entity> made;
  made.reserve(count);
  try {
    while (made.size() < count) {
      made.push_back(spawn(prefab));
      if (const detail::SpawnPlan* plan = detail::readyPlan(world, prefab)) detail::fillPage(world, *plan, count, made);
    }
  } catch (...) {
    destroyMany(made);
    throw;
  }
  return made;
}
