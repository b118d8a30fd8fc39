#pragma once

#include <cstdint>
#include <optional>
#include <rondel/core/event.hpp>
#include <span>
#include <string_view>

namespace rondel {

/// One thing that happened in a traced world. It is good only during the call that delivers it.
struct TraceEntry {
  enum class Kind : std::uint8_t {
    dispatchBegan,
    dispatchEnded,  ///< Also when an exception ends it.
    handlerBegan,   ///< For a rule, `text` is its file and line.
    handlerEnded,
    handlerSkipped,  ///< `text` says why.
    queued,
    spawned,
    destroyed,
    attached,
    removed,  ///< `text` is "expired" if its time was up.
    /// From `World::note` or a rule's `note`, if `keyword` is "note". Otherwise how a rule came to a value, and
    /// `component` names the function that it did so in.
    note,
    /// The game is about to make this call, from outside any handler. Nothing has changed yet.
    callsDispatch,
    callsUpdate,  ///< `text` is "advance" if that is the call.
    callsSpawn,
    callsAttach,
    callsRemove,
    callsDestroy,
    callsFunction,  ///< `text` is what a rule would call for the same, and `parts` has the arguments.
    statChanged,    ///< `text` is the field of `component`, and `parts` has its values before and after.
    parentChanged,
    timed,  ///< The entity's lifetime has been set to `seconds`.
    /// The world is about to be restored to the time `seconds`. If the snapshot is this world's own, `parts` has the
    /// `number` of the last entry before it was saved.
    restoring,
    periodBegan,  ///< The running handler has one, and the world's time is now that of its end.
  };

  Kind kind = Kind::note;
  /// For a handler, its holder.
  Entity entity{};
  /// The dispatch, for the first five kinds and `callsDispatch`.
  const Event<>* event = nullptr;
  std::string_view keyword{};
  /// The handler's component or "listener", or what was attached or removed.
  std::string_view component{};
  int priority = 0;
  std::string_view text{};
  /// An update's dt, or an attach's duration.
  std::optional<double> seconds{};
  /// An explanation: words, then a value, then words, and so on. There are none unless a `TraceLog` has asked for them.
  std::span<const Value> parts{};
  /// Counts the entries of one world.
  std::uint64_t number = 0;
};

/// Watches a world: see `World::addTracer`. It may read the world, and must not change it.
class Tracer {
 public:
  Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  virtual void record(const TraceEntry& entry) = 0;
};

}  // namespace rondel
