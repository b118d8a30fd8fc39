#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

/// It is good until the user's code next runs.
SpawnPlan& planOf(WorldData& world, const Prefab* prefab) {
  if (SpawnPlan* known = world.plans.find(prefab)) return *known;
  if (prefab != nullptr) world.adopt(Access::registry(*prefab), Adoption::updating);
  SpawnPlan& plan = world.plans.add(prefab);
  std::vector<Storage*> storages;
  for (const SpawnPlan::Copy& copy : plan.copies) storages.push_back(copy.storage);
  world.dispatch.channels.use(storages);
  return plan;
}

bool isFull(const WorldData& world) {
  return world.options.capacity && world.slots.liveCount() > static_cast<std::size_t>(*world.options.capacity);
}

[[noreturn]] void throwFull(const WorldData& world, const Prefab* prefab) {
  const std::string what = prefab != nullptr && !prefab->name().empty() ? quote(prefab->name()) : "an entity";
  throw CapacityError(
      formatted("cannot spawn {}: the world is at its capacity of {} entities", what, world.slots.liveCount() - 1));
}

SlotWord concernsOf(std::span<const Movable> given) {
  SlotWord concerns = 0;
  for (const Movable& component : given) {
    if (std::ranges::count(given, component.storage, &Movable::storage) > 1)
      throw Error(formatted("cannot spawn with {} twice: an entity has one component of a type",
                            component.storage->name.view()));
    concerns |= wholeStorage(*component.storage).entityConcerns();
  }
  return concerns;
}

/// Makes an entity with all its components, or none.
Handle place(WorldData& world, const SpawnPlan& plan, std::span<const Movable> given) {
  for (const Movable& component : given) world.use(wholeStorage(*component.storage));
  const std::uint32_t slot = world.slots.next(plan.kind);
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
  logSpawn(world.dispatch, slot);
  world.disturb();
  return world.handleAt(slot);
}

void announce(WorldData& world, Handle entity) {
  // One with only a detach hook is owed that, whatever its siblings' attach hooks do.
  world.components.forComponents(entity.slot, [&](Storage& storage) {
    if (storage.type().onAttach == nullptr) runAttachHook(world, entity, storage);
  });
  try {
    runLinkHooks(world, entity);
    if (world.tracing) world.dispatch.tracers.tell({.kind = TraceEntry::Kind::spawned, .entity = world.entity(entity)});
    world.components.forComponents(entity.slot, [&](Storage& storage) { runAttachHook(world, entity, storage); });
    if (world.observers && world.alive(entity)) world.observers->spawned(world.entity(entity));
    world.entity(entity).dispatchEvent(events::spawned);
  } catch (...) {
    // The caller will get no handle, so nobody could destroy it.
    if (world.alive(entity)) dismantle(world, entity, false);
    throw;
  }
}

}  // namespace

void introduce(WorldView& world, const Prefab& prefab) { planOf(dataOf(world), &prefab); }

Handle spawn(WorldView& view, const Prefab* prefab, std::span<const Movable> given) {
  WorldData& world = dataOf(view);
  if (world.ending) return {};
  if (isFull(world)) throwFull(world, prefab);
  SpawnPlan& plan = planOf(world, prefab);
  if (world.isQuiet(Concern::lifetime, plan.concerns | concernsOf(given))) {
    const Handle entity = place(world, plan, given);
    if (plan.copiesAsBytes()) plan.prepare(pageOf(entity.slot), world.dispatch.channels.layout());
    world.tidyIfIdle();
    return entity;
  }

  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsSpawn});
  DeferScope scope(world, world.handleAt(world.slots.next(plan.kind)));
  const Handle entity = place(world, plan, given);
  announce(world, entity);
  scope.leave();
  return entity;
}

Handle spawn(WorldView& view, const Prefab& prefab) {
  WorldData& world = dataOf(view);
  const SpawnPlan* plan = world.plans.find(&prefab);
  const bool isReady = plan != nullptr && plan->layout == world.dispatch.channels.layout() && world.top == nullptr &&
                       world.isQuiet(Concern::lifetime, plan->concerns) && !isFull(world);
  const std::uint32_t slot = isReady ? world.slots.takeWithin(plan->kind, plan->readyPage) : 0;
  if (slot == 0) return spawn(view, &prefab, {});
  const SlotWord word = world.slotWords[slot] |= aliveBit | plan->slotBits | plan->concerns;
  for (const auto& [column, bits] : plan->otherBits) (*column)[slot] = bits;
  plan->copies.front().run(plan->copies.data(), plan->readyPage, placeOf(slot), bitOf(slot));
  return {slot, generationOf(word)};
}

}  // namespace rondel::detail
