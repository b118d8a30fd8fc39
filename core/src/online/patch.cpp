// Carries a `Patch` out. Stats settle once, at the end, so that none loses its base between two modifiers.

#include "online/patch.hpp"

#include <algorithm>

#include "lifecycle/lifecycle.hpp"
#include "snapshot/records.hpp"

namespace rondel::detail {
namespace {

/// Runs the detach hooks of the local components of those that leave, and removes their listeners. Returns whether
/// there was any, as that may have changed the world.
bool letGo(WorldData& world, const Patch& patch) {
  std::vector<Handle> leaving;
  for (const std::uint32_t slot : patch.leaving) leaving.push_back(world.handleAt(slot));
  bool ranAny = false;
  for (const Handle entity : leaving) {
    world.components.forComponents(entity.slot, [&](Storage& storage) {
      if (!storage.type().isLocal || storage.type().onDetach == nullptr || !world.alive(entity)) return;
      ranAny = true;
      runDetachHook(world, entity, storage);
    });
    if (!world.alive(entity) || !world.dispatch.subscriptions.hasListeners(entity.slot)) continue;
    ranAny = true;
    world.dispatch.subscriptions.removeListeners(entity.slot);
  }
  return ranAny;
}

void takeOutLeavers(WorldData& world, const Patch& patch) {
  for (const std::uint32_t slot : patch.parting) moveChild(world, slot, Family::none);
  for (const std::uint32_t slot : patch.leaving) moveChild(world, slot, Family::none);
  for (const std::uint32_t slot : patch.leaving) {
    world.dispatch.subscriptions.removeListeners(slot);
    emptySlot(world, slot);
  }
}

/// The slots of the entities that are new have no components yet. Any pages past the patch's are empty.
void setSlots(WorldData& world, const Patch& patch, std::size_t pageCount) {
  Slots::Copy all;
  world.slots.copyTo(all);
  all.words.resize(pageCount * pageSize);
  all.births.resize(all.words.size());
  for (Column& column : all.columns) column.resize(all.words.size());
  all.kinds = patch.kinds;
  all.kinds.resize(pageCount);
  all.pages.assign(pageCount, {});
  all.live = all.nextBirth = 0;
  for (std::uint32_t slot = 0; slot < all.words.size(); ++slot) {
    const Patch::Slot own = slot < patch.slots.size() ? patch.slots[slot] : Patch::Slot();
    Slots::PageState& page = all.pages[pageOf(slot)];
    page.kind = pageOf(slot);
    if (own.isAlive || own.generation == 0) page.free &= ~bitOf(slot);
    if (own.generation == 0) page.usable &= ~bitOf(slot);
    all.live += own.isAlive ? 1 : 0;
    all.nextBirth = std::max(all.nextBirth, own.birth + 1);
    if (own.stays) continue;
    all.words[slot] = own.generation | (own.isAlive ? aliveBit : 0);
    all.births[slot] = own.birth;
    for (Column& column : all.columns) column[slot] = 0;
  }
  world.slots.copyFrom(all);
}

void writeFields(WorldData& world, const Patch::FieldWrite& write) {
  const bool mustLook = write.field->isVital || world.statistics.isInGrid(*write.storage);
  forSlots(write.page->page, write.places, [&](std::uint32_t slot) {
    setWord(*write.field->type, write.storage->address(slot) + write.field->offset, write.page->words[placeOf(slot)]);
    if (mustLook) world.statistics.look(slot);
  });
}

/// One that is there already keeps its address, and its members that are no fields.
void setComponent(WorldData& world, std::uint32_t slot, WorldImage::Component& component) {
  Storage& storage = world.components.storage(*component.value.type());
  const bool isNew = !storage.has(slot);
  if (isNew) {
    world.use(storage);
    if (storage.lingers(slot)) setAside(world, storage, slot);
    storage.moveIn(slot, component.value.data());
    noteAttached(world, slot, storage, component.priorities);
    if (storage.hasHooks()) storage.hooked.add(slot);
  } else {
    copyFields(storage.type(), storage.address(slot), component.value.data());
    if (!component.expiry) storage.expiries.erase(slot);
    if (world.priorities.of(slot, storage.name) != component.priorities)
      movePriorities(world, slot, storage, component.priorities);
  }
  setCovered(world, slot, storage, std::move(component.covered));
  world.statistics.addSubject(slot, storage, isNew);
  if (isNew) link(world, slot, storage);
  if (!isNew && storage.modifies()) world.statistics.addHolder(slot, storage, false);
}

void setEntity(WorldData& world, WorldImage::Record& entity, bool isNew, std::vector<StatBase>& bases) {
  const std::uint32_t slot = entity.handle.slot;
  if (isNew) world.statistics.populationChanged(nullptr);
  world.components.forComponents(slot, [&](Storage& storage) {
    const auto isIt = [&](const WorldImage::Component& one) { return one.value.type()->name == storage.name; };
    if (storage.type().isLocal || std::ranges::any_of(entity.components, isIt)) return;
    storage.hooked.remove(slot);
    unlink(world, slot, storage);
    takeOut(world, slot, storage);
    storage.setHandlerBits(world.slotWords[slot], slot, false);
  });
  for (WorldImage::Component& component : entity.components) setComponent(world, slot, component);
  world.families.setRole(slot, entity.role);
  world.families.setOrigin(slot, entity.origin);
  if (!entity.expiry) world.clock.lifetimes.erase(slot);
  putTimersAndBases(world, slot, entity, bases);
  world.statistics.structureChanged(slot);
  if (const std::uint32_t parent = world.families.of(slot).parent; parent != Family::none)
    world.statistics.structureChanged(parent);
}

/// It has no child that it is not to have.
void arrangeChildren(WorldData& world, const Patch& patch, std::uint32_t parent) {
  std::uint32_t there = world.families.of(parent).firstChild;
  for (std::uint32_t child = patch.slots[parent].firstChild; child != Family::none; child = patch.slots[child].next) {
    if (child == there) {
      there = world.families.of(there).next;
    } else {
      moveChild(world, child, parent, there);
    }
  }
}

/// The only code of the game's that it runs is link hooks and modifiers. It returns the entities that are new.
std::vector<Entity> carryOut(WorldData& world, Patch& patch) {
  world.statistics.beginLoad();
  takeOutLeavers(world, patch);
  // Stats may name the slots of pages that go, until they have settled.
  const std::size_t pagesMeanwhile = std::max<std::size_t>(patch.kinds.size(), world.pageCount());
  setSlots(world, patch, pagesMeanwhile);
  if (world.clock.now() != patch.state->time) world.statistics.timeChanged();
  world.clock.reset(patch.state->time, patch.state->time);
  if (patch.state->randomState) world.random = Random::fromState(*patch.state->randomState);
  world.forgetWhatIsNoState();
  world.olderPrefabs.reset();

  for (const Patch::FieldWrite& write : patch.writes) writeFields(world, write);
  std::vector<StatBase> bases;
  std::vector<Entity> arrivals;
  for (WorldImage::Record& entity : patch.entities) {
    const bool isNew = !std::exchange(patch.slots[entity.handle.slot].stays, true);
    if (isNew) arrivals.push_back(world.entity(entity.handle));
    setEntity(world, entity, isNew, bases);
  }
  for (const std::uint32_t parent : patch.parents) arrangeChildren(world, patch, parent);
  world.statistics.setBases(bases);
  for (const WorldImage::Record& entity : patch.entities) world.statistics.look(entity.handle.slot);
  std::ranges::sort(arrivals, {}, [&](Entity entity) { return world.slots.birthOf(entity.handle().slot); });

  const std::size_t live = world.slots.liveCount();
  FirstException exception;
  for (const WorldImage::Record& entity : patch.entities)
    exception.attempt([&] { runLinkHooks(world, entity.handle); });
  world.statistics.settleSilently(true);
  if (pagesMeanwhile != patch.kinds.size() && world.slots.liveCount() == live)
    setSlots(world, patch, patch.kinds.size());
  exception.rethrow();
  return arrivals;
}

}  // namespace

void bringTo(World& target, const WireState& wanted, const Agreement& agreement) {
  WorldData& world = upToDate(target);
  Patch patch(target, wanted, agreement);
  bool mayHaveChanged = false;
  {
    DeferScope scope(world);
    mayHaveChanged = letGo(world, patch);
    scope.leave();
  }
  if (mayHaveChanged) patch = Patch(target, wanted, agreement);
  DeferScope scope(world);
  const std::vector<Entity> arrivals = carryOut(world, patch);
  scope.leave();
  world.tidyIfIdle();
  if (world.observers) world.observers->restored(arrivals);
}

}  // namespace rondel::detail
