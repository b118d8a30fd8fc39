#include <algorithm>
#include <rondel/core/error.hpp>
#include <rondel/core/world.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

void runDetachHooks(WorldData& world, Handle entity, FirstException& exception) {
  world.sealed.push_back(entity);
  world.components.forComponents(entity.slot, [&](Storage& storage) {
    if (storage.hasHooks()) exception.attempt([&] { runDetachHook(world, entity, storage); });
  });
  world.sealed.pop_back();
}

RONDEL_NOINLINE void releaseLater(WorldData& world, Handle entity) {
  world.dispatch.deferred.vacated.push_back(entity.slot);
  world.pending = Pending::anything;
  for (Frame* frame = world.top; frame != nullptr; frame = frame->parent) {
    if (frame->subject == entity) frame->flags |= Frame::ended;
  }
}

RONDEL_INLINE void endSlot(WorldData& world, Handle entity) {
  world.slots.vacate(entity.slot);
  if (!idle(world)) return releaseLater(world, entity);
  world.slots.release(entity.slot);
}

// This and `destroyCarefully` are out of line, so that the commonest destroy sets up nothing for them.
RONDEL_NOINLINE void dropSlotExtras(WorldData& world, std::uint32_t page, Mask places) {
  for (Storage* storage : world.components.onPage(page))
    forSlots(page, places & (storage->expiries.used.page(page) | storage->nonEmpty.page(page)),
             [&](std::uint32_t slot) { storage->forget(slot); });
}

/// Takes all their components from some entities of a page. Those that are left must be plain bytes.
RONDEL_INLINE void dropComponents(WorldData& world, std::uint32_t page, Mask places) {
  for (Storage* storage : world.components.onPage(page)) storage->pages[page].present &= ~places;
  if (world.components.hasSlotExtras) dropSlotExtras(world, page, places);
}

RONDEL_INLINE bool endsQuietly(const WorldData& world, Handle entity) {
  return !world.hasUnseenWrites && world.alive(entity) && entity.slot != 0 &&
         world.isQuiet(Concern::lifetime, world.slotWords[entity.slot]) &&
         (world.top == nullptr || !world.dispatch.hasQueuedLastWords());
}

template <class Entities>
void destroyEach(WorldData& world, Entities entities) {
  for (auto next = entities.begin(); next != entities.end();) {
    const std::uint32_t page = pageOf(Handle(*next).slot);
    Mask places = 0;
    for (; next != entities.end() && pageOf(Handle(*next).slot) == page && endsQuietly(world, *next); ++next) {
      places |= bitOf(Handle(*next).slot);
      endSlot(world, *next);
    }
    if (places != 0) dropComponents(world, page, places);
    if (places == 0) destroy(world, *next++);
  }
}

RONDEL_NOINLINE void destroyCarefully(WorldData& world, Handle entity) {
  if (!world.entity(entity).alive()) return;
  if (entity.slot == 0) throw Error("cannot destroy the world entity: it lasts as long as its world");
  if (isDying(world, entity)) return;
  if (world.tracing)
    world.dispatch.tracers.tellOfCall({.kind = TraceEntry::Kind::callsDestroy, .entity = world.entity(entity)});
  DeferScope scope(world, entity);
  if (world.top->level > deepestLevel(world)) {
    bool runsHooks = world.observers && world.observers->hearsDestroys();
    world.components.forComponents(
        entity.slot, [&](const Storage& storage) { runsHooks = runsHooks || storage.type().onDetach != nullptr; });
    if (runsHooks) requireRoom(world);
  }
  dismantle(world, entity, !world.ending);
  scope.leave();
}

/// All of `dismantle` but the stats.
void takeApart(WorldData& world, Handle entity, bool announce, FirstException& exception) {
  world.willReshape(entity.slot);
  world.dying.push_back(entity);
  world.slotWords[entity.slot] |= Concern::both;
  const auto sayLastWords = [&]() RONDEL_INLINE_LAMBDA {
    if (announce && world.dispatch.hasQueuedLastWords()) runLastWords(world.dispatch, entity, exception);
  };
  sayLastWords();
  if (announce) exception.attempt([&] { world.entity(entity).dispatchEvent(events::destroyed); });
  world.childless.push_back(entity);
  while (const Handle child = world.families.handleOf(world.families.of(entity.slot).firstChild)) {
    // One whose own destroy has led to this will end by itself.
    if (isDying(world, child)) {
      moveChild(world, child.slot, Family::none);
    } else {
      exception.attempt([&] { dismantle(world, child, announce); });
    }
  }
  sayLastWords();
  if (world.observers && !world.ending) exception.attempt([&] { world.observers->destroyed(world.entity(entity)); });
  if (world.components.hasDetachHooks) runDetachHooks(world, entity, exception);
  if (world.tracing)
    exception.attempt(
        [&] { world.dispatch.tracers.tell({.kind = TraceEntry::Kind::destroyed, .entity = world.entity(entity)}); });
  world.dying.pop_back();
  world.childless.pop_back();
  moveChild(world, entity.slot, Family::none);
  emptySlot(world, entity.slot);
  endSlot(world, entity);
  if (world.dispatch.subscriptions.hasListeners(entity.slot)) world.dispatch.subscriptions.removeListeners(entity.slot);
}

}  // namespace

void emptySlot(WorldData& world, std::uint32_t slot) {
  world.components.forComponents(slot, [&](Storage& storage) {
    unlink(world, slot, storage);
    takeOut(world, slot, storage);
    if (storage.hasHooks()) storage.hooked.remove(slot);
  });
  world.families.forget(slot);
  if (world.statistics.follows(slot)) world.statistics.forget(slot);
  world.clock.lifetimes.erase(slot);
}

RONDEL_NOINLINE RONDEL_FLATTEN void dismantle(WorldData& world, Handle entity, bool announce) {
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
  if (!endsQuietly(dataOf(world), entity)) return destroyCarefully(dataOf(world), entity);
  endSlot(dataOf(world), entity);
  dropComponents(dataOf(world), pageOf(entity.slot), bitOf(entity.slot));
}

void endWorld(WorldData& world) noexcept {
  world.ending = true;
  world.dispatch.tracers.clear();
  world.dispatch.addConcerns(Concern::both);
  world.dispatch.refreshConcerns();

  // A destructor cannot report what a hook throws. What hooks queue is dropped.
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
  std::ranges::fill(world.slotWords, 0);
  world.slotWords[0] = 2;  // Or the null handle would name it.
  world.dispatch.subscriptions.freeAll();
  for (Storage& storage : world.components.storages()) storage.clear();
  world.observers.reset();
  world.dispatch.deferred.queue.clear();
}

}  // namespace rondel::detail

void rondel::World::destroyMany(std::span<const Entity> entities) {
  requireOwn(entities);
  detail::destroyEach(detail::dataOf(*this), entities);
}

void rondel::World::destroyMany(std::span<const Handle> entities) {
  detail::destroyEach(detail::dataOf(*this), entities);
}
