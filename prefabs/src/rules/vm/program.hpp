#pragma once

// Compiled code, and the machine that runs it. docs/architecture.md has the whole way from text to here.

#include <forward_list>
#include <optional>
#include <rondel/core.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/prefabs/detail/evidence.hpp>
#include <rondel/prefabs/diagnostic.hpp>

#include "rules/vm/cell.hpp"
#include "rules/vm/type.hpp"

namespace rondel::detail::lang {

/// The cells that a rule is given. A function has only the first, for its way back and then its result.
inline constexpr std::uint32_t ownCell = 0;
inline constexpr std::uint32_t payloadCell = 1;
inline constexpr std::uint32_t selfCell = 2;
inline constexpr std::uint32_t resultCell = 0;

/// Enough for the deepest expression, with hundreds of `let`s.
inline constexpr std::uint32_t mostCellsOfOne = 1024;
/// Nested dispatches pile their cells up on the call stack, so a rule that needs more than this moves to the arena.
inline constexpr std::uint32_t stackCells = 32;

struct Op;
struct Site;
struct Scratch;
class Call;

/// Does an instruction's work and, as its last act, calls the next one's. Returns null at the end of the rule, or else
/// the instruction with which the machine's loop is to go on.
using QuickStep = const Op* (*)(const Op* op, Cell* cells, Frame& frame);
/// Runs from the machine's loop, so it may use the arena, run handlers, and move to other cells.
using SlowStep = const Op* (*)(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);
/// Works out a value from arguments that lie side by side. Most of the language is these.
using Action = Cell (*)(const Call& call);

/// A cell; or a member of the object that the cell points to; or, in an instruction that takes a constant, its bits.
struct Address {
  std::uint32_t cell = 0;
  std::uint32_t offset = 0;
};

/// An instruction. It fills a cache line.
struct Op {
  QuickStep run = nullptr;
  /// For an action: its first argument's cell, and in `offset` how many it has.
  Address a{};
  Address b{};
  Address into{};
  /// The range of the field that takes the result, and the offset of the field that is its limit.
  double min = 0;
  double max = 0;
  std::uint32_t limit = 0;
  /// From this instruction to the one that it may jump to. For a store by `+=` or its like, that `Calculation`.
  std::int32_t jump = 0;
  const Site* site = nullptr;
};

/// What an instruction knows besides, and seldom needs.
struct Site {
  Location where{};
  /// "in a rule of Hex", and the innermost loop around it.
  std::shared_ptr<const std::string> owner{};
  const Site* loop = nullptr;

  SlowStep step = nullptr;
  Action action = nullptr;
  /// That of the first argument, for an action that depends on it.
  TypeRef type{};
  /// The steps that a loop's turn or a function's call counts as; a record's column; a way to read a member; or for a
  /// quick store, one more than the cell of the entity, which is the world entity for 0.
  std::size_t number = 0;
  /// Whatever its action wants.
  std::shared_ptr<const void> detail{};
  /// For a calculation whose result goes to a field, the site of that assignment.
  const Site* assignment = nullptr;
  /// Whether it is in a function that other code calls.
  bool isInFunction = false;

  template <class T>
  [[nodiscard]] const T& get() const {
    return *static_cast<const T*>(detail.get());
  }
};

/// A rule, a function, or a scenario's code.
struct Program {
  /// One emitter writes both from one tree. The second also tells the trace what it does.
  std::vector<Op> plain{};
  std::vector<Op> traced{};
  std::forward_list<Site> sites{};
  /// The lists that it spells out, and the tables that its constants point into.
  Arena constants = Arena::forConstants();
  std::vector<std::shared_ptr<const void>> tables{};
  /// The most cells that it uses at once, with those of the functions that it calls.
  std::size_t cells = 0;
};

/// Words, then a value, then words, and so on.
using Sentence = std::vector<Value>;

/// What a thread's running rules keep outside the call stack. A nested run piles its own on top.
struct Scratch {
  /// A field that is the limit of another, as it was before the rule wrote to it.
  struct WrittenLimit {
    const Site* assignment = nullptr;
    Handle entity{};
    void* object = nullptr;
    double before = 0;
  };
  /// The value of a part of a statement, until that statement has been explained.
  struct Part {
    const void* wording = nullptr;
    std::size_t hole = 0;
    Value value{};
  };

  Arena arena;
  std::vector<WrittenLimit> limits;
  /// The first of those that the running rule has yet to follow.
  std::size_t nextLimit = 0;
  std::vector<Part> parts;
  std::vector<Handle> entities;
  std::vector<Symbol> components;
  /// The running rules' loop that last took a turn. It is blamed for the work of what it calls.
  const Site* loop = nullptr;
  /// Where the innermost run of the machine's loop keeps its cells, from which an error finds the calls that led to it.
  Cell* const* cells = nullptr;
  /// Set while a `check` step runs.
  Evidence* evidence = nullptr;
};

Scratch& threadScratch();

/// An action at work.
class Call {
 public:
  std::span<Cell> arguments;
  Frame& frame;
  const Site& site;
  Scratch& scratch;

  Cell operator[](std::size_t index) const { return arguments[index]; }
  [[nodiscard]] WorldView& view() const { return *frame.world; }
  [[nodiscard]] World& world() const { return *frame.world->owner; }
  [[nodiscard]] Arena& arena() const { return scratch.arena; }
  [[nodiscard]] Entity entity(std::size_t index) const { return {view(), arguments[index].entity()}; }
  /// Throws `RunawayError` past the world's `maxWork`. What it takes from the arena counts without this.
  void spend(std::size_t steps) const;
};

[[noreturn]] RONDEL_COLD void fail(const Site& site, std::string_view reason);

/// The machine's loop. However it ends, a field above a limit that the code has lowered comes down to that.
void runFrom(const Op* op, Cell* cells, Frame& frame);

/// Brings down what the running rule's writes now limit. It comes at the rule's end, and before a dispatch or a call of
/// a C++ function that is not pure.
void followLimits(Scratch& scratch, WorldView& world);

/// The `QuickStep` of each instruction that has a `SlowStep`, and those.
const Op* handOver(const Op* op, Cell* cells, Frame& frame);
/// `into = action(a...)`
const Op* perform(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);
/// The first instruction of a rule that needs more than `stackCells`. The site's number says how many.
const Op* moveToArena(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);
/// The function's cells start at `into`, and the site's detail is its `Program`. If `b.cell` is 0, it runs untraced.
const Op* callFunction(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);
/// Ends a function, whose result is in `a`.
const Op* giveBack(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);

/// The cells of a loop, from `a` on.
enum LoopCell : std::uint8_t { loopList, loopIndex, loopMark, loopItem };
/// Takes the list's next item, or else jumps. Unless `b.cell` is 0, each turn frees what the last took from the arena.
const Op* nextTurn(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);
/// `nextTurn`, for a `while`, which has no list.
const Op* nextRound(const Op* op, Cell*& cells, Frame& frame, Scratch& scratch);

}  // namespace rondel::detail::lang
