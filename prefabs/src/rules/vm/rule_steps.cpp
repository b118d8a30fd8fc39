#include "rules/vm/rule_steps.hpp"

#include <array>
#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

const Rule& ruleOf(const HandlerInfo& handler) { return *static_cast<const Rule*>(handler.context.get()); }

/// An error ends the rule, and no more if the world has `onError`.
template <class Work>
RONDEL_INLINE void asRule(Frame& frame, Work work) {
  try {
    work();
  } catch (const Error&) {
    reportOrRethrow(*frame.world);
  }
}

RONDEL_INLINE void run(const Op* entry, Cell* cells, Frame& frame) {
  asRule(frame, [&]() RONDEL_INLINE_LAMBDA {
    if (const Op* next = entry->run(entry, cells, frame)) [[unlikely]] {
      runFrom(next, cells, frame);
    }
  });
}

/// A dispatch that is traced never comes this way.
struct RuleLoop {
  RONDEL_INLINE static Mask run(Frame& frame, const StepTable& table, Mask due) {
    std::array<Cell, stackCells> cells;
    cells[payloadCell] = Cell::of(frame.payload);
    cells[selfCell] = Cell::of(frame.subject);
    const Step* steps = table.steps;
    const std::uint32_t slot = frame.subject.slot;
    do {
      const Step& step = steps[firstPlace(due)];
      if (step.run == &ruleStep) [[likely]] {
        frame.step = &step;
        cells[ownCell] = Cell::of(step.storage->address(slot));
        lang::run(static_cast<const Op*>(step.handler->entry), cells.data(), frame);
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
  const Program& program = ruleOf(*frame.step->handler).program;
  std::array<Cell, stackCells> cells;
  cells[ownCell] = Cell::of(component);
  cells[payloadCell] = Cell::of(payload);
  cells[selfCell] = Cell::of(frame.holder);
  if (frame.world->tracing) return asRule(frame, [&] { runFrom(program.traced.data(), cells.data(), frame); });
  run(program.plain.data(), cells.data(), frame);
}

void failPeriod(Frame& frame, const std::string& fault) {
  const Rule& rule = ruleOf(*frame.step->handler);
  asRule(frame, [&] { throw RuleError(rule.where, formatted("in a rule of {}: {}", rule.component.view(), fault)); });
}

}  // namespace rondel::detail::lang
