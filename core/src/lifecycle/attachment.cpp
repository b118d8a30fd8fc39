// Attaching and removing components, and their hooks.

#include <algorithm>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

void traceChange(State& state, TraceEntry::Kind kind, Handle entity, const Storage& storage,
                 std::string_view text = {}) {
  if (state.tracing())
    state.trace({.kind = kind, .entity = state.entity(entity), .component = storage.type().name.view(), .text = text});
}

void setDuration(State& state, Storage& storage, std::uint32_t slot, std::optional<double> seconds) {
  if (seconds) {
    state.clock.setExpiry(storage, slot, state.clock.now() + *seconds);
  } else {
    storage.timers.clear(slot);
  }
}

/// Keeps the component's handlers out of the dispatches that are running on its entity, even if it comes back.
void markLost(State& state, Handle entity, const Storage& storage) {
  for (Frame* frame = state.top; frame != nullptr; frame = frame->parent) {
    if (frame->self != entity || (frame->flags & Frame::hold) != 0) continue;
    state.backlog.losses.push_back({&storage, frame->lost});
    frame->lost = static_cast<std::uint32_t>(state.backlog.losses.size());
    frame->flags |= Frame::changed;
  }
}

void detach(State& state, Handle entity, Storage& storage) {
  const std::uint32_t shape = state.shapes.toggle(state.slots[entity.slot].shape, storage);
  markLost(state, entity, storage);
  takeOut(state, entity.slot, storage);
  state.slots[entity.slot].shape = shape;
  state.disturb();
}

void* stillThere(const State& state, Handle entity, const Storage& storage) {
  return state.alive(entity) && storage.has(entity.slot) ? storage.address(entity.slot) : nullptr;
}

void* attachAgain(State& state, Handle entity, Storage& storage, void* value, std::optional<double> seconds) {
  Hold hold(state, entity);
  if (storage.runsUserDestructors() && !storage.hasHooks()) setAside(state, storage, entity.slot);
  storage.replace(entity.slot, value);
  setDuration(state, storage, entity.slot, seconds);
  if (const Hook link = storage.type().onLink) link(storage.type(), storage.address(entity.slot), state.entity(entity));
  traceChange(state, TraceEntry::Kind::attached, entity, storage, "again");
  hold.leave();
  return stillThere(state, entity, storage);
}

}  // namespace

void* attach(Runtime& world, Handle target, const Pool& pool, void* value, std::optional<double> seconds,
             std::span<const Priority> priorities) {
  State& state = stateOf(world);
  Storage& storage = storageOf(pool);
  if (seconds) Clock::checkDuration(storage, *seconds);
  if (state.ending || (!state.sealed.empty() && std::ranges::count(state.sealed, target) != 0)) return nullptr;
  if (state.tracing())
    state.traceCall({.kind = TraceEntry::Kind::callsAttach, .entity = state.entity(target), .seconds = seconds});
  if (storage.has(target.slot)) return attachAgain(state, target, storage, value, seconds);

  std::uint32_t shape = state.shapes.toggle(state.slots[target.slot].shape, storage);
  if (!priorities.empty()) {
    std::vector<Member> members = state.shapes[shape].members;
    std::ranges::find(members, &storage, &Member::storage)->priorities.assign(priorities.begin(), priorities.end());
    shape = state.shapes.find(std::move(members), target.slot == 0) | (shape & Slot::listened);
  }
  const auto place = [&] {
    storage.moveIn(target.slot, value);
    state.slots[target.slot].shape = shape;
    if (seconds) setDuration(state, storage, target.slot, seconds);
    state.disturb();
  };
  if (isQuiet(state, shape)) {
    if (priorities.empty()) storage.noteQuietChange(state.slots[target.slot].shape, shape);
    place();
    return storage.address(target.slot);
  }

  Hold hold(state, target);
  if (storage.runsUserDestructors() && storage.lingers(target.slot)) setAside(state, storage, target.slot);
  place();
  runLinkHooks(state, target);
  traceChange(state, TraceEntry::Kind::attached, target, storage);
  runAttachHook(state, target, storage);
  if (stillThere(state, target, storage) != nullptr) {
    state.entity(target).dispatchEvent(events::componentAttached, ComponentChange{storage.type().name});
  }
  hold.leave();
  return stillThere(state, target, storage);
}

void* attach(Runtime& world, Handle target, const TypeTag& type, void* value, std::optional<double> seconds) {
  return world.alive(target) ? attach(world, target, requirePool(world, type), value, seconds) : nullptr;
}

bool remove(Runtime& world, Handle target, const Pool& pool) {
  return pool.has(target.slot) && removeComponent(stateOf(world), target, storageOf(pool));
}

bool removeComponent(State& state, Handle entity, Storage& storage, std::string_view reason) {
  if (!storage.has(entity.slot)) return false;
  if (const std::uint32_t before = state.slots[entity.slot].shape; isQuiet(state, before)) {
    detach(state, entity, storage);
    storage.noteQuietChange(before, state.slots[entity.slot].shape);
    return true;
  }

  state.traceCall(
      {.kind = TraceEntry::Kind::callsRemove, .entity = state.entity(entity), .component = storage.type().name.view()});
  Hold hold(state, entity);
  const auto finish = [&] {
    // The hook may have done it already: removed the component, perhaps attached a new one, or destroyed the entity.
    if (stillThere(state, entity, storage) == nullptr || storage.hooked.has(entity.slot)) return false;
    detach(state, entity, storage);
    runLinkHooks(state, entity);
    traceChange(state, TraceEntry::Kind::removed, entity, storage, reason);
    return true;
  };
  try {
    runDetachHook(state, entity, storage);
  } catch (...) {
    finish();
    throw;
  }
  if (finish() && !state.ending)
    state.entity(entity).dispatchEvent(events::componentRemoved, ComponentChange{storage.type().name});
  hold.leave();
  return true;
}

void runAttachHook(State& state, Handle entity, Storage& storage) {
  const TypeInfo& type = storage.type();
  if (!storage.hasHooks() || stillThere(state, entity, storage) == nullptr || storage.hooked.has(entity.slot)) return;
  storage.hooked.add(entity.slot);
  if (type.onAttach != nullptr) type.onAttach(storage.type(), storage.address(entity.slot), state.entity(entity));
}

void runDetachHook(State& state, Handle entity, Storage& storage) {
  const Hook hook = storage.type().onDetach;
  if (storage.hooked.remove(entity.slot) && hook != nullptr)
    hook(storage.type(), storage.address(entity.slot), state.entity(entity));
}

void runLinkHooks(State& state, Handle entity) {
  for (const Member& member : state.shapeOf(entity.slot).members) {
    const Hook link = member.storage->type().onLink;
    if (link != nullptr && member.storage->has(entity.slot))
      link(member.storage->type(), member.storage->address(entity.slot), state.entity(entity));
  }
}

}  // namespace rondel::detail
