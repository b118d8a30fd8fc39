#include <algorithm>
#include <exception>
#include <rondel/core/error.hpp>

#include "lifecycle/lifecycle.hpp"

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

void runDetachHooks(WorldData& world, Handle entity, FirstException& exception) {
  world.sealed.push_back(entity);
  world.components.forComponents(
      entity.slot, [&](Storage& storage) { exception.attempt([&] { runDetachHook(world, entity, storage); }); });
  world.sealed.pop_back();
}

RONDEL_NOINLINE void releaseLater(WorldData& world, Handle entity) {
  world.dispatch.deferred.vacated.push_back(entity.slot);
  world.pending = Pending::yes;
  for (Frame* frame = world.top; frame != nullptr; frame = frame->parent) {
    if (frame->subject == entity) frame->flags |= Frame::ended;
  }
}

/// Ends an entity whose components, if any are left, are plain bytes with no duration.
RONDEL_INLINE void erase(WorldData& world, Handle entity) {
  const std::size_t page = pageOf(entity.slot);
  const Mask others = ~bitOf(entity.slot);
  for (Storage* storage : world.components.onPage(pageOf(entity.slot))) storage->pages[page].present &= others;
  world.slots.vacate(entity.slot);
  idle(world) ? world.slots.release(entity.slot) : releaseLater(world, entity);
}

// These two are out of line, so that the commonest destroy sets up nothing for them.

RONDEL_NOINLINE void eraseWithDurations(WorldData& world, Handle entity) {
  for (Storage* storage : world.components.onPage(pageOf(entity.slot))) storage->expiries.used.remove(entity.slot);
  erase(world, entity);
}

RONDEL_NOINLINE void destroyCarefully(WorldData& world, Handle entity) {
  if (entity.slot == 0) throw Error("cannot destroy the world entity: it lasts as long as its world");
  if (isDying(world, entity)) return;
  world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsDestroy, .entity = world.entity(entity)});
  DeferScope scope(world, entity);
  bool runsHooks = world.observers && world.observers->hearsDestroys();
  world.components.forComponents(
      entity.slot, [&](const Storage& storage) { runsHooks = runsHooks || storage.type().onDetach != nullptr; });
  if (runsHooks) requireRoom(world);
  dismantle(world, entity, !world.ending);
  scope.leave();
}

/// All of `dismantle` but the stats.
void takeApart(WorldData& world, Handle entity, bool announce, FirstException& exception) {
  world.willReshape(entity.slot);
  world.dying.push_back(entity);
  world.slotWords[entity.slot] |= Concern::both;
  if (announce) exception.attempt([&] { world.entity(entity).dispatchEvent(events::destroyed); });
  world.childless.push_back(entity);
  while (const Handle child = firstChild(world, entity)) {
    // One whose own destroy has led to this will end by itself.
    if (isDying(world, child)) {
      moveChild(world, child.slot, Family::none);
    } else {
      exception.attempt([&] { dismantle(world, child, announce); });
    }
  }
  if (world.observers && !world.ending) exception.attempt([&] { world.observers->destroyed(world.entity(entity)); });
  runDetachHooks(world, entity, exception);
  if (world.tracing)
    exception.attempt(
        [&] { world.dispatch.tracers.tell({.kind = TraceEntry::Kind::destroyed, .entity = world.entity(entity)}); });
  world.dying.pop_back();
  world.childless.pop_back();
  moveChild(world, entity.slot, Family::none);
  world.components.forComponents(entity.slot, [&](Storage& storage) {
    unlink(world, entity.slot, storage);
    takeOut(world, entity.slot, storage);
  });
  world.families.forget(entity.slot);
  world.statistics.forget(entity.slot);
  world.clock.lifetimes.erase(entity.slot);
  erase(world, entity);
  world.dispatch.guests.removeListeners(entity.slot);
}

}  // namespace

void dismantle(WorldData& world, Handle entity, bool announce) {
  FirstException exception;
  takeApart(world, entity, announce, exception);
  exception.attempt([&] { world.statistics.settle(); });
  exception.rethrow();
}

bool isDying(WorldView& world, Handle entity) { return std::ranges::count(dataOf(world).dying, entity) != 0; }

void destroyAndReplace(WorldView& world, Handle entity, const std::function<void()>& replace) {
  FirstException exception;
  takeApart(dataOf(world), entity, true, exception);
  exception.attempt([&] {
    exception.rethrow();
    replace();
  });
  exception.attempt([&] { dataOf(world).statistics.settle(); });
  exception.rethrow();
}

void destroy(WorldView& world, Handle entity) {
  if (!world.alive(entity)) return;
  const bool quiet = entity.slot != 0 && world.isQuiet(Concern::lifetime, world.slotWords[entity.slot]);
  if (!quiet) return destroyCarefully(dataOf(world), entity);
  dataOf(world).clock.hasTimers() ? eraseWithDurations(dataOf(world), entity) : erase(dataOf(world), entity);
}

void endWorld(WorldData& world) noexcept {
  world.ending = true;
  world.dispatch.tracers.clear();
  world.dispatch.otherConcerns = Concern::both;
  world.dispatch.refreshConcerns();

  // A destructor cannot report what a hook throws. The scope is never left, so what hooks queue is dropped.
  const DeferScope scope(world);
  FirstException ignored;
  for (Storage& storage : world.components.storages()) {
    for (std::uint32_t page = 0; page < storage.hooked.pageCount(); ++page) {
      forSlots(page, storage.hooked.page(page), [&](std::uint32_t slot) {
        if (storage.hooked.has(slot)) runDetachHooks(world, world.handleAt(slot), ignored);
      });
    }
  }
  // Destructors of listeners and components may still hold entities: let them find that all are gone.
  world.dispatch.hearing.clear();
  std::ranges::fill(world.slotWords, 0);
  world.slotWords[0] = 2;  // Or the null handle would name it.
  world.dispatch.guests.removeListeners(0);
  for (const std::uint32_t slot : world.dispatch.guests.hosts()) world.dispatch.guests.removeListeners(slot);
  world.dispatch.guests.freeRemoved();
  for (Storage& storage : world.components.storages()) storage.clear();
  world.observers.reset();
}

}  // namespace rondel::detail
