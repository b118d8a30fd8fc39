// The stack of running dispatches: its limits, and what waits for the outermost one to end.

#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

/// `below` is the frame under the outermost dispatch, if any.
void forget(State& state, const Frame* below) {
  state.events = 0;
  state.backlog.queued = 0;
  if (below == nullptr) state.backlog.losses.clear();
  state.pending = Pending::no;
  if (state.top == nullptr && !state.postponed.empty()) state.adoptPostponed();
}

}  // namespace

void reclaim(State& state) {
  Backlog& backlog = state.backlog;
  // One at a time and by index: a destructor is the user's code, and may add to either list.
  for (std::size_t index = 0; index < backlog.lingering.size() || !backlog.replaced.empty();) {
    if (backlog.replaced.empty()) {
      const auto [storage, slot] = backlog.lingering[index++];
      storage->dispose(slot);
    } else {
      const Instance old = std::move(backlog.replaced.back());
      backlog.replaced.pop_back();
    }
  }
  backlog.lingering.clear();
  for (const std::uint32_t slot : backlog.vacated) state.store.release(slot);
  backlog.vacated.clear();
}

Hold::Hold(Runtime& world, Handle about) : frame_{.world = &world, .self = about, .flags = Frame::hold, .depth = -1} {
  push(world, frame_);
}

void Hold::leave() {
  left_ = true;
  if (frame_.parent == nullptr && !stateOf(*frame_.world).postponed.empty()) frame_.world->pending = Pending::yes;
  pop(*frame_.world, frame_);
}

void Hold::flush() const {
  if (!isOutermost(frame_)) return;
  State& state = stateOf(*frame_.world);
  const OwnWork work(state);
  do {
    runQueue(state);
    reclaim(state);
  } while (!state.backlog.queue.empty());
  forget(state, frame_.parent);
}

void settle(Runtime& world) {
  if (!idle(world)) return;
  State& state = stateOf(world);
  if (!state.backlog.waits()) return forget(state, world.top);
  Hold hold(world);
  hold.flush();
  hold.leave();
}

void abandon(Frame& frame) noexcept {
  State& state = stateOf(*frame.world);
  if (isOutermost(frame)) {
    reclaim(state);
    state.backlog.queue.clear();
    forget(state, frame.parent);
  }
  state.top = frame.parent;
}

Frame* innermostDispatch(const Runtime& world, Handle entity) {
  Frame* frame = world.top;
  while (frame != nullptr && ((frame->flags & Frame::hold) != 0 || (entity && frame->self != entity)))
    frame = frame->parent;
  return frame;
}

Symbol runningComponent(const Runtime& world) {
  const Symbol component = innermostDispatch(world)->step->component;
  return component.empty() ? "listener" : component;
}

Payload& extrasOf(Frame& frame) {
  if (frame.extras == nullptr) {
    std::deque<Payload>& spare = stateOf(*frame.world).backlog.spareExtras;
    if (frame.level >= spare.size()) spare.resize(frame.level + 1);
    frame.extras = &spare[frame.level];
    frame.extras->clear();
  }
  return *frame.extras;
}

}  // namespace rondel::detail
