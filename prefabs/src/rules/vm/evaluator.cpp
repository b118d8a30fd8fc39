#include "rules/vm/evaluator.hpp"

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr double mostDice = 1'000'000;

}  // namespace

Evaluator::Evaluator(const Program& program, Frame& frame, std::byte* own, Cell* scratch)
    : program_(&program),
      frame_(&frame),
      bases_{nullptr, reinterpret_cast<std::byte*>(scratch),
             const_cast<std::byte*>(reinterpret_cast<const std::byte*>(program.constants.data())), own,
             static_cast<std::byte*>(frame.payload)} {}

void Evaluator::fail(const Instruction& at, const std::string& reason) const {
  throw RuleError(program_->places[static_cast<std::size_t>(&at - program_->code.data())],
                  formatted("in a rule of {}: {}", program_->component.view(), reason));
}

inline double Evaluator::finite(const Instruction& at, double number) const {
  if (!std::isfinite(number)) failNotFinite(at);
  return number;
}

void Evaluator::failNotFinite(const Instruction& at) const {
  const bool byZero = (at.op == Opcode::divide || at.op == Opcode::remainder) && get<double>(at.b) == 0;
  fail(at, byZero ? "division by zero" : "the result is not a finite number");
}

double Evaluator::rounded(const Instruction& at) const {
  const auto step = get<double>(at.b);
  if (!(step > 0)) fail(at, formatted("the step must be above zero, not {}", step));
  const double steps = get<double>(at.a) / step;
  const double half = at.op == Opcode::round || at.op == Opcode::roundHalfDown ? 0.5 : 0;
  const double whole = at.op == Opcode::floor || at.op == Opcode::round ? std::floor(steps + half + 1e-9)
                                                                        : std::ceil(steps - half - 1e-9);
  // 29 / 100 is the 0.29 that a designer types, where 29 * 0.01 is not. Adding zero makes -0 plain.
  const double perUnit = 1 / step;
  return (perUnit == std::round(perUnit) ? whole / perUnit : whole * step) + 0.0;
}

double Evaluator::rolled(const Instruction& at) const {
  const auto count = get<double>(at.a);
  const auto sides = get<double>(at.b);
  if (count != std::floor(count) || sides != std::floor(sides) || count < 0 || count > mostDice || sides < 1 ||
      sides > 0xffff'ffff) {
    fail(at, formatted("cannot roll {} dice of {} sides: both are whole, with up to {} dice of at least one side",
                       count, sides, mostDice));
  }
  return static_cast<double>(
      frame_->world->owner->random().roll(static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(sides)));
}

std::optional<std::uint32_t> Evaluator::step(std::uint32_t index) {
  const Instruction& at = program_->code[index];
  const auto give = [&](auto value) { setCell(cell(at.result), value); };
  const auto a = [&] { return get<double>(at.a); };
  const auto b = [&] { return get<double>(at.b); };
  using enum Opcode;
  // clang-format off
  switch (at.op) {
    case copy: give(get<std::uint64_t>(at.a)); break;
    case copyFlag: give(get<bool>(at.a)); break;
    case copyCollection: give(get<Collection>(at.a)); break;
    case add: case subtract: case multiply: case divide: give(finite(at, calculated(at.op, a(), b()))); break;
    case remainder: give(finite(at, std::fmod(a(), b()))); break;
    case min: case max: give(calculated(at.op, a(), b())); break;
    case floor: case ceil: case round: case roundHalfDown: give(finite(at, rounded(at))); break;
    case roll: give(rolled(at)); break;
    case less: case atMost: case sameNumber: give(compared(at.op, a(), b())); break;
    case sameFlag: give(get<bool>(at.a) == get<bool>(at.b)); break;
    case sameText: give(get<Symbol>(at.a) == get<Symbol>(at.b)); break;
    case sameEntity: give(get<Handle>(at.a) == get<Handle>(at.b)); break;
    case negate: give(0.0 - a()); break;
    case abs: give(std::abs(a())); break;
    case invert: give(!get<bool>(at.a)); break;
    case self: give(frame_->subject); break;
    case jump: return at.index;
    case jumpIf: return get<bool>(at.a) ? at.index : index + 1;
    case jumpUnless: return get<bool>(at.a) ? index + 1 : at.index;
    case skipUnless:
      if (get<bool>(at.a)) break;
      if (frame_->world->tracing) act(at);
      return at.index;
    case end: return std::nullopt;
    default: act(at);
  }
  // clang-format on
  return index + 1;
}

}  // namespace rondel::detail
