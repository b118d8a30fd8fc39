#pragma once

#include <rondel/core/detail/runtime.hpp>
#include <rondel/core/outcome.hpp>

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

/// Each throws `RunawayError`.
[[noreturn, gnu::cold]] void throwTooDeep(const Runtime& world);
[[noreturn, gnu::cold]] void throwTooMany(const Runtime& world);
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
Outcome dispatchCarefully(Runtime& world, Handle target, const Name& keyword, PayloadRef payload, Payload* extras);
/// Gives `extras` the declared default of each extra value that it lacks.
void addDefaults(Runtime* world, Name keyword, Payload& extras);
/// Dispatches values by name, and leaves in `data` every field and declared extra value, whoever listens.
Outcome dispatchData(Runtime* world, Handle target, Name keyword, Payload& data);
void enqueue(Runtime& world, Handle target, const Name& keyword, PayloadRef movable, Payload* extras);

inline void countEvent(Runtime& world) {
  world.pending = Pending::yes;
  if (++world.events > world.maxEvents) throwTooMany(world);
}

/// Puts a frame on the world's stack, or throws past the limits. It must then come to `pop`, or to `abandon`.
[[gnu::always_inline]] inline void push(Runtime& world, Frame& frame) {
  if (const Frame* parent = frame.parent = world.top) {
    const bool dispatches = (frame.flags & Frame::hold) == 0;
    frame.level = parent->level + 1;
    frame.depth = static_cast<std::int16_t>(parent->depth + (dispatches ? 1 : 0));
    // Hooks and loops can run away too, with no dispatch among them.
    if (frame.depth > world.maxNesting || frame.level > static_cast<std::uint32_t>(4 * world.maxNesting + 16))
      throwTooDeep(world);
    if (dispatches && frame.depth > 0) countEvent(world);
  }
  world.top = &frame;
}

/// It runs queued events, so it may throw.
[[gnu::always_inline]] inline void pop(Runtime& world, const Frame& frame) {
  world.top = frame.parent;
  if (world.pending != Pending::no) [[unlikely]] {
    settle(world);
  }
}

/// A `ChainFunction`, in which `Start::run(frame, first)` runs the first step.
template <class Start>
[[gnu::always_inline]] inline Outcome runChain(Runtime& world, Handle target, const Step* first, void* payload,
                                               Payload* extras) {
  Frame frame{.world = &world, .self = target, .payload = payload, .step = first, .extras = extras};
  push(world, frame);
  try {
    Start::run(frame, first);
    if (frame.flags != 0) [[unlikely]] {
      resume(frame);
    }
  } catch (...) {
    abandon(frame);
    throw;
  }
  pop(world, frame);
  return Outcome(frame.stoppedBy);
}

inline std::uint64_t chainKey(const Name& keyword, const TypeTag* payloadTag) {
  return keyword.hash() + reinterpret_cast<std::uintptr_t>(payloadTag);
}

[[gnu::always_inline]] inline Outcome dispatch(Runtime* world, Handle target, const Name& keyword, PayloadRef payload,
                                               Payload* extras) {
  const Slot* slot = world != nullptr ? world->slotOf(target) : nullptr;
  if (slot == nullptr) [[unlikely]] {
    return {};
  }
  const auto& chains = world->chainCache.at(keyword.hash());
  if (chains.key != chainKey(keyword, payload.tag) || slot->shape >= world->plainShapes) [[unlikely]] {
    return dispatchCarefully(*world, target, keyword, payload, extras);
  }
  const Chain& chain = chains.value[slot->shape];
  return chain.enter != nullptr ? chain.enter(*world, target, chain.first, payload.data, extras) : Outcome();
}

/// Makes other work (a hook, a turn of a loop) count as a dispatch: destructors, slot reuse and queued events wait for
/// it.
class Hold {
 public:
  explicit Hold(Runtime& world, Handle about = {});
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold() {
    if (!left_) abandon(frame_);
  }

  /// If this is outermost, does now what waits for its end, and goes on holding.
  void flush() const;
  /// The normal way out. It runs queued events, so it may throw, which a destructor may not.
  void leave();

 private:
  Frame frame_;
  bool left_ = false;
};

}  // namespace rondel::detail
