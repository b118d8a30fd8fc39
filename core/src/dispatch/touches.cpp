// While touches are logged no change is quiet, so each has a frame, and the end of a frame logs its subject.

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {

TouchLog* watchTouches(WorldView& world) {
  Dispatcher& dispatcher = *world.dispatcher;
  if (!dispatcher.isUpdating) return nullptr;
  if (!world.logsTouches) {
    world.logsTouches = true;
    world.pending = Pending::yes;
    dispatcher.refreshConcerns();
  }
  for (const Frame* frame = world.top; frame != nullptr; frame = frame->parent) {
    logTouch(world, frame->subject);
    logTouch(world, frame->holder);
  }
  ++dispatcher.touches.uses;
  return &dispatcher.touches;
}

void logTouch(WorldView& world, Handle entity) {
  std::vector<std::uint32_t>& slots = world.dispatcher->touches.touched;
  if (!world.alive(entity) || (!slots.empty() && slots.back() == entity.slot)) return;
  slots.push_back(entity.slot);
  // By now, making the index anew costs less than reading the log.
  if (slots.size() > 2 * world.slotWords.size()) stopLoggingTouches(*world.dispatcher);
}

void stopLoggingTouches(Dispatcher& dispatcher) {
  if (!dispatcher.world.logsTouches) return;
  dispatcher.world.logsTouches = false;
  dispatcher.touches.touched.clear();
  dispatcher.touches.uses = 0;
  dispatcher.refreshConcerns();
}

}  // namespace rondel::detail
