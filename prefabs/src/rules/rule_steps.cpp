#include "rules/rule_steps.hpp"

#include <fmt/core.h>

#include "rules/evaluator.hpp"

namespace rondel::detail {
namespace {

constexpr int mostPeriods = 1'000'000;

const Program& programOf(const Step& step) { return *static_cast<const Program*>(step.context); }

void goOn(Frame& frame, const Step* next) {
  if (frame.flags == 0 && next->run != nullptr) next->run(frame, next);
}

// Scratch cells are not cleared: the checker sees to it that each is written before it is read. The functions that hold
// them stay out of line, so that the cells are off the stack again before the next step runs.

template <std::size_t Cells>
[[gnu::noinline]] void evaluateAll(const Program& program, Frame& frame, std::byte* own) {
  std::array<Cell, Cells> scratch;
  Evaluator evaluator(program, frame, own, scratch.data());
  for (std::optional<std::uint32_t> next = 0; next;) next = evaluator.step(*next);
}

[[gnu::always_inline]] inline const Move* runMoves(const Move& first, Frame& frame, std::byte* own, Cell* scratch) {
  return first.run(&first, scratch->bytes, own, static_cast<std::byte*>(frame.payload), frame.self);
}

/// The evaluator and the moves take turns from here on.
[[gnu::noinline]] void evaluateFrom(const Move* move, const Program& program, Frame& frame, std::byte* own,
                                    Cell* scratch) {
  Evaluator evaluator(program, frame, own, scratch);
  while (move != nullptr) {
    const std::optional<std::uint32_t> next = evaluator.step(move->instruction);
    move = next ? runMoves(program.moves[*next], frame, own, scratch) : nullptr;
  }
}

using Scratch = std::array<Cell, quickCells + 1>;

[[gnu::always_inline]] inline void evaluate(Frame& frame, const Step& step, Scratch& scratch) {
  const Program& program = programOf(step);
  std::byte* own = step.pool->address(frame.self.slot);
  if (program.moves.empty()) [[unlikely]] {
    evaluateAll<scratchCells>(program, frame, own);
  } else if (frame.world->tracing()) [[unlikely]] {
    evaluateAll<quickCells>(program, frame, own);  // Moves would skip the conditions that the trace is told of.
  } else if (const Move* move = runMoves(program.moves.front(), frame, own, scratch.data())) {
    evaluateFrom(move, program, frame, own, scratch.data());
  }
}

/// Runs a rule and those that follow it at once. Returns the step after them.
[[gnu::noinline]] const Step* runRules(Frame& frame, const Step* step) {
  Scratch scratch;
  do {
    frame.step = step;
    evaluate(frame, *step++, scratch);
  } while (frame.flags == 0 && step->run == &ruleStep);
  return step;
}

[[gnu::noinline]] void runPeriods(Frame& frame, const Step* step) {
  Scratch scratch;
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
    evaluate(frame, *step, scratch);
  }
}

}  // namespace

void ruleStep(Frame& frame, const Step* step) { goOn(frame, runRules(frame, step)); }

void periodicStep(Frame& frame, const Step* step) {
  frame.step = step;
  runPeriods(frame, step);
  goOn(frame, step + 1);
}

}  // namespace rondel::detail
