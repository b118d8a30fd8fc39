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
  StepFunction run = nullptr;
  /// Where a handler's component lies. A listener has an empty one, named "listener".
  const StorageView* storage = nullptr;
  Channel* channel = nullptr;
  /// Null for a listener.
  const HandlerInfo* handler = nullptr;
  int priority = 0;
  bool always = false;
  /// Whether it has `of` or `as`. If not, its holder is the subject.
  bool hearsOthers = false;
  /// Whether it is a listener that has been removed. A running dispatch may still point to it.
  bool gone = false;
  Scope of = Scope::self;
};

/// A running dispatch, or a `DeferScope`. Frames live on the call stack, linked from `WorldView::top`.
struct Frame {
  enum Flag : std::uint16_t {
    stopped = 1,
    changed = 2,  // A step has been removed, or its writes have come to matter.
    ended = 4,    // The subject was destroyed.
    defers = 8,   // It is no dispatch.
    pass = 16,    // What starts right above this frame counts as outermost.
    wrote = 32,   // The write log has something to look at when the running step or turn ends.
    open = 64,    // It does so at each call meanwhile, too.
  };

  // What starts as zero comes first, where two aligned stores clear it.

  const Step* step = nullptr;
  Symbol stoppedBy{};
  /// While any is set, each step is asked whether it still gets its turn.
  std::uint16_t flags = 0;
  /// Dispatches below this one, and frames of any kind below this one.
  std::int16_t depth = 0;
  std::uint32_t level = 0;
  /// The head of the list of steps removed since the dispatch began.
  std::uint32_t lost = 0;
  /// In a loop over entities, one more than the slot whose turn it is. Its type lets a loop store it only once.
  enum class Turn : std::uint32_t {} turn{};

  WorldView* world = nullptr;
  /// The entity that it was dispatched on.
  Handle subject{};
  /// The entity that has the running step. It is the subject, unless the step hears others.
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

/// One handler of a fusion.
struct FusedStep : Step {
  /// Zero while the fusion cannot serve it, as when no entity has its component.
  Mask bit = 0;
  /// The bits of the unfused handlers between it and the fusion's handler before, and of all the steps after it.
  Mask unfused = 0;
  Mask later = 0;
  /// Set if there is just one such handler. Its component can then be fetched before the entity's bits have come.
  const Step* onlyUnfused = nullptr;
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

  /// Its handlers as it lists them, and one more that has only the unfused handlers after the last.
  const FusedStep* fused = nullptr;
  /// The bits of all its handlers, or 0 if it cannot serve them all, and the quickest way to run just those.
  Mask whole = 0;
  EnterFunction enterWhole = nullptr;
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

/// A place in the chain of one entity for one keyword.
struct ChainPlace {
  const Channel* channel = nullptr;
  std::uint32_t slot = 0;
  /// What is left of the keyword's table.
  Mask due = 0;
  /// How many it has passed of the entity's own subscribers, and of those that hear all.
  std::uint32_t own = 0;
  std::uint32_t common = 0;
};

}  // namespace rondel::detail
