// The stack of running dispatches: its limits, and what waits for the outermost one to end.

#include <rondel/core/detail/steps.hpp>

#include "state.hpp"

namespace rondel::detail {
namespace {

void runQueue(State& state) {
  while (!state.backlog.queue.empty()) {
    QueuedEvent event = state.backlog.queue.pop();
    if (event.payload.tag != nullptr) event.payload.data = event.box.data();
    dispatch(&state, event.target, event.keyword, event.payload, event.extras.empty() ? nullptr : &event.extras);
    if (!event.extras.empty()) state.backlog.queue.returnExtras(std::move(event.extras));
  }
}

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

bool isOutermost(const Frame& frame) { return frame.parent == nullptr || (frame.parent->flags & Frame::pass) != 0; }

/// `below` is the frame under the outermost dispatch, if any.
void forget(State& state, const Frame* below) {
  state.events = 0;
  state.backlog.queued = 0;
  if (below == nullptr) state.backlog.losses.clear();
  state.pending = Pending::no;
}

/// While it lives, the world entity's `update` stands aside, so that each turn of a pass is an outermost dispatch.
class PassScope {
 public:
  explicit PassScope(Frame& update) : state_(&stateOf(*update.world)), update_(&update) {
    if (!isOutermost(update)) return;
    reclaim(*state_);  // The pass may free slots at once, so nothing must linger in them.
    frame_ = {
        .world = state_, .parent = &update, .flags = Frame::hold | Frame::pass, .depth = -1, .level = update.level + 1};
    state_->top = &frame_;
    // Swapping a queue that is empty would only cost the warm one its place.
    if (!state_->backlog.queue.empty()) std::swap(queue_, state_->backlog.queue);
    events_ = std::exchange(state_->events, 0);
  }
  PassScope(const PassScope&) = delete;
  PassScope& operator=(const PassScope&) = delete;
  ~PassScope() {
    if (frame_.world == nullptr) return;
    state_->top = update_;
    if (!queue_.empty()) std::swap(queue_, state_->backlog.queue);
    state_->events = events_;
    state_->pending = Pending::yes;
  }

 private:
  State* state_;
  Frame* update_;
  Frame frame_;
  EventQueue queue_;
  std::int64_t events_ = 0;
};

}  // namespace

Hold::Hold(Runtime& world, Handle about) : frame_{.world = &world, .self = about, .flags = Frame::hold, .depth = -1} {
  push(world, frame_);
}

void Hold::leave() {
  left_ = true;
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

void enqueue(Runtime& world, Handle target, const Name& keyword, PayloadRef movable, Payload* extras) {
  State& state = stateOf(world);
  if (idle(state)) {
    dispatch(&state, target, keyword, movable, extras);
    return;
  }
  if (const Frame* frame = innermostDispatch(state)) {
    Backlog& backlog = state.backlog;
    backlog.queuers.at(backlog.queued++ % backlog.queuers.size()) = {frame->self, topicOf(*frame->step).info.keyword,
                                                                     frame->step->component};
  }
  countEvent(state);

  const Topic* topic = state.vocabulary.findTopic(keyword);
  QueuedEvent event{
      .target = target, .keyword = topic != nullptr ? topic->info.keyword : Symbol(keyword), .payload = movable};
  if (movable.tag != nullptr) {
    const TypePtr& type = movable.tag->type();
    if (topic != nullptr) checkPayload(keyword, topic->info.payload, type);
    event.box = PayloadBox(type);
    type->lifetime.assign(*type, event.box.data(), movable.data);
  }
  if (extras != nullptr && !extras->empty()) {
    event.extras = state.backlog.queue.borrowExtras();
    event.extras = *extras;
  }
  if (state.tracing())
    state.trace({.kind = TraceEntry::Kind::queued, .entity = state.entity(target), .keyword = keyword.view()});
  state.backlog.queue.push(std::move(event));
}

void runPass(Frame& frame, const Step* step, void (*pass)(Runtime& world, const Step& self, double dt)) {
  frame.step = step;
  {
    const PassScope scope(frame);
    pass(*frame.world, *step, static_cast<const Update*>(frame.payload)->dt);
  }
  if (frame.flags == 0 && step[1].run != nullptr) step[1].run(frame, step + 1);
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
