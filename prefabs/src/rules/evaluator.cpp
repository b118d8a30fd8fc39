#include "rules/evaluator.hpp"

#include <fmt/core.h>

namespace rondel::detail {
namespace {

constexpr double mostDice = 1'000'000;
constexpr int mostPeriods = 1'000'000;

const Program& programOf(const Step& step) { return *static_cast<const Program*>(step.handler->context.get()); }

void goOn(Frame& frame, const Step* step) {
  if (frame.flags == 0 && step[1].run != nullptr) step[1].run(frame, step + 1);
}

// Not inlined, so that its cells are off the stack again before the next step runs.
template <std::size_t Cells>
[[gnu::noinline]] void evaluateWith(Frame& frame, const Step& step) {
  std::array<Cell, Cells> scratch;  // Not cleared: the checker sees to it that a cell is written before it is read.
  Evaluator(programOf(step), frame, step.pool->address(frame.self.slot), scratch.data()).run();
}

/// Nested dispatches pile their cells up on the stack, so an ordinary rule takes only a few.
void evaluate(Frame& frame, const Step& step) {
  constexpr std::size_t few = 32;
  (programOf(step).cells <= few ? evaluateWith<few> : evaluateWith<scratchCells>)(frame, step);
}

}  // namespace

void ruleStep(Frame& frame, const Step* step) {
  frame.step = step;
  evaluate(frame, *step);
  goOn(frame, step);
}

void periodicStep(Frame& frame, const Step* step) {
  frame.step = step;
  const Program& program = programOf(*step);
  const Entity self(*frame.world, frame.self);
  const double now = frame.world->owner->time();
  for (int ran = 0; self.alive() && step->pool->has(frame.self.slot); ++ran) {
    auto& period = *reinterpret_cast<Period*>(step->pool->address(frame.self.slot) + program.periodOffset);
    if (period.since < 0) period.since = now;
    const double end = period.since + (period.done + 1) * program.every - 1e-6;
    if (end > now || end > now + self.timeLeft(program.component).value_or(0)) break;
    if (ran == mostPeriods)
      throw RuleError(program.where, fmt::format("this rule is due more than {} times in one update", mostPeriods));
    ++period.done;
    evaluate(frame, *step);
  }
  goOn(frame, step);
}

Evaluator::Evaluator(const Program& program, Frame& frame, std::byte* own, Cell* scratch)
    : program_(&program),
      frame_(&frame),
      bases_{reinterpret_cast<std::byte*>(scratch),
             const_cast<std::byte*>(reinterpret_cast<const std::byte*>(program.constants.data())), own,
             static_cast<std::byte*>(frame.payload)} {}

void Evaluator::fail(const Instruction& at, const std::string& reason) const {
  throw RuleError(program_->places[static_cast<std::size_t>(&at - program_->code.data())],
                  fmt::format("in a rule of {}: {}", program_->component.view(), reason));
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
  if (!(step > 0)) fail(at, fmt::format("the step must be above zero, not {}", step));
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
    fail(at, fmt::format("cannot roll {} dice of {} sides: both are whole, with up to {} dice of at least one side",
                         count, sides, mostDice));
  }
  return static_cast<double>(
      frame_->world->owner->random().roll(static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(sides)));
}

inline void Evaluator::storeNumber(const Instruction& at) const {
  const auto number = get<double>(at.b);
  const Field& field = program_->members[at.index].field;
  if (number >= field.min && number <= field.max && std::isfinite(number)) [[likely]] {
    setCell(cell(at.a), number);
  } else {
    store(at);
  }
}

void Evaluator::run() {
  const Instruction* const code = program_->code.data();
  std::byte* const scratch = bases_[Operand::scratch];
  const bool tracing = frame_->world->tracing();
  for (const Instruction* next = code;;) {
    const Instruction& at = *next++;
    const auto give = [&](auto value) { setCell(scratch + at.result.offset, value); };
    const auto decide = [&](bool value) {
      if (tracing) return give(value);  // The trace is told of each condition that is false.
      if (value) {
        give(at.ifTrue.value);
        next = code + at.ifTrue.next;
      } else {
        give(at.ifFalse.value);
        next = code + at.ifFalse.next;
      }
    };
    const auto a = [&] { return get<double>(at.a); };
    const auto b = [&] { return get<double>(at.b); };
    // clang-format off
    switch (at.op) {
      case Opcode::copy: give(get<std::uint64_t>(at.a)); break;
      case Opcode::copyFlag: decide(get<bool>(at.a)); break;
      case Opcode::copyCollection: give(get<Collection>(at.a)); break;
      case Opcode::add: give(finite(at, a() + b())); break;
      case Opcode::subtract: give(finite(at, a() - b())); break;
      case Opcode::multiply: give(finite(at, a() * b())); break;
      case Opcode::divide: give(finite(at, a() / b())); break;
      case Opcode::remainder: give(finite(at, std::fmod(a(), b()))); break;
      case Opcode::min: give(std::min(a(), b())); break;
      case Opcode::max: give(std::max(a(), b())); break;
      case Opcode::floor: case Opcode::ceil: case Opcode::round: case Opcode::roundHalfDown: give(finite(at, rounded(at))); break;
      case Opcode::roll: give(rolled(at)); break;
      case Opcode::less: decide(a() < b()); break;
      case Opcode::atMost: decide(a() <= b()); break;
      case Opcode::sameNumber: decide(a() == b()); break;
      case Opcode::sameFlag: decide(get<bool>(at.a) == get<bool>(at.b)); break;
      case Opcode::sameText: decide(get<Symbol>(at.a) == get<Symbol>(at.b)); break;
      case Opcode::sameEntity: decide(get<Handle>(at.a) == get<Handle>(at.b)); break;
      case Opcode::negate: give(0.0 - a()); break;
      case Opcode::abs: give(std::abs(a())); break;
      case Opcode::invert: decide(!get<bool>(at.a)); break;
      case Opcode::self: give(frame_->self); break;
      case Opcode::jump: next = code + at.index; break;
      case Opcode::jumpIf: if (get<bool>(at.a)) next = code + at.index; break;
      case Opcode::jumpUnless: if (!get<bool>(at.a)) next = code + at.index; break;
      case Opcode::skipUnless:
        if (get<bool>(at.a)) break;
        if (tracing) act(at);
        next = code + at.index;
        break;
      case Opcode::storeNumber: storeNumber(at); break;
      case Opcode::store: store(at); break;
      case Opcode::end: return;
      default: act(at);
    }
    // clang-format on
  }
}

}  // namespace rondel::detail
