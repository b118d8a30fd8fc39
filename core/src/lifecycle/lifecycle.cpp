// Spawning and destroying entities.

#include "lifecycle/lifecycle.hpp"

#include <algorithm>
#include <exception>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

/// Lets work that must be finished go on past an exception, and keeps the first for afterwards.
class FirstException {
 public:
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (...) {
      if (!first_) first_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (first_) std::rethrow_exception(first_);
  }

 private:
  std::exception_ptr first_;
};

void runDetachHooks(State& state, Handle entity, FirstException& exception) {
  state.sealed.push_back(entity);
  for (const Member& member : state.shapeOf(entity.slot).members) {
    exception.attempt([&] { runDetachHook(state, entity, *member.storage); });
  }
  state.sealed.pop_back();
}

void erase(State& state, Handle entity) {
  const bool listened = (state.slots[entity.slot].shape & Slot::listened) != 0;
  for (const Member& member : state.shapeOf(entity.slot).members) takeOut(state, entity.slot, *member.storage);
  state.store.vacate(entity.slot);
  if (idle(state)) {
    state.store.release(entity.slot);
    return;
  }
  state.backlog.vacated.push_back(entity.slot);
  state.pending = Pending::yes;
  for (Frame* frame = state.top; frame != nullptr; frame = frame->parent) {
    if (frame->self == entity) frame->flags |= Frame::ended;
  }
  if (listened) state.listeners.removeAll(entity.slot);
}

bool isDying(const State& state, Handle entity) { return std::ranges::find(state.dying, entity) != state.dying.end(); }

/// Ends an entity, whatever its handlers and hooks throw. Needs a hold.
void dismantle(State& state, Handle entity, bool announce) {
  FirstException exception;
  state.dying.push_back(entity);
  if (announce) {
    exception.attempt([&] { state.entity(entity).dispatchEvent(events::destroyed); });
  }
  if (state.observers && !state.ending) exception.attempt([&] { state.observers->destroyed(state.entity(entity)); });
  runDetachHooks(state, entity, exception);
  if (state.tracing())
    exception.attempt([&] { state.trace({.kind = TraceEntry::Kind::destroyed, .entity = state.entity(entity)}); });
  state.dying.pop_back();
  erase(state, entity);
  exception.rethrow();
}

void announceSpawn(State& state, Handle entity) {
  // One with only a detach hook is owed that, whatever its siblings' attach hooks do.
  for (const Member& member : state.shapeOf(entity.slot).members) {
    if (member.storage->type().onAttach == nullptr) runAttachHook(state, entity, *member.storage);
  }
  try {
    runLinkHooks(state, entity);
    if (state.tracing()) state.trace({.kind = TraceEntry::Kind::spawned, .entity = state.entity(entity)});
    for (const Member& member : state.shapeOf(entity.slot).members) runAttachHook(state, entity, *member.storage);
    if (state.observers && state.alive(entity)) state.observers->spawned(state.entity(entity));
    state.entity(entity).dispatchEvent(events::spawned);
  } catch (...) {
    // The caller will get no handle, so nobody could destroy it.
    if (state.alive(entity)) dismantle(state, entity, false);
    throw;
  }
}

std::uint32_t shapeWith(State& state, const SpawnPlan& plan, std::span<const Movable> given) {
  std::uint32_t shape = plan.shape;
  for (const Movable& component : given) {
    Storage& storage = storageOf(*component.pool);
    if (std::ranges::count(given, component.pool, &Movable::pool) > 1) {
      throw Error(
          formatted("cannot spawn with {} twice: an entity has one component of a type", storage.type().name.view()));
    }
    if (std::ranges::count(plan.copies, &storage, &SpawnPlan::Copy::storage) == 0)
      shape = state.shapes.toggle(shape, storage);
  }
  return shape;
}

/// Gives a free slot all its components, or none.
void fill(State& state, std::uint32_t slot, std::uint32_t shape, const SpawnPlan& plan,
          std::span<const Movable> given) {
  try {
    for (const Movable& component : given) storageOf(*component.pool).moveIn(slot, component.value);
    for (const SpawnPlan::Copy& copy : plan.copies) {
      if (given.empty() || !copy.storage->has(slot)) copy.storage->copyIn(slot, copy.value);
    }
  } catch (...) {
    for (const Member& member : state.shapes[shape].members) {
      if (!member.storage->has(slot)) continue;
      member.storage->remove(slot);
      member.storage->dispose(slot);
    }
    throw;
  }
}

void noteBirth(State& state, std::uint32_t slot) {
  Nursery& nursery = state.nursery;
  if (pageOf(slot) >= nursery.newest.size()) nursery.newest.resize(pageOf(slot) + 1);
  nursery.births.push_back({slot, nursery.newest[pageOf(slot)]});
  nursery.newest[pageOf(slot)] = ++state.births;
}

bool isFull(const State& state) {
  return state.options.capacity && state.store.liveCount() > static_cast<std::size_t>(*state.options.capacity);
}

[[noreturn]] void throwFull(const State& state, const Prefab* prefab) {
  const std::string what = prefab != nullptr && !prefab->name().empty() ? quote(prefab->name()) : "an entity";
  throw CapacityError(
      formatted("cannot spawn {}: the world is at its capacity of {} entities", what, state.store.liveCount() - 1));
}

// Out of line, so that a quiet destroy sets up nothing for it.
[[gnu::noinline]] void destroyCarefully(State& state, Handle entity) {
  if (entity.slot == 0) throw Error("cannot destroy the world entity: it lasts as long as its world");
  if (isDying(state, entity)) return;
  if (isQuiet(state, state.slots[entity.slot].shape) && !state.observers) return erase(state, entity);
  state.traceCall({.kind = TraceEntry::Kind::callsDestroy, .entity = state.entity(entity)});
  Hold hold(state, entity);
  dismantle(state, entity, !state.ending);
  hold.leave();
}

}  // namespace

void introduce(Runtime& world, const Prefab& prefab) { stateOf(world).plans.of(stateOf(world), &prefab); }

Handle spawn(Runtime& world, const Prefab* prefab, std::span<const Movable> given) {
  State& state = stateOf(world);
  if (state.ending) return {};
  if (isFull(state)) throwFull(state, prefab);
  const SpawnPlan& plan = state.plans.of(state, prefab);
  const std::uint32_t shape = shapeWith(state, plan, given);

  const auto place = [&] {
    const std::uint32_t slot = state.store.next(plan.kind);
    fill(state, slot, shape, plan, given);
    state.store.take(slot, shape);
    if (state.nursery.walks != 0) noteBirth(state, slot);
    if (!plan.conversions.empty() && !state.postponed.empty())
      state.spawnedEarly.emplace_back(state.handleAt(slot), plan.prefab);
    state.disturb();
    return state.handleAt(slot);
  };
  if (isQuiet(state, shape) && !state.observers) {
    const Handle entity = place();
    if (!plan.copies.empty()) plan.reservedPage = pageOf(entity.slot);
    return entity;
  }

  state.traceCall({.kind = TraceEntry::Kind::callsSpawn});
  Hold hold(state, state.handleAt(state.store.next(plan.kind)));
  const Handle entity = place();
  announceSpawn(state, entity);
  hold.leave();
  return entity;
}

Handle spawn(Runtime& world, const Prefab& prefab) {
  State& state = stateOf(world);
  const SpawnPlan* plan = state.plans.find(prefab);
  const bool quiet = plan != nullptr && state.top == nullptr && !state.tracing() && !state.observers && !isFull(state);
  const std::uint32_t slot = quiet ? state.store.takeWithin(plan->kind, plan->reservedPage, plan->shape) : 0;
  if (slot == 0) return spawn(world, &prefab, {});
  const Handle entity = state.handleAt(slot);
  plan->copies.front().run(plan->copies.data(), plan->reservedPage, placeOf(slot), bitOf(slot));
  return entity;
}

void destroy(Runtime& world, Handle entity) {
  if (!world.alive(entity)) return;
  State& state = stateOf(world);
  const std::uint32_t shape = state.slots[entity.slot].shape;
  const bool isPlain = state.top == nullptr && entity.slot != 0 && !state.observers && shape < state.plainShapes;
  const std::span<const Member> members = isPlain ? state.shapes.quietMembers(shape) : std::span<const Member>();
  if (members.empty()) return destroyCarefully(state, entity);
  for (const Member& member : members) member.storage->pages[pageOf(entity.slot)].present &= ~bitOf(entity.slot);
  if (state.clock.hasTimers()) {
    for (const Member& member : members) member.storage->timers.clear(entity.slot);
  }
  state.store.vacate(entity.slot);
  state.store.release(entity.slot);
}

void endWorld(State& state) noexcept {
  state.ending = true;
  state.tracers.clear();
  state.plainShapes = Slot::listened;
  for (Storage& storage : state.vocabulary.storages()) storage.forgetQuietChanges();

  // A destructor cannot report what a hook throws. The hold is never left, so what hooks queue is dropped.
  const Hold hold(state);
  FirstException ignored;
  for (Storage& storage : state.vocabulary.storages()) {
    for (std::uint32_t page = 0; page < storage.hooked.pageCount(); ++page) {
      forSlots(page, storage.hooked.page(page), [&](std::uint32_t slot) {
        if (storage.hooked.has(slot)) runDetachHooks(state, state.handleAt(slot), ignored);
      });
    }
  }
  // Destructors of listeners and components may still hold entities: let them find that all are gone.
  for (Slot& slot : state.slots) slot = {.generation = 0};
  state.slots[0].generation = 2;  // Or the null handle would name it.
  for (const std::uint32_t slot : state.listeners.slots()) state.listeners.removeAll(slot);
  for (Storage& storage : state.vocabulary.storages()) storage.clear();
  state.observers.reset();
}

}  // namespace rondel::detail
