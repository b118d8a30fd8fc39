#pragma once

#include <rondel/core/detail/runtime.hpp>
#include <rondel/core/outcome.hpp>

namespace rondel::detail {

/// A payload struct of any type, or none.
struct PayloadRef {
  void* data = nullptr;
  const void* tag = &typeTag<void>;
  TypeGetter type = nullptr;
};

template <class P>
PayloadRef refTo(P& payload) {
  return {&payload, &typeTag<P>, &typeOf<P>};
}

/// Counts a frame that starts above another, and throws `RunawayError` past the limits.
void enterNested(Frame& frame);
/// Runs what is left of a chain after a step returned early.
void resume(Frame& frame);
/// If no dispatch is running any more, runs the queued events and frees what was removed.
void settle(Runtime& world);
/// Leaves a frame that an exception passes through.
void abandon(Frame& frame) noexcept;
/// The component whose handler is running innermost.
Symbol runningComponent(const Runtime& world);

/// The general way, which handles listeners, tracing and payloads by name. With no struct, `extras` also fills the
/// fields.
Outcome dispatchCarefully(Runtime& world, Handle target, Name keyword, PayloadRef payload, Payload* extras);
/// Gives `extras` the declared default of each extra value that it lacks.
void addDefaults(Runtime* world, Name keyword, Payload& extras);
/// Dispatches values by name, and leaves in `data` every field and declared extra value, whoever listens.
Outcome dispatchData(Runtime* world, Handle target, Name keyword, Payload& data);
void enqueue(Runtime& world, Handle target, Name keyword, PayloadRef movable, Payload* extras);

/// Keeps a frame on the world's stack while it lives.
class FrameGuard {
 public:
  explicit FrameGuard(Frame& frame) : frame_(&frame), world_(frame.world) {
    frame.parent = world_->top;
    if (frame.parent != nullptr) enterNested(frame);
    world_->top = &frame;
  }
  FrameGuard(const FrameGuard&) = delete;
  FrameGuard& operator=(const FrameGuard&) = delete;
  ~FrameGuard() {
    if (frame_ != nullptr) abandon(*frame_);
  }

  /// The normal way out. It runs queued events, so it may throw, which a destructor may not.
  void leave() {
    world_->top = frame_->parent;
    frame_ = nullptr;
    if (world_->pending != Pending::no) settle(*world_);
  }

 private:
  Frame* frame_;
  Runtime* world_;
};

[[gnu::always_inline]] inline Outcome runChain(Runtime& world, Handle target, const Step* first, void* payload,
                                               Payload* extras) {
  Frame frame{.world = &world, .self = target, .payload = payload, .step = first, .extras = extras};
  FrameGuard guard(frame);
  first->run(frame, first);
  if (frame.flags != 0) resume(frame);
  guard.leave();
  return Outcome(frame.stoppedBy);
}

[[gnu::always_inline]] inline Outcome dispatch(Runtime* world, Handle target, const Name& keyword, PayloadRef payload,
                                               Payload* extras) {
  if (world == nullptr) return {};
  const Channel* channel = world->channels.find(keyword.hash());
  const Slot* slot = world->slotOf(target);
  if (slot == nullptr) return {};
  if (slot->shape < world->plainShapes) [[likely]] {
    const Step* first = channel != nullptr ? channel->chain(slot->shape) : nullptr;
    if (first == nullptr) return {};
    if (channel->payloadTag == payload.tag) [[likely]] {
      return runChain(*world, target, first, payload.data, extras);
    }
  }
  return dispatchCarefully(*world, target, keyword, {payload.data, payload.tag, payload.type}, extras);
}

/// Makes other work (a hook, a turn of a loop) count as a dispatch: destructors, slot reuse and queued events wait for
/// it.
class Hold {
 public:
  explicit Hold(Runtime& world, Handle about = {})
      : frame_{.world = &world, .self = about, .flags = Frame::hold, .depth = -1}, guard_(frame_) {}

  /// If this is outermost, does now what waits for its end, and goes on holding.
  void flush() const;
  void leave() { guard_.leave(); }

 private:
  Frame frame_;
  FrameGuard guard_;
};

}  // namespace rondel::detail
