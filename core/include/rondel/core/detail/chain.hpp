#pragma once

// What a dispatch runs, and where it keeps its place. docs/architecture.md follows a hit through all of it.

#include <array>
#include <rondel/core/detail/storage_view.hpp>
#include <rondel/core/handle.hpp>
#include <rondel/core/outcome.hpp>
#include <rondel/core/type_info.hpp>

namespace rondel {
class Payload;
}

namespace rondel::detail {

struct Channel;
struct WorldView;

/// One handler or listener, ready to run.
struct Step {
  /// A `hearer` is a `Hearer`. A `farListener` hears others, so it stands in no chain itself: its hearers do.
  enum class Kind : std::uint8_t { handler, listener, hearer, farListener };

  StepFunction run = nullptr;
  /// Where a handler's component lies. A listener has an empty one, named "listener".
  const StorageView* storage = nullptr;
  Channel* channel = nullptr;
  /// Null for a listener.
  const HandlerInfo* handler = nullptr;
  int priority = 0;
  bool always = false;
  Kind kind = Kind::handler;
  /// Whether it is a listener or a hearer that has been removed. A running dispatch may still point to it.
  bool gone = false;
};

/// A step that is not in its keyword's table, as only some entities have it in that place: a listener, a hearer, or
/// a handler whose priority was moved.
struct Guest : Step {
  /// The table among whose steps it stands, the bits of those that run before it, and the `Channel::layout` for which
  /// that was worked out.
  std::uint8_t table = 0;
  Mask earlier = 0;
  std::uint64_t layout = 0;
};

/// Stands in one entity's chain, or in all, for a handler or a listener that hears others.
struct Hearer : Guest {
  Handle holder{};
  /// What it passes to `run`: the holder's component, or the listener.
  void* object = nullptr;
  /// The channel among whose guests it is, and whether among those of all entities.
  Channel* home = nullptr;
  bool isCommon = false;
  /// For the running order: its holder's birth, and its listener's id.
  std::uint32_t birth = 0;
  std::uint64_t listenerId = 0;
};

/// A running dispatch, or a `DeferScope`. Frames live on the call stack, linked from `WorldView::top`.
struct Frame {
  enum Flag : std::uint16_t {
    stopped = 1,
    changed = 2,  // The subject lost a component.
    ended = 4,    // The subject was destroyed.
    defers = 8,   // It is no dispatch.
    pass = 16,    // What starts right above this frame counts as outermost.
  };

  // What starts as zero comes first, where two aligned stores clear it.

  const Step* step = nullptr;
  Symbol stoppedBy{};
  /// While any is set, each step is asked whether it still gets its turn.
  std::uint16_t flags = 0;
  /// Dispatches below this one, and frames of any kind below this one.
  std::int16_t depth = 0;
  std::uint32_t level = 0;
  /// The head of the list of components lost since the dispatch began.
  std::size_t lost = 0;

  WorldView* world = nullptr;
  /// The entity that it was dispatched on.
  Handle subject{};
  /// The entity that has the running step. It is the subject, but while a hearer runs.
  Handle holder{};
  void* payload = nullptr;
  Payload* extras = nullptr;
  Frame* parent = nullptr;
};

struct StepTable;

/// Runs the steps whose bits are in `due`, as a whole dispatch.
using EnterFunction = Outcome (*)(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                  Payload* extras, Mask due);
/// Runs them within a dispatch, until one sets a flag. Returns the bits of those that are left.
using RunFunction = Mask (*)(Frame& frame, const StepTable& table, Mask due);

struct Runner {
  EnterFunction enter = nullptr;
  RunFunction run = nullptr;
};

/// Runs the whole of a fusion and then a listener, as a whole dispatch.
using EnterHeardFunction = Outcome (*)(WorldView& world, Handle subject, const StepTable& table, void* payload,
                                       Payload* extras, Guest& listener);

/// One handler of a fusion.
struct FusedStep : Step {
  /// Zero while the fusion cannot serve it, as when no entity has its component.
  Mask bit = 0;
  /// The bits of the strangers between it and the fusion's handler before, and of all the steps after it.
  Mask strangers = 0;
  Mask later = 0;
  /// Set if there is just one such stranger. Its component can then be fetched before the entity's bits have come.
  const Step* onlyStranger = nullptr;
  const StepTable* table = nullptr;
};

/// Up to 64 handlers of one keyword, in running order, with a way to run them. An entity has a bit for each.
struct StepTable {
  /// By the number of their bit.
  const Step* steps = nullptr;
  EnterFunction enter = nullptr;
  RunFunction run = nullptr;
  Channel* channel = nullptr;
  /// The bits of the steps that run even after a stop.
  Mask always = 0;

  // For a fusion.

  /// Its handlers as it lists them, and one more that has only the strangers after the last.
  const FusedStep* fused = nullptr;
  /// The bits of all its handlers, or 0 if it cannot serve them all, and the quickest ways to run just those.
  Mask whole = 0;
  EnterFunction enterWhole = nullptr;
  EnterHeardFunction enterWholeHeard = nullptr;
};

/// The way from a keyword to its handlers.
struct Route {
  /// By slot, the words that hold the keyword's handler bits, and which bits those are.
  const Mask* words = nullptr;
  Mask bits = 0;
  /// Not zero if it must be entered even for an entity that has none of them.
  Mask forced = 0;
  const StepTable* table = nullptr;
  /// The second is for an entity that has just the bits of `whole`, and the first for any other.
  std::array<EnterFunction, 2> enters{};
  Mask whole = 0;
};

/// A place in the chain of one entity for one keyword, among its table's steps and its guests.
struct ChainPlace {
  const Channel* channel = nullptr;
  std::uint32_t slot = 0;
  /// How many tables it has begun, and what is left of the last.
  std::uint32_t tables = 0;
  Mask due = 0;
  /// How many it has passed of the entity's own guests, and of those that hear all.
  std::uint32_t ownGuests = 0;
  std::uint32_t commonGuests = 0;
};

}  // namespace rondel::detail
