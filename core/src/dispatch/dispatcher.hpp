#pragma once

#include <array>
#include <deque>
#include <vector>

#include "dispatch/event_queue.hpp"
#include "store/storage.hpp"

namespace rondel::detail {

struct State;
struct Topic;

/// A handler at work, for the message about a runaway.
struct Activity {
  Handle entity{};
  Symbol keyword{};
  Symbol component{};

  friend bool operator==(const Activity&, const Activity&) = default;
};

/// What is kept for the sake of the dispatches that are running.
struct Backlog {
  EventQueue queue;
  /// Who queued the latest events, by `queued` modulo the size.
  std::array<Activity, 8> queuers{};
  std::size_t queued = 0;

  /// The nodes of each frame's `lost` list. A link is one more than the index.
  struct Loss {
    const Pool* pool = nullptr;
    std::uint32_t next = 0;
  };
  std::vector<Loss> losses;

  /// Components that linger, and slots that are not yet free.
  std::vector<std::pair<Storage*, std::uint32_t>> lingering;
  std::vector<std::uint32_t> vacated;
  /// What components held before they were attached anew.
  std::vector<Instance> replaced;

  /// By a frame's level: its extra values, if its caller gave it no place for them.
  std::deque<Payload> spareExtras;

  /// Whether anything waits for the outermost dispatch to end.
  [[nodiscard]] bool waits() const {
    return !queue.empty() || !lingering.empty() || !vacated.empty() || !replaced.empty();
  }
};

/// Whether a dispatch that started now would be an outermost one.
inline bool idle(const Runtime& world) { return world.top == nullptr || (world.top->flags & Frame::pass) != 0; }

inline bool isOutermost(const Frame& frame) {
  return frame.parent == nullptr || (frame.parent->flags & Frame::pass) != 0;
}

/// Dispatches the queued events, and those that they queue.
void runQueue(State& state);
/// Runs the destructors, and frees the slots, that waited for the outermost dispatch.
void reclaim(State& state);

/// The innermost dispatch that is running, on `entity` if that is not null.
Frame* innermostDispatch(const Runtime& world, Handle entity = {});
/// Where a frame's extra values are written.
Payload& extrasOf(Frame& frame);
/// Dispatches a payload that is known to be the topic's.
Outcome dispatchTopic(State& state, Handle target, Topic& topic, void* payload, Payload* extras);

}  // namespace rondel::detail
