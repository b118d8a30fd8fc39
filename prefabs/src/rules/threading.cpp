#include "rules/shortcuts.hpp"

namespace rondel::detail {
namespace {

/// Enough for any ordinary condition, and it keeps a very long one from taking quadratic time.
constexpr int farthest = 16;

/// Where the program comes to after `from` has given `value`, past the jumps and inversions that only look at that.
Shortcut follow(const std::vector<Instruction>& code, std::uint32_t from, bool value) {
  const Operand cell = code[from].result;
  Shortcut shortcut{from + 1, value};
  for (int hops = 0; hops < farthest; ++hops) {
    const Instruction& next = code[shortcut.next];
    const bool tests = next.op == Opcode::jumpIf || next.op == Opcode::jumpUnless || next.op == Opcode::skipUnless;
    if (next.op == Opcode::jump) {
      shortcut.next = next.index;
    } else if (tests && next.a == cell) {
      shortcut.next = shortcut.value == (next.op == Opcode::jumpIf) ? next.index : shortcut.next + 1;
    } else if (next.op == Opcode::invert && next.a == cell && next.result == cell) {
      shortcut = {shortcut.next + 1, !shortcut.value};
    } else {
      break;
    }
  }
  return shortcut;
}

bool isPlainNumber(const RuleMember& member) {
  const bool isNear = member.of == RuleMember::Of::own || member.of == RuleMember::Of::payload;
  return isNear && member.field.type->kind == FieldType::Kind::float64 && !member.field.type->shared && !member.limit;
}

}  // namespace

void addShortcuts(Program& program) {
  for (std::uint32_t index = 0; index + 1 < program.code.size(); ++index) {
    Instruction& at = program.code[index];
    at.ifFalse = follow(program.code, index, false);
    at.ifTrue = follow(program.code, index, true);
    if (at.op != Opcode::store || !isPlainNumber(program.members[at.index])) continue;
    const RuleMember& member = program.members[at.index];
    at.op = Opcode::storeNumber;
    at.a = Operand::at(member.of == RuleMember::Of::own ? Operand::own : Operand::payload, member.field.offset);
  }
}

}  // namespace rondel::detail
