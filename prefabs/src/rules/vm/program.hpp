#pragma once

// A compiled rule: what the checker makes and the evaluator runs.

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <rondel/core/type_info.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <vector>

#include "rules/vm/moves.hpp"

namespace rondel::detail {

enum class Base : std::uint8_t { none, scratch, constants, own, payload };

/// Where a value lies. An instruction reads the rule's own fields and the payload's in place, with no load.
struct Operand {
  static Operand at(Base base, std::size_t offset) { return {static_cast<std::uint32_t>(offset), base}; }

  bool operator==(const Operand&) const = default;

  std::uint32_t offset = 0;
  Base base = Base::none;
};

/// A list or a map, as a rule holds one.
struct Collection {
  /// Null for an empty one.
  const void* member = nullptr;
  /// Null if `member` is a `Value`.
  const FieldType* type = nullptr;
};

/// Room for any value: a double, a bool, a `Symbol`, a `Handle` or a `Collection`.
struct Cell {
  alignas(8) std::byte bytes[sizeof(Collection)];
};

/// Enough for the deepest expression, with hundreds of `let`s.
inline constexpr std::size_t scratchCells = 1024;
/// Nested dispatches pile their cells up on the stack, so an ordinary rule takes only this many.
inline constexpr std::size_t quickCells = 32;

enum class Opcode : std::uint8_t {
  // result = a
  copy,
  copyFlag,
  copyCollection,
  // result = a op b
  add,
  subtract,
  multiply,
  divide,
  remainder,
  min,
  max,
  floor,
  ceil,
  round,
  roundHalfDown,
  roll,
  less,
  atMost,
  sameNumber,
  sameFlag,
  sameText,
  sameEntity,
  contains,
  lookup,  // Leaves the result as it is if there is no such key.
  // result = op a
  negate,
  abs,
  invert,
  chance,
  alive,
  has,   // Of members[index].
  load,  // members[index], of the entity a if it is another's.
  // result = ...
  self,
  time,
  stopped,
  spawn,
  // To `index`.
  jump,
  jumpIf,
  jumpUnless,
  skipUnless,  // An "if": also tells the trace the condition, which is `conditions[b.offset]`.
  // Statements.
  store,  // members[index] = b
  stop,
  forward,
  destroy,
  remove,
  dispatch,  // records[index] to a
  queue,
  attach,
  end,
};

/// The operations from `add` to `max`, but for `remainder`.
RONDEL_INLINE double calculated(Opcode op, double a, double b) {
  if (op == Opcode::add) return a + b;
  if (op == Opcode::subtract) return a - b;
  if (op == Opcode::multiply) return a * b;
  if (op == Opcode::divide) return a / b;
  return op == Opcode::min ? std::min(a, b) : std::max(a, b);
}

/// `less`, `atMost` or `sameNumber`.
RONDEL_INLINE bool compared(Opcode op, double a, double b) {
  if (op == Opcode::less) return a < b;
  return op == Opcode::atMost ? a <= b : a == b;
}

struct Instruction {
  Opcode op = Opcode::end;
  std::uint32_t index = 0;
  /// A scratch cell, if it has one.
  Operand result{};
  Operand a{};
  Operand b{};
};

/// A field or an extra value that a rule reads or writes, or a component that it names.
struct RuleMember {
  enum class Of : std::uint8_t { own, payload, extra, entity };

  Of of = Of::own;
  Field field{};
  /// The field that it may not exceed.
  std::optional<Field> limit{};
  Symbol component{};
  std::uint64_t layout = 0;
  /// Its component or payload, without rules. Null unless this field is the limit of another.
  TypePtr owner{};
};

/// The values in braces that make a payload to send, or a component to attach.
struct RecordLiteral {
  struct Item {
    RuleMember member;
    /// Empty if it takes the value of the field that it follows.
    std::optional<Operand> value;
  };

  Symbol keyword{};
  /// Null for a keyword that has only extra values. It has no rules, which would make a cycle.
  TypePtr type{};
  /// In the order of the fields, so that a limit is set before what it limits.
  std::vector<Item> items{};
  std::optional<Operand> seconds{};
};

struct Program {
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// A copy of the first move, which spares a load.
  Move start{.run = handOver};
  /// One for each instruction, or none if it needs more than `quickCells`.
  std::vector<Move> moves{};
  std::list<Move> pauses{};
  std::vector<Instruction> code{Instruction{}};
  /// For each instruction, for its errors.
  std::vector<Location> places{Location{}};
  std::vector<Cell> constants{};
  std::vector<std::string> conditions{};
  std::vector<RuleMember> members{};
  std::vector<RecordLiteral> records{};
  /// The most scratch cells that it uses at once.
  std::size_t cells = 0;

  Symbol component{};
  Location where{};
  /// For an `every` rule: the period, and where in the component its `Period` is.
  double every = 0;
  std::size_t periodOffset = 0;
};

/// The bookkeeping of an `every` rule.
struct Period {
  /// The world time at which the component was attached, or negative if that is not known yet.
  double since = -1;
  double done = 0;
};

}  // namespace rondel::detail
