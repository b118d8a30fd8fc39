// Gives each instruction its move, and lets that skip the jumps, tests and stores which only pass its result along.

#include "rules/compile/threading.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>

namespace rondel::detail {
namespace {

/// Enough for any ordinary condition, and it keeps a very long one from taking quadratic time.
constexpr int farthest = 16;
/// An unoptimised build makes calls of the jumps between moves. Going back to the evaluator at least this often keeps
/// the stack shallow.
constexpr std::uint32_t longestRun = 64;

bool isBranch(Opcode op) { return op == Opcode::jumpIf || op == Opcode::jumpUnless || op == Opcode::skipUnless; }

/// A bit for each of the quick cells.
using Cells = std::uint32_t;
static_assert(quickCells <= std::numeric_limits<Cells>::digits);

Cells cellOf(Operand operand) {
  return operand.base == Base::scratch ? Cells{1} << (operand.offset / sizeof(Cell)) : 0;
}

/// For each instruction, the cells whose values it or a later one may read. Jumps only go forward.
std::vector<Cells> cellsInUse(std::span<const Instruction> code) {
  std::vector<Cells> inUse(code.size());
  for (std::size_t index = code.size() - 1; index-- > 0;) {
    const Instruction& at = code[index];
    Cells cells = inUse[at.op == Opcode::jump ? at.index : index + 1] | (isBranch(at.op) ? inUse[at.index] : 0);
    cells = at.op == Opcode::lookup ? cells | cellOf(at.result) : cells & ~cellOf(at.result);
    const bool hasRecord = at.op == Opcode::dispatch || at.op == Opcode::queue || at.op == Opcode::attach;
    inUse[index] = cells | cellOf(at.a) | cellOf(at.b) | (hasRecord ? ~Cells{0} : 0);
  }
  return inUse;
}

class Threader {
 public:
  explicit Threader(Program& program) : program_(&program), code_(program.code), inUse_(cellsInUse(code_)) {}

  Move moveFor(std::uint32_t index) {
    from_ = index;
    const Instruction& at = code_[index];
    Move move{.a = packed(at.a), .b = packed(at.b), .result = at.result.offset, .instruction = index};
    if (isStore(at)) {
      move.a = move.b;
      return storing(move, Opcode::copy, at.b, at.b, index);
    }
    if (calculation(at.op, at.a.base, at.b.base, Base::scratch) != nullptr) return calculating(move, at);
    if (isBranch(at.op) || at.op == Opcode::invert || test(at.op, at.a.base, at.b.base, true) != nullptr)
      return testing(move, at);
    move.run = plainMove(at.op);
    if (at.op != Opcode::end) move.next = linkTo(index + 1);
    return move;
  }

 private:
  /// Where the program has come to, and what a test's cell holds by then.
  struct Lead {
    std::uint32_t index = 0;
    bool value = false;
  };

  [[nodiscard]] std::uint64_t packed(Operand operand) const {
    std::uint64_t bits = operand.offset;
    if (operand.base == Base::constants)
      std::memcpy(&bits, &program_->constants[operand.offset / sizeof(Cell)], sizeof(bits));
    return bits;
  }

  /// Whether it stores a double in the rule's own component or the payload, with no limit but its range.
  [[nodiscard]] bool isStore(const Instruction& at) const {
    if (at.op != Opcode::store) return false;
    const RuleMember& member = program_->members[at.index];
    const bool isNear = member.of == RuleMember::Of::own || member.of == RuleMember::Of::payload;
    return isNear && member.field.type->kind == FieldType::Kind::float64 && !member.field.type->shared &&
           !member.limit && !member.owner;
  }

  [[nodiscard]] bool isInUse(Operand cell, std::uint32_t index) const { return (inUse_[index] & cellOf(cell)) != 0; }

  [[nodiscard]] std::uint32_t pastJumps(std::uint32_t index) const {
    for (int hops = 0; hops < farthest && code_[index].op == Opcode::jump; ++hops) index = code_[index].index;
    return index;
  }

  /// Goes past the jumps, branches and inversions that look at nothing but `cell`.
  [[nodiscard]] Lead follow(Lead lead, Operand cell) const {
    for (int hops = 0; hops < farthest; ++hops) {
      lead.index = pastJumps(lead.index);
      const Instruction& next = code_[lead.index];
      if (isBranch(next.op) && next.a == cell) {
        lead.index = lead.value == (next.op == Opcode::jumpIf) ? next.index : lead.index + 1;
      } else if (next.op == Opcode::invert && next.a == cell && next.result == cell) {
        lead = {lead.index + 1, !lead.value};
      } else {
        break;
      }
    }
    return lead;
  }

  const Move* linkTo(std::uint32_t index) {
    index = pastJumps(index);
    if (index / longestRun == from_ / longestRun) return &program_->moves[index];
    return &program_->pauses.emplace_back(Move{.run = handOver, .instruction = index});
  }

  Move storing(Move move, Opcode op, Operand a, Operand b, std::uint32_t store) {
    const RuleMember& member = program_->members[code_[store].index];
    move.run = calculation(op, a.base, b.base, member.of == RuleMember::Of::own ? Base::own : Base::payload);
    move.result = static_cast<std::uint32_t>(member.field.offset);
    move.min = std::max(member.field.min, std::numeric_limits<double>::lowest());
    move.max = std::min(member.field.max, std::numeric_limits<double>::max());
    move.next = linkTo(store + 1);
    return move;
  }

  Move calculating(Move move, const Instruction& at) {
    const std::uint32_t next = pastJumps(from_ + 1);
    if (isStore(code_[next]) && code_[next].b == at.result && !isInUse(at.result, next + 1))
      return storing(move, at.op, at.a, at.b, next);
    move.run = calculation(at.op, at.a.base, at.b.base, Base::scratch);
    move.next = linkTo(next);
    return move;
  }

  Move testing(Move move, const Instruction& at) {
    const auto leadFor = [&](bool holds) {
      if (isBranch(at.op)) return Lead{holds == (at.op == Opcode::jumpIf) ? at.index : from_ + 1};
      return follow({from_ + 1, holds != (at.op == Opcode::invert)}, at.result);
    };
    const bool testsFlag = isBranch(at.op) || at.op == Opcode::invert;
    const bool keeps = isInUse(at.result, leadFor(true).index) || isInUse(at.result, leadFor(false).index);
    move.run = test(testsFlag ? Opcode::copyFlag : at.op, at.a.base, at.b.base, keeps);
    move.next = linkTo(leadFor(true).index);
    move.nextValue = leadFor(true).value;
    move.otherwise = linkTo(leadFor(false).index);
    move.otherValue = leadFor(false).value;
    return move;
  }

  Program* program_;
  std::span<const Instruction> code_;
  std::vector<Cells> inUse_;
  /// The instruction whose move is being made.
  std::uint32_t from_ = 0;
};

}  // namespace

void thread(Program& program) {
  if (program.cells > quickCells) return;
  program.moves.resize(program.code.size());
  Threader threader(program);
  for (std::uint32_t index = 0; index < program.code.size(); ++index) program.moves[index] = threader.moveFor(index);
  program.start = program.moves.front();
}

}  // namespace rondel::detail
