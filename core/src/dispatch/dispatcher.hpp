#pragma once

#include <array>
#include <deque>
#include <functional>
#include <rondel/core/detail/first_exception.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/error.hpp>
#include <vector>

#include "dispatch/event_queue.hpp"
#include "dispatch/subscriptions.hpp"
#include "dispatch/tracers.hpp"
#include "store/journal.hpp"

namespace rondel::detail {

/// A handler at work, for the message about a runaway.
struct Activity {
  Handle entity{};
  Symbol keyword{};
  Symbol component{};

  friend bool operator==(const Activity&, const Activity&) = default;
};

/// What waits for the outermost dispatch to end.
struct Deferred {
  EventQueue queue;
  /// While a pass runs, what the world entity's `update` has queued before it.
  EventQueue* queueOutsidePass = nullptr;
  /// Components that linger, and slots that are not yet free.
  std::vector<std::pair<Storage*, std::uint32_t>> lingering;
  std::vector<std::uint32_t> vacated;
  /// What components held before they were attached anew.
  std::vector<Instance> replaced;

  [[nodiscard]] bool empty() const { return queue.empty() && lingering.empty() && vacated.empty() && replaced.empty(); }
};

/// The entities that were spawned while loops over entities ran, as a list for each page, newest first.
struct SpawnLog {
  struct Entry {
    std::uint32_t slot = 0;
    std::uint32_t older = 0;  // One more than the index, as is each of `newest`.
  };

  std::vector<Entry> entries;
  std::vector<std::uint32_t> newest;
  std::uint32_t runningLoops = 0;
};

/// All that runs the events of one world.
struct Dispatcher {
  Dispatcher(WorldView& view, Slots& worldSlots, Family& family, Tables& tables, const MovedPriorities& priorities)
      : world(view),
        slots(worldSlots),
        channels(view, worldSlots, tables, priorities),
        subscriptions(view, worldSlots, family, channels, tables, priorities),
        tracers(view),
        exposed(tables.named("$exposed")) {}

  WorldView& world;
  Slots& slots;
  Channels channels;
  Subscriptions subscriptions;
  Tracers tracers;
  Deferred deferred;
  SpawnLog spawnLog;
  /// The entities on which a stat depends on something that a C++ handler may write to, and whether there have been
  /// any.
  SlotSet exposed;
  bool hasExposed = false;
  bool isUpdating = false;
  /// How often `findNear` has been asked in this update, since a pass last began or ended.
  std::size_t searches = 0;

  /// Whether the world has work of its own for `tidy`.
  bool wantsTidying = false;
  /// Those of the world's concerns that never end.
  SlotWord lastingConcerns = 0;

  std::function<void(const Error&)> onError;
  /// What is counted anew for each outermost dispatch.
  struct Counts {
    /// Previews that its handlers have run, which gives each other dice.
    std::uint64_t previews = 0;
    bool threwTooDeep = false;
    /// With `onError`: whether it has heard of the nesting; the outermost step whose events are being dropped; and how
    /// often later steps have been given the limits afresh.
    bool wasTooDeep = false;
    const Step* runaway = nullptr;
    int freshStarts = 0;
  };
  Counts counts;
  /// How many outermost dispatches have thrown for using up `maxEvents` or `maxWork`.
  std::uint64_t longRunaways = 0;

  /// Who queued the latest events, by `queued` modulo the size.
  std::array<Activity, 8> queuers{};
  std::size_t queued = 0;
  /// The nodes of each frame's `lost` list. A link is one more than the index.
  struct Loss {
    /// The subject's own component that has gone, or else the link that has.
    const StorageView* storage = nullptr;
    Link link{};
    std::uint32_t next = 0;
  };
  std::vector<Loss> losses;
  /// By a frame's level, its subscribers, if they are too many for the call stack.
  std::deque<std::vector<Link>> longChains;
  /// Empty payloads that keep their memory, and by a frame's level its extra values, if its caller gave no place for
  /// them.
  std::vector<Payload> spareExtras;
  std::deque<Payload> frameExtras;

  /// After a change to the tracers, to the previews or to `keepsGrid`.
  void refreshConcerns();
  void addConcerns(SlotWord concerns) {
    lastingConcerns |= concerns;
    world.concerns |= concerns;
  }
  [[nodiscard]] bool isExposed(std::uint32_t slot) const {
    return hasExposed && (exposed.has(slot) || world.keepsGrid);
  }
  /// Whether the outermost dispatch has thrown for using up `maxEvents` or `maxWork`, and for that or its depth.
  [[nodiscard]] bool isExhausted() const {
    return (world.events > world.maxEvents || world.work > world.maxWork) && !onError;
  }
  [[nodiscard]] bool hasRunAway() const { return counts.threwTooDeep || isExhausted(); }
  /// If it has, drops its queue and gives what follows the limits afresh.
  void dropRunaway();
  [[nodiscard]] bool hasQueuedLastWords() const {
    return deferred.queue.hasLastWords() || deferred.queueOutsidePass != nullptr;
  }
  [[nodiscard]] bool isUntidy() const {
    return wantsTidying || world.store->wantsSweep() || subscriptions.hasRemoved() || channels.hasOldTables();
  }
};

inline bool isOutermost(const Frame& frame) {
  return frame.parent == nullptr || (frame.parent->flags & Frame::pass) != 0;
}

// dispatcher.cpp
/// Dispatches a payload that is known to be the channel's.
Outcome dispatchOn(Channel& channel, WorldView& world, Handle subject, void* payload, Payload* extras);

// event_queue.cpp
/// Dispatches the queued events, and those that they queue. Only a runaway drops the rest.
void runQueue(Dispatcher& dispatcher, FirstException& exception);
/// Dispatches now those of an entity's queued events that must come before its `destroyed`.
void runLastWords(Dispatcher& dispatcher, Handle entity, FirstException& exception);

// frames.cpp
/// Runs the destructors, and frees the slots, that waited for the outermost dispatch.
void reclaim(Dispatcher& dispatcher);
/// The innermost dispatch that is running, on `entity` if that is not null.
Frame* innermostDispatch(const WorldView& world, Handle entity = {});
/// Where a frame's extra values are written.
Payload& extrasOf(Frame& frame);
/// Keeps a component's handlers out of the dispatches that are running on its entity, even if it comes back.
void markLost(Dispatcher& dispatcher, Handle entity, const StorageView& storage);
/// Marks a subscriber as lost, in the dispatches whose chains it is in.
void markLost(Dispatcher& dispatcher, const Link& link);
bool wasLost(const Frame& frame, const Link& link);

// prefetch.cpp

/// For a chain that may have subscribers, in a large world.
void prefetchChain(const WorldView& world, const StepTable& table, std::uint32_t subject, Mask due);

// routes.cpp
/// The one place that chooses the way through a keyword's chains. A null channel is one that the world does not know.
Route routeOf(WorldView& world, Channel* channel);
/// Dispatches `update` to those of an entity's subscribers, and of its steps among `bits`, that are `wanted` when their
/// turn comes.
void updateSome(WorldView& world, Handle subject, const HandlerTable& table, Mask bits, Update& update,
                const std::function<bool(const Step&)>& wanted);
/// Dispatches `update` on the world entity, where an error ends only its own step. `beforeQueue` runs after the last.
void updateWorldEntity(WorldView& world, Update& update, const std::function<void()>& beforeQueue);

// What a dispatch needs of the parts above it, which define these.

/// Until `endStep`, each call sees what has been written to the frame's subject and holder, or to its turn's entity.
void openStep(Frame& frame);
/// For the top frame, if it is marked as `wrote`. It sees all that the step or the turn has written.
RONDEL_NOINLINE void endStep(Frame& frame);
/// For when a pass begins or ends, which may move anything through pointers that it has kept.
void endSearches(WorldView& world);
/// The world's own work for when no frame at all is left.
void tidy(WorldView& world);

// walk.cpp
/// Keeps an entity out of the loops that are running, of which there must be one.
void logSpawn(Dispatcher& dispatcher, std::uint32_t slot);
/// For a preview that has been undone. `count` is what `WorldView::spawnsInLoops` was before it.
void forgetSpawnsAfter(Dispatcher& dispatcher, std::uint32_t count);

}  // namespace rondel::detail
