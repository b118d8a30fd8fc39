// Attaching and removing components, and their hooks.

#include <algorithm>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

using Kind = TraceEntry::Kind;

void traceChange(WorldData& world, Kind kind, Handle entity, const Storage& storage, std::string_view text = {}) {
  if (world.tracing)
    world.dispatch.tracers.tell(
        {.kind = kind, .entity = world.entity(entity), .component = storage.name.view(), .text = text});
}

bool isQuiet(const WorldData& world, Handle entity, const Storage& storage) {
  return world.isQuiet(Concern::changes, world.slotWords[entity.slot] | storage.concerns);
}

void* stillThere(const WorldData& world, Handle entity, const Storage& storage) {
  return world.alive(entity) && storage.has(entity.slot) ? storage.address(entity.slot) : nullptr;
}

void setDuration(WorldData& world, Storage& storage, std::uint32_t slot, std::optional<double> seconds) {
  if (seconds) {
    world.clock.setExpiry(storage, slot, world.clock.now() + *seconds);
  } else {
    storage.expiries.erase(slot);
  }
}

/// A component as it was before it was attached again, for if a stat cannot be worked out afterwards.
struct Replaced {
  Replaced(WorldData& world, std::uint32_t slot, const Storage& storage)
      : fields(storage.copyAt(slot)), expiry(storage.expiry(slot)) {
    if (storage.covers(slot)) covered = storage.covered()->copyAt(slot);
    world.statistics.copyBases(slot, bases);
    std::erase_if(bases, [&](const StatBase& base) { return base.component != storage.name; });
  }

  Instance fields;
  std::optional<double> expiry;
  std::optional<Instance> covered;
  std::vector<StatBase> bases;
};

struct HookedValue {
  const Field* field = nullptr;
  Value before;
};

/// The present values of a component's fields that have an `onChanged`, or hold a period.
std::vector<HookedValue> hookedValues(const Storage& storage, std::uint32_t slot) {
  std::vector<HookedValue> values;
  for (const Field& field : storage.type().fields) {
    if (field.onChanged != nullptr || field.isPeriod) values.push_back({&field, field.read(storage.address(slot))});
  }
  return values;
}

/// The modifiers that a covered pool had, or that its limit had, may be gone when it comes back.
void fitPools(const Storage& storage, std::uint32_t slot) {
  void* component = storage.address(slot);
  for (const Field& field : storage.type().fields) {
    if (field.atMost.empty()) continue;
    const auto value = field.read(component).as<double>();
    const double fitted =
        std::max(field.min, std::min(value, storage.type().field(field.atMost).read(component).as<double>()));
    if (fitted < value || fitted > value) field.write(component, fitted);
  }
}

/// Gives a component that is there new fields and a new duration. A timed attach covers a lasting one.
void* attachAgain(WorldData& world, Handle entity, Storage& storage, void* value, std::optional<double> seconds,
                  Stats::Start start = Stats::Start::fresh) {
  const std::uint32_t slot = entity.slot;
  const auto replace = [&] {
    storage.replace(slot, value);
    setDuration(world, storage, slot, seconds);
    return storage.address(slot);
  };
  const bool changesCover = seconds ? !storage.expiry(slot) : storage.covers(slot);
  if (world.isQuiet(Concern::changes, storage.concerns) && !world.watched->has(slot) && !changesCover &&
      !storage.type().hasChangeHooks && world.statistics.taken.empty())
    return replace();

  DeferScope scope(world, entity);
  touch(world, slot);
  if (stillThere(world, entity, storage) == nullptr) {
    scope.leave();
    return nullptr;
  }
  const std::vector<HookedValue> hooked = hookedValues(storage, slot);
  std::optional<Replaced> old = world.watched->has(slot) ? std::optional(Replaced(world, slot, storage)) : std::nullopt;
  if (changesCover) {
    std::optional<Instance> lasting = seconds ? std::optional(storage.copyAt(slot)) : std::nullopt;
    if (lasting) world.statistics.stripModifiers(slot, storage, lasting->data());
    setCovered(world, slot, storage, std::move(lasting));
  }
  if (storage.runsUserDestructors() && !storage.hasHooks()) setAside(world, storage, slot);
  const auto relink = [&](void* component) {
    world.statistics.addSubject(slot, storage, false);
    if (storage.modifies()) world.statistics.addHolder(slot, storage, false);
    if (const Hook link = storage.type().onLink) link(storage.type(), component, world.entity(entity));
  };
  relink(replace());
  world.statistics.markStart(slot, &storage, start);
  traceChange(world, Kind::attached, entity, storage, start == Stats::Start::fresh ? "again" : "uncovered");
  const auto undo = [&] {
    if (!old) return;
    copyFields(storage.type(), storage.address(slot), old->fields.data());
    storage.expiries.erase(slot);
    if (old->expiry) world.clock.setExpiry(storage, slot, *old->expiry);
    setCovered(world, slot, storage, std::move(old->covered));
    relink(storage.address(slot));
    world.statistics.setBases(old->bases);
  };
  world.statistics.settle(std::cref(undo));
  if (start == Stats::Start::resumed && stillThere(world, entity, storage) != nullptr) fitPools(storage, slot);
  if (world.alive(entity)) touch(world, slot);
  // The later fields first, so that the hook of one that they depend on has the last word.
  for (auto one = hooked.rbegin(); one != hooked.rend() && stillThere(world, entity, storage) != nullptr; ++one)
    runChangeHook(world, entity, storage, *one->field, one->before, one->field->read(storage.address(slot)));
  scope.leave();
  return stillThere(world, entity, storage);
}

void detach(WorldData& world, Handle entity, Storage& storage) {
  markLost(world.dispatch, entity, storage);
  if (!isQuiet(world, entity, storage)) unlink(world, entity.slot, storage);
  takeOut(world, entity.slot, storage);
  storage.setHandlerBits(world.slotWords[entity.slot], entity.slot, false);
  world.disturb();
}

}  // namespace

RONDEL_NOINLINE void setPriorities(WorldData& world, std::uint32_t slot, const Storage& storage,
                                   std::span<const Priority> priorities) {
  world.priorities.set(slot, storage.name, priorities);
  world.slotWords[slot] |= Concern::both;
  world.dispatch.channels.setBits(slot);
}

void movePriorities(WorldData& world, std::uint32_t slot, const Storage& storage,
                    std::span<const Priority> priorities) {
  world.dispatch.subscriptions.change(slot, storage, false);
  setPriorities(world, slot, storage, priorities);
  world.dispatch.subscriptions.change(slot, storage, true);
}

void setCovered(WorldData& world, std::uint32_t slot, Storage& storage, std::optional<Instance> covered) {
  if (storage.covers(slot)) takeOut(world, slot, *storage.covered());
  if (!covered) return;
  Storage& under = storage.makeCovered();
  if (under.lingers(slot)) setAside(world, under, slot);
  under.moveIn(slot, covered->data());
  world.slotWords[slot] |= Concern::both;
}

void setAside(WorldData& world, Storage& storage, std::uint32_t slot) {
  if (world.journal != nullptr && world.journal->rescue(storage, slot)) return;
  world.dispatch.deferred.replaced.push_back(Access::moveOut(storage.typePtr(), storage.address(slot)));
  world.disturb();
}

void* attach(WorldView& view, Handle target, const StorageView& storageView, void* value, std::optional<double> seconds,
             std::span<const Priority> priorities) {
  WorldData& world = dataOf(view);
  Storage& storage = wholeStorage(storageView);
  if (seconds) Clock::checkDuration(storage, *seconds);
  if (world.ending || !world.entity(target).alive() || std::ranges::count(world.sealed, target) != 0) return nullptr;
  if (world.tracing)
    world.dispatch.tracers.tellOfCall({.kind = Kind::callsAttach, .entity = world.entity(target), .seconds = seconds});
  world.willReshape(target.slot);
  if (storage.has(target.slot)) return attachAgain(world, target, storage, value, seconds);

  world.use(storage);
  const auto place = [&] {
    storage.moveIn(target.slot, value);
    noteAttached(world, target.slot, storage, priorities);
    if (seconds) setDuration(world, storage, target.slot, seconds);
    world.disturb();
  };
  if (priorities.empty() && isQuiet(world, target, storage)) {
    place();
    world.tidyIfIdle();
    return stillThere(world, target, storage);
  }

  DeferScope scope(world, target);
  if ((storage.runsUserDestructors() || world.previews != 0) && storage.lingers(target.slot))
    setAside(world, storage, target.slot);
  place();
  world.statistics.addSubject(target.slot, storage, true);
  link(world, target.slot, storage);
  world.statistics.markStart(target.slot, &storage, Stats::Start::fresh);
  runLinkHooks(world, target);
  traceChange(world, Kind::attached, target, storage);
  const auto undo = [&] {
    detach(world, target, storage);
    runLinkHooks(world, target);
  };
  world.statistics.settle(std::cref(undo));
  runAttachHook(world, target, storage);
  if (stillThere(world, target, storage) != nullptr && !storage.type().isLocal)
    world.entity(target).dispatchEvent(events::componentAttached, ComponentChange{storage.name});
  scope.leave();
  return stillThere(world, target, storage);
}

void* attach(WorldView& world, Handle target, const TypeTag& type, void* value, std::optional<double> seconds) {
  if (!world.alive(target)) return nullptr;
  Storage& storage = wholeStorage(requireStorage(world, type));
  void* component = attach(world, target, storage, value, seconds);
  if (component != nullptr) world.writes->lend(storage, target.slot);
  return component;
}

bool remove(WorldView& world, Handle target, const StorageView& storage) {
  return Entity(world, target).alive() && storage.has(target.slot) &&
         removeComponent(dataOf(world), target, wholeStorage(storage));
}

RONDEL_NOINLINE void expireComponent(WorldData& world, Handle entity, Storage& storage) {
  if (!storage.covers(entity.slot)) return static_cast<void>(removeComponent(world, entity, storage, "expired"));
  world.willReshape(entity.slot);
  attachAgain(world, entity, storage, storage.covered()->copyAt(entity.slot).data(), {}, Stats::Start::resumed);
}

bool removeComponent(WorldData& world, Handle entity, Storage& storage, std::string_view reason) {
  if (!storage.has(entity.slot)) return false;
  if (isQuiet(world, entity, storage)) {
    detach(world, entity, storage);
    return true;
  }

  world.dispatch.tracers.tellOfCall(
      {.kind = Kind::callsRemove, .entity = world.entity(entity), .component = storage.name.view()});
  DeferScope scope(world, entity);
  world.willReshape(entity.slot);
  if (storage.type().onDetach != nullptr) requireRoom(world);
  const auto finish = [&] {
    // The hook may have done it already: removed the component, perhaps attached a new one, or destroyed the entity.
    if (stillThere(world, entity, storage) == nullptr || storage.hooked.has(entity.slot)) return false;
    detach(world, entity, storage);
    runLinkHooks(world, entity);
    traceChange(world, Kind::removed, entity, storage, reason);
    world.statistics.settle();
    return true;
  };
  try {
    runDetachHook(world, entity, storage);
  } catch (...) {
    finish();
    throw;
  }
  if (finish() && !world.ending && !storage.type().isLocal)
    world.entity(entity).dispatchEvent(events::componentRemoved, ComponentChange{storage.name});
  scope.leave();
  return true;
}

void runAttachHook(WorldData& world, Handle entity, Storage& storage) {
  const TypeInfo& type = storage.type();
  if (!storage.hasHooks() || stillThere(world, entity, storage) == nullptr || storage.hooked.has(entity.slot)) return;
  if (type.onAttach != nullptr) requireRoom(world);
  storage.hooked.add(entity.slot);
  if (type.onAttach == nullptr) return;
  type.onAttach(type, storage.address(entity.slot), world.entity(entity));
  if (world.watched->has(entity.slot) || world.keepsGrid) touch(world, entity.slot);
}

void runDetachHook(WorldData& world, Handle entity, Storage& storage) {
  const Hook hook = storage.type().onDetach;
  if (storage.hooked.remove(entity.slot) && hook != nullptr)
    hook(storage.type(), storage.address(entity.slot), world.entity(entity));
}

void runLinkHooks(WorldData& world, Handle entity) {
  if (!world.components.hasLinkHooks || (world.slotWords[entity.slot] & Concern::changes) == 0) return;
  world.components.forComponents(entity.slot, [&](const Storage& storage) {
    const Hook link = storage.type().onLink;
    if (link == nullptr) return;
    requireRoom(world);
    link(storage.type(), storage.address(entity.slot), world.entity(entity));
  });
}

}  // namespace rondel::detail
