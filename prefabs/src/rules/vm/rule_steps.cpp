#include "rules/vm/rule_steps.hpp"

#include "format.hpp"
#include "rules/vm/evaluator.hpp"

namespace rondel::detail {
namespace {

constexpr int mostPeriods = 1'000'000;

const Program& programOf(const HandlerInfo& handler) { return *static_cast<const Program*>(handler.context.get()); }
const Program& programOf(const Step& step) { return programOf(*step.handler); }

// Scratch cells are not cleared: the checker sees to it that each is written before it is read.

/// For a rule that is traced, or has no moves. Its cells may be many, so they are not on the call stack.
void evaluateAll(Frame& frame) {
  RunStack<std::vector<Cell>> memory;
  std::vector<Cell>& scratch = memory.add();
  scratch.resize(std::max(scratch.size(), programOf(*frame.step).cells));
  Evaluator evaluator(programOf(*frame.step), frame, frame.step->storage->address(frame.subject.slot), scratch.data());
  for (std::optional<std::uint32_t> next = 0; next;) next = evaluator.step(*next);
}

/// The evaluator and the moves take turns from here on.
RONDEL_NOINLINE void evaluateFrom(const Move* move, Frame& frame, Cell* scratch) {
  const Program& program = programOf(*frame.step);
  if (program.moves.empty()) return evaluateAll(frame);
  std::byte* own = frame.step->storage->address(frame.subject.slot);
  Evaluator evaluator(program, frame, own, scratch);
  while (move != nullptr) {
    const std::optional<std::uint32_t> next = evaluator.step(move->instruction);
    if (!next) return;
    move = &program.moves[*next];
    move = move->run(move, scratch->bytes, own, static_cast<std::byte*>(frame.payload),
                     std::bit_cast<HandleBits>(frame.subject));
  }
}

/// The seconds from the start of its count to the end of a rule's next period. Ten updates of 0.1 s fall just short of
/// a second, and the allowance for that must stay well below one period.
double secondsNeeded(const Program& program, const Period& period) {
  return (period.done + 1) * program.every - std::min(1e-6, program.every / 1000);
}

RONDEL_INLINE void runMoves(const Step& step, Cell* scratch, std::byte* own, void* payload, Frame& frame) {
  const Move& start = programOf(step).start;
  if (const Move* move = start.run(&start, scratch->bytes, own, static_cast<std::byte*>(payload),
                                   std::bit_cast<HandleBits>(frame.subject))) [[unlikely]] {
    evaluateFrom(move, frame, scratch);
  }
}

/// A dispatch that is traced never comes this way.
struct RuleLoop {
  RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due) {
    std::array<Cell, quickCells> scratch;
    const Step* steps = table.steps;
    const std::uint32_t slot = frame.subject.slot;
    do {
      const Step& step = steps[firstPlace(due)];
      if (step.run == &ruleStep) [[likely]] {
        frame.step = &step;
        runMoves(step, scratch.data(), step.storage->address(slot), frame.payload, frame);
      } else {
        runHandlerStep(frame, step, slot, frame.payload);
      }
      due &= due - 1;
    } while (due != 0 && frame.flags == 0);
    return due;
  }
};

}  // namespace

const Runner ruleRunner{&enter<RuleLoop>, &runPart<RuleLoop>};

void ruleStep(void* component, void* payload, Frame& frame) {
  // Moves would skip the conditions that the trace is told of.
  if (frame.world->tracing) [[unlikely]] {
    return evaluateAll(frame);
  }
  std::array<Cell, quickCells> scratch;
  runMoves(*frame.step, scratch.data(), static_cast<std::byte*>(component), payload, frame);
}

void periodicStep(void* component, void* payload, Frame& frame) {
  const Step& step = *frame.step;
  const Program& program = programOf(step);
  const Entity self(*frame.world, frame.subject);
  const double now = frame.world->owner->time();
  for (int ran = 0; self.alive() && step.storage->has(frame.subject.slot); ++ran) {
    auto& period = *reinterpret_cast<Period*>(static_cast<std::byte*>(component) + program.periodOffset);
    if (period.since < 0) period.since = now;
    if (secondsNeeded(program, period) >
        now - period.since + std::min(self.timeLeft(program.component).value_or(0), 0.0))
      break;
    if (ran == mostPeriods)
      throw RuleError(program.where, formatted("this rule is due more than {} times in one update", mostPeriods));
    ++period.done;
    ruleStep(component, payload, frame);
  }
}

double nextPeriodEnd(const TypeInfo& type, const void* component) {
  double first = HUGE_VAL;
  for (const HandlerInfo& handler : type.handlers) {
    const Program& program = programOf(handler);
    if (program.every == 0) continue;
    const auto& period =
        *reinterpret_cast<const Period*>(static_cast<const std::byte*>(component) + program.periodOffset);
    // A little early, as this sum rounds otherwise than the test in `periodicStep`.
    const double end = (period.since + secondsNeeded(program, period)) * (1 - 1e-12);
    first = period.since >= 0 && end >= 0 ? std::min(first, end) : 0;
  }
  return first;
}

}  // namespace rondel::detail
