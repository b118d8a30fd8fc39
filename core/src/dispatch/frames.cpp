// The stack of running dispatches, and what waits for the outermost one to end.

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {
namespace {

RONDEL_INLINE void resetCounts(Dispatcher& dispatcher) {
  if (dispatcher.isExhausted()) ++dispatcher.longRunaways;
  dispatcher.world.events = 0;
  dispatcher.queued = 0;
  dispatcher.counts = {};
  if (!dispatcher.world.holdsWork) dispatcher.world.work = 0;
}

/// `below` is the frame under the outermost dispatch, if any.
void endOutermost(Dispatcher& dispatcher, const Frame* below) {
  resetCounts(dispatcher);
  if (below == nullptr) dispatcher.losses.clear();
  dispatcher.world.pending = Pending::nothing;
}

RONDEL_INLINE void dispose(Dispatcher& dispatcher, Storage& storage, std::uint32_t slot) {
  if (dispatcher.world.previews != 0 && storage.lingers(slot)) dispatcher.world.journal->rescue(storage, slot);
  storage.dispose(slot);
}

/// A preview may use a slot again on which components linger for a dispatch outside it.
void clearForPreview(Dispatcher& dispatcher, std::uint32_t slot) {
  for (Storage* storage : dispatcher.world.store->onPage(pageOf(slot))) dispose(dispatcher, *storage, slot);
}

void addLoss(Dispatcher& dispatcher, Frame& frame, const StorageView* storage, const Link& link) {
  dispatcher.losses.push_back({storage, link, frame.lost});
  frame.lost = static_cast<std::uint32_t>(dispatcher.losses.size());
  frame.flags |= Frame::changed;
  dispatcher.world.pending = Pending::anything;
}

}  // namespace

void Dispatcher::dropRunaway() {
  if (!hasRunAway()) return;
  deferred.queue.clear();
  resetCounts(*this);
}

void reclaim(Dispatcher& dispatcher) {
  Deferred& deferred = dispatcher.deferred;
  // One at a time and by index: a destructor is the user's code, and may add to either list.
  for (std::size_t index = 0; index < deferred.lingering.size() || !deferred.replaced.empty();) {
    if (deferred.replaced.empty()) {
      const auto [storage, slot] = deferred.lingering[index++];
      dispose(dispatcher, *storage, slot);
    } else {
      const Instance old = std::move(deferred.replaced.back());
      deferred.replaced.pop_back();
    }
  }
  deferred.lingering.clear();
  for (const std::uint32_t slot : deferred.vacated) {
    if (dispatcher.world.previews != 0) clearForPreview(dispatcher, slot);
    dispatcher.slots.release(slot);
  }
  deferred.vacated.clear();
}

void DeferScope::flush() {
  FirstException exception;
  if ((frame_.flags & Frame::wrote) != 0) exception.attempt([&] { endStep(frame_); });
  if (!isOutermost(frame_)) return exception.rethrow();
  Dispatcher& dispatcher = *frame_.world->dispatcher;
  const Tracers::OwnWork work(dispatcher.tracers);
  do {
    if (!dispatcher.deferred.queue.empty()) runQueue(dispatcher, exception);
    reclaim(dispatcher);
    if (frame_.parent == nullptr && dispatcher.subscriptions.hasRemoved()) dispatcher.subscriptions.freeRemoved();
    // A destructor may have written through a pointer.
    if ((frame_.flags & Frame::wrote) != 0) exception.attempt([&] { endStep(frame_); });
  } while (!dispatcher.deferred.empty());
  endOutermost(dispatcher, frame_.parent);
  exception.rethrow();
}

RONDEL_FLATTEN void runDeferred(WorldView& world) {
  if (!idle(world)) return;
  Dispatcher& dispatcher = *world.dispatcher;
  if (!dispatcher.deferred.empty() || (world.top == nullptr && dispatcher.subscriptions.hasRemoved())) {
    DeferScope scope(world);
    scope.flush();
    scope.leave();
  } else {
    endOutermost(dispatcher, world.top);
  }
  if (world.top == nullptr && dispatcher.isUntidy()) tidy(world);
}

void finishFrame(Frame& frame) {
  WorldView& world = *frame.world;
  if ((frame.flags & Frame::wrote) != 0) {
    world.top = &frame;
    try {
      endStep(frame);
    } catch (...) {
      abandon(frame);
      throw;
    }
    world.top = frame.parent;
  }
  if (idle(world)) runDeferred(world);
}

void abandon(Frame& frame) noexcept {
  WorldView& world = *frame.world;
  // Any later error is dropped, as the one that is passing through came first.
  FirstException later;
  world.top = &frame;
  if (isOutermost(frame)) world.dispatcher->dropRunaway();
  if ((frame.flags & Frame::wrote) != 0) later.attempt([&] { endStep(frame); });
  world.top = frame.parent;
  world.pending = Pending::anything;
  later.attempt([&] { runDeferred(world); });
}

Frame* innermostDispatch(const WorldView& world, Handle entity) {
  Frame* frame = world.top;
  while (frame != nullptr && ((frame->flags & Frame::defers) != 0 || (entity && frame->subject != entity)))
    frame = frame->parent;
  return frame;
}

Symbol runningComponent(const Frame& frame) {
  const Frame* innermost = innermostDispatch(*frame.world);  // A preview hides those outside it.
  const Symbol component = (innermost != nullptr ? *innermost : frame).step->storage->name;
  return component.empty() ? "listener" : component;
}

Payload& extrasOf(Frame& frame) {
  if (frame.extras == nullptr) {
    std::deque<Payload>& places = frame.world->dispatcher->frameExtras;
    if (frame.level >= places.size()) places.resize(frame.level + 1);
    frame.extras = &places[frame.level];
    frame.extras->clear();
  }
  return *frame.extras;
}

void markLost(Dispatcher& dispatcher, Handle entity, const StorageView& storage) {
  for (Frame* frame = dispatcher.world.top; frame != nullptr; frame = frame->parent) {
    if (frame->subject == entity && (frame->flags & Frame::defers) == 0) addLoss(dispatcher, *frame, &storage, {});
  }
}

void markLost(Dispatcher& dispatcher, const Link& link) {
  for (Frame* frame = dispatcher.world.top; frame != nullptr; frame = frame->parent) {
    if ((frame->flags & Frame::defers) != 0 || frame->step->channel != link.step->channel) continue;
    // The running step needs no note, so a thousand effects that each end in their turn leave none.
    if (frame->step != link.step || frame->holder.slot != link.holder) addLoss(dispatcher, *frame, nullptr, link);
  }
}

bool wasLost(const Frame& frame, const Link& link) {
  const Step& step = *link.step;
  const bool isOwn = !step.hearsOthers && step.handler != nullptr && !step.handler->pass;
  const auto& losses = frame.world->dispatcher->losses;
  for (std::uint32_t next = frame.lost; next != 0; next = losses[next - 1].next) {
    const auto& [storage, lost, older] = losses[next - 1];
    if (isOwn ? storage == step.storage : lost.step == &step && lost.holder == link.holder && lost.host == link.host)
      return true;
  }
  return false;
}

}  // namespace rondel::detail
