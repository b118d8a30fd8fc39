#include "rules/vm/modifiers.hpp"

#include <algorithm>
#include <utility>

#include "rules/vm/convert.hpp"

namespace rondel::detail::lang {
namespace {

/// Each run has the whole budget of work to itself, as how often stats are worked out is no part of the state.
class Run {
 public:
  explicit Run(WorldView& world) : frame_{.world = &world}, work_(std::exchange(world.work, 0)) {}
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() {
    frame_.world->work = work_;
    arena.release(mark_);
  }

  /// `give(cells)` writes the arguments.
  template <class Give>
  Value operator()(const Formula& formula, Give give) {
    if (!formula.program) return formula.constant;
    Cell* cells = arena.take(formula.program->cells);
    cells[resultCell] = {};
    give(cells + 1);
    runFrom(formula.program->plain.data(), cells, frame_);
    return toValue(cells[resultCell], known(formula.type), arena);
  }

  Arena& arena = threadScratch().arena;

 private:
  Frame frame_;
  std::int64_t work_;
  Arena::Mark mark_ = arena.mark();
};

}  // namespace

void evaluateModifier(const ModifierInfo& info, const void* /*component*/, Entity holder, Entity subject,
                      Contribution& into) {
  const auto& modifier = *static_cast<const Modifier*>(info.context.get());
  Run run(viewOf(holder.world()));
  const auto give = [&](Cell* cells) {
    cells[0] = Cell::of(holder.handle());
    cells[1] = Cell::of(subject.handle());
  };
  try {
    if (!run(modifier.condition, give).as<bool>()) return;
    for (const auto& [term, amount] : modifier.terms) into.add(term, run(amount, give).as<double>());
    into.key = run(modifier.key, give);
  } catch (const RuleError&) {
    throw;
  } catch (const RunawayError&) {
    throw;
  } catch (const Error& error) {
    throw RuleError(modifier.where, error.what());
  }
}

double evaluatePart(const ModifierInfo& info, std::uint32_t part, Entity holder) {
  const Formula& formula = static_cast<const Modifier*>(info.context.get())->parts[part];
  const Value value = Run(viewOf(holder.world()))(formula, [&](Cell* cells) { cells[0] = Cell::of(holder.handle()); });
  return known(formula.type).kind == Type::Kind::flag ? static_cast<double>(value.as<bool>()) : value.as<double>();
}

Cell sharedNumber(const Call& call) {
  return Cell::of(sharedPart(call.view(), static_cast<std::uint32_t>(call.site.number)));
}

Cell sharedFlag(const Call& call) { return Cell::of(sharedNumber(call).number() != 0); }

double evaluateFormula(const Formula& formula, std::span<const Symbol> names, WorldView& world,
                       const Registry::StatTerms& terms) {
  Run run(world);
  const auto give = [&](Cell* cells) {
    *cells++ = Cell::of(terms.base);
    for (const Symbol name : names) {
      const std::span<const double> amounts = terms[name];
      *cells = run.arena.row(amounts.size());
      std::ranges::transform(amounts, cells++->items().begin(), Cell::of<double>);
    }
  };
  return run(formula, give).as<double>();
}

}  // namespace rondel::detail::lang
