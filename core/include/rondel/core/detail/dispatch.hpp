#pragma once

#include <rondel/core/detail/world_view.hpp>

namespace rondel::detail {

/// A payload struct of any type, or none.
struct PayloadRef {
  void* data = nullptr;
  const TypeTag* tag = nullptr;
};

template <class P>
PayloadRef refTo(P& payload) {
  return {&payload, &typeTag<P>};
}

// All that a runner calls here is `RONDEL_NOINLINE`. Runners are flattened, and one that is compiled together with
// these functions would otherwise take in most of core.

/// Throws `RunawayError`.
[[noreturn]] RONDEL_COLD void throwTooDeep(const WorldView& world);
/// For an event that is past a limit. Each throws `RunawayError`, or gives that to `WorldOptions::onError`. The second
/// then returns whether the event may go ahead after all.
RONDEL_NOINLINE RONDEL_COLD void refuseTooDeep(WorldView& world);
RONDEL_NOINLINE RONDEL_COLD bool allowsMoreEvents(WorldView& world);
/// Call it in a `catch`. It gives the error to `WorldOptions::onError`, or throws it on if there is none.
RONDEL_NOINLINE RONDEL_COLD void reportOrRethrow(WorldView& world);

/// Runs those of a table's steps that still get their turn, now that the frame has a flag.
RONDEL_NOINLINE void resume(Frame& frame, const StepTable& table, Mask due);
/// The `RunFunction` that calls each step in turn.
RONDEL_NOINLINE Mask runPlainly(Frame& frame, const StepTable& table, Mask due);
/// If no dispatch is running any more, runs the queued events and frees what was removed.
void runDeferred(WorldView& world);
/// Sees the writes of a frame that has just ended, and after an outermost one calls `runDeferred`.
RONDEL_NOINLINE void finishFrame(Frame& frame);
/// Leaves a frame that an exception passes through.
RONDEL_NOINLINE void abandon(Frame& frame) noexcept;
/// The component whose handler is running innermost, in this frame or above it.
Symbol runningComponent(const Frame& frame);

/// For a slot that is not among the `directSlots`, and for a keyword that is not at its first place in the cache. With
/// no struct, `extras` also fills the payload's fields.
Outcome findAndDispatch(WorldView& world, Handle subject, const Name& keyword, PayloadRef payload, Payload* extras);
/// Gives `extras` the declared default of each extra value that it lacks.
void addDefaults(WorldView* world, Name keyword, Payload& extras);
/// Dispatches values by name, and leaves in `data` every field and declared extra value, whoever listens.
Outcome dispatchData(WorldView* world, Handle subject, Name keyword, Payload& data);
void enqueue(WorldView& world, Handle subject, const Name& keyword, PayloadRef movable, Payload* extras);

/// Returns whether the event may go ahead.
inline bool countEvent(WorldView& world) {
  world.pending = Pending{
      static_cast<std::uint16_t>(static_cast<unsigned>(world.pending) | static_cast<unsigned>(Pending::resetCount))};
  return ++world.events <= world.maxEvents || allowsMoreEvents(world);
}

/// Hooks and loops can run away too, with no dispatch among them. This many frames of any kind may stand under one.
inline std::uint32_t deepestLevel(const WorldView& world) {
  return static_cast<std::uint32_t>(4 * world.maxNesting + 16);
}

/// Puts a dispatch's frame on the world's stack, unless it is past the limits. It must then come to `pop`, or to
/// `abandon`.
RONDEL_INLINE bool push(WorldView& world, Frame& frame) {
  if (const Frame* parent = frame.parent) {
    frame.level = parent->level + 1;
    frame.depth = static_cast<std::int16_t>(parent->depth + 1);
    if (frame.depth > world.maxNesting || frame.level > deepestLevel(world)) {
      refuseTooDeep(world);
      return false;
    }
    if (frame.depth > 0 && !countEvent(world)) return false;
  }
  world.top = &frame;
  return true;
}

/// Whether a dispatch that started now would be an outermost one.
inline bool idle(const WorldView& world) { return world.top == nullptr || (world.top->flags & Frame::pass) != 0; }

/// Takes the top frame off the world's stack. It runs queued events, so it may throw.
RONDEL_INLINE void pop(WorldView& world, Frame& frame) {
  world.top = frame.parent;
  if (world.pending == Pending::nothing) [[likely]] {
    return;
  }
  if (world.pending == Pending::anything) {
    finishFrame(frame);
  } else if (idle(world)) {
    world.events = 0;
    world.pending = Pending::nothing;
  }
}

/// A whole dispatch, whose steps `run(frame)` runs.
template <class Run>
RONDEL_INLINE Outcome inFrame(WorldView& world, Handle subject, void* payload, Payload* extras, Run run) {
  Frame frame{.world = &world,
              .subject = subject,
              .holder = subject,
              .payload = payload,
              .extras = extras,
              .parent = world.top};
  if (!push(world, frame)) return {};
  RONDEL_TRY { run(frame); }
  RONDEL_BEFORE_RETHROW(abandon(frame))
  pop(world, frame);
  return Outcome(frame.stoppedBy);
}

/// The `EnterFunction` around `Loop::run`, which is a `RunFunction`.
template <class Loop>
RONDEL_FLATTEN Outcome enter(WorldView& world, Handle subject, const StepTable& table, void* payload, Payload* extras,
                             Mask due) {
  return inFrame(world, subject, payload, extras, [&](Frame& frame) RONDEL_INLINE_LAMBDA {
    if (const Mask left = Loop::run(frame, table, due)) [[unlikely]] {
      resume(frame, table, left);
    }
  });
}

/// The `RunFunction` around it.
template <class Loop>
RONDEL_FLATTEN Mask runPart(Frame& frame, const StepTable& table, Mask due) {
  assume(frame.flags == 0);
  return Loop::run(frame, table, due);
}

/// For a step that is no listener. A pass has no component, and ignores the address that it is given.
RONDEL_INLINE void runHandlerStep(Frame& frame, const Step& step, std::uint32_t slot, void* payload) {
  frame.step = &step;
  step.run(step.storage->address(slot), payload, frame);
}

inline std::uint64_t routeKey(const Name& keyword, const TypeTag* payloadTag) {
  return keyword.hash() + reinterpret_cast<std::uintptr_t>(payloadTag);
}

RONDEL_INLINE Outcome follow(const Route& route, WorldView& world, Handle subject, void* payload, Payload* extras) {
  const Mask due = route.words[subject.slot] & route.bits;
  if ((due | route.forced) == 0) return {};
  return route.enters[due == route.whole ? 1 : 0](world, subject, *route.table, payload, extras, due);
}

RONDEL_INLINE Outcome dispatch(WorldView* world, Handle subject, const Name& keyword, PayloadRef payload,
                               Payload* extras) {
  if (world == nullptr) [[unlikely]] {
    return {};
  }
  const auto& cached = world->routes.first(keyword.hash());
  if (subject.slot >= world->directSlots || cached.key != routeKey(keyword, payload.tag)) [[unlikely]] {
    return findAndDispatch(*world, subject, keyword, payload, extras);
  }
  if (generationOf(world->slotWords[subject.slot]) != subject.generation) [[unlikely]] {
    return {};
  }
  return follow(cached.value, *world, subject, payload.data, extras);
}

/// Makes other work (a hook, a turn of a loop) count as a dispatch: destructors, slot reuse and queued events wait for
/// it.
class DeferScope {
 public:
  RONDEL_INLINE explicit DeferScope(WorldView& world, Handle about = {})
      : frame_{.flags = Frame::defers,
               .depth = world.top != nullptr ? world.top->depth : std::int16_t{-1},
               .level = world.top != nullptr ? world.top->level + 1 : 0,
               .world = &world,
               .subject = about,
               .holder = about,
               .parent = world.top} {
    world.top = &frame_;
  }
  DeferScope(const DeferScope&) = delete;
  DeferScope& operator=(const DeferScope&) = delete;
  ~DeferScope() {
    if (!left_) abandon(frame_);
  }

  /// If this is outermost, does now what waits for its end, and goes on deferring.
  void flush();
  /// The normal way out. It runs queued events, so it may throw, which a destructor may not.
  RONDEL_INLINE void leave() {
    left_ = true;
    pop(*frame_.world, frame_);
  }
  [[nodiscard]] Frame& frame() { return frame_; }

 private:
  Frame frame_;
  bool left_ = false;
};

/// Throws `RunawayError` if the stack has no room for more of the user's code. Call it inside a `DeferScope`, and only
/// where such code will run, so that a change fails alike whether or not it took the short way.
inline void requireRoom(const WorldView& world) {
  if (world.top->level > deepestLevel(world)) throwTooDeep(world);
}

}  // namespace rondel::detail
