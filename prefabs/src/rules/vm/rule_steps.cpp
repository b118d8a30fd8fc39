#include "rules/vm/rule_steps.hpp"

#include "format.hpp"
#include "rules/vm/evaluator.hpp"

namespace rondel::detail {
namespace {

constexpr int mostPeriods = 1'000'000;

const Program& programOf(const Step& step) { return *static_cast<const Program*>(step.context); }

void goOn(Frame& frame, const Step* next) {
  if (frame.flags == 0 && next->run != nullptr) next->run(frame, next);
}

// Scratch cells are not cleared: the checker sees to it that each is written before it is read. The functions that hold
// them stay out of line, so that the cells are off the stack again before the next step runs.

/// For a rule that is traced, or has no moves. Its cells may be many, so they are not on the call stack.
void evaluateAll(Frame& frame) {
  RunStack<std::vector<Cell>> memory;
  std::vector<Cell>& scratch = memory.add();
  scratch.resize(std::max(scratch.size(), programOf(*frame.step).cells));
  Evaluator evaluator(programOf(*frame.step), frame, frame.step->pool->address(frame.self.slot), scratch.data());
  for (std::optional<std::uint32_t> next = 0; next;) next = evaluator.step(*next);
}

/// What the rules of one dispatch have in common.
class Runner {
 public:
  explicit Runner(Frame& frame)
      : frame_(&frame),
        payload_(static_cast<std::byte*>(frame.payload)),
        self_(std::bit_cast<HandleBits>(frame.self)),
        slot_(frame.self.slot) {}

  [[gnu::always_inline]] void run(const Step& step, Cell* scratch) const {
    const Program& program = programOf(step);
    std::byte* own = step.pool->address(slot_);
    if (const Move* move = program.start.run(&program.start, scratch->bytes, own, payload_, self_)) [[unlikely]] {
      evaluateFrom(move, *frame_, scratch);
    }
  }

 private:
  /// The evaluator and the moves take turns from here on.
  [[gnu::noinline]] static void evaluateFrom(const Move* move, Frame& frame, Cell* scratch) {
    const Program& program = programOf(*frame.step);
    if (program.moves.empty()) return evaluateAll(frame);
    std::byte* own = frame.step->pool->address(frame.self.slot);
    Evaluator evaluator(program, frame, own, scratch);
    while (move != nullptr) {
      const std::optional<std::uint32_t> next = evaluator.step(move->instruction);
      if (!next) return;
      move = &program.moves[*next];
      move = move->run(move, scratch->bytes, own, static_cast<std::byte*>(frame.payload),
                       std::bit_cast<HandleBits>(frame.self));
    }
  }

  Frame* frame_;
  std::byte* payload_;
  HandleBits self_;
  std::uint32_t slot_;
};

/// Runs a rule and those that follow it at once. Returns the step after them.
[[gnu::noinline]] const Step* runRules(Frame& frame, const Step* step) {
  std::array<Cell, quickCells> scratch;
  const Runner runner(frame);
  do {
    frame.step = step;
    runner.run(*step++, scratch.data());
  } while (frame.flags == 0 && step->run == &ruleStep);
  return step;
}

[[gnu::noinline]] void runPeriods(Frame& frame, const Step* step) {
  std::array<Cell, quickCells> scratch;
  const Program& program = programOf(*step);
  const Entity self(*frame.world, frame.self);
  const double now = frame.world->owner->time();
  for (int ran = 0; self.alive() && step->pool->has(frame.self.slot); ++ran) {
    auto& period = *reinterpret_cast<Period*>(step->pool->address(frame.self.slot) + program.periodOffset);
    if (period.since < 0) period.since = now;
    // Ten updates of 0.1 s fall just short of a second. The allowance for that must stay well below one period.
    const double needed = (period.done + 1) * program.every - std::min(1e-6, program.every / 1000);
    if (needed > now - period.since + std::min(self.timeLeft(program.component).value_or(0), 0.0)) break;
    if (ran == mostPeriods)
      throw RuleError(program.where, formatted("this rule is due more than {} times in one update", mostPeriods));
    ++period.done;
    if (frame.world->tracing()) {
      evaluateAll(frame);
    } else {
      Runner(frame).run(*step, scratch.data());
    }
  }
}

}  // namespace

void ruleStep(Frame& frame, const Step* step) {
  if (!frame.world->tracing()) [[likely]] {
    return goOn(frame, runRules(frame, step));
  }
  frame.step = step;
  evaluateAll(frame);
  goOn(frame, step + 1);
}

void periodicStep(Frame& frame, const Step* step) {
  frame.step = step;
  runPeriods(frame, step);
  goOn(frame, step + 1);
}

}  // namespace rondel::detail
