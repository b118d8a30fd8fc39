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

  /// `give(cells)` writes the arguments. `T` is a bool or a double, or a `Value` for any result.
  template <class T, class Give>
  RONDEL_INLINE T as(const Formula& formula, Give give) {
    if (!formula.program) return formula.constant.as<T>();
    Cell* cells = arena.take(formula.program->cells);
    cells[resultCell] = {};
    give(cells + 1);
    runFrom(formula.program->plain.data(), cells, frame_);
    if constexpr (std::is_same_v<T, Value>) {
      return toValue(cells[resultCell], known(formula.type), arena);
    } else {
      return cells[resultCell].as<T>();
    }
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
    if (!run.as<bool>(modifier.condition, give)) return;
    for (const auto& [name, place, amount] : modifier.terms) into.add(name, run.as<double>(amount, give), place);
    if (modifier.key.program || !modifier.key.constant.isNull()) into.key = run.as<Value>(modifier.key, give);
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
  Run run(viewOf(holder.world()));
  const auto give = [&](Cell* cells) { cells[0] = Cell::of(holder.handle()); };
  if (known(formula.type).kind != Type::Kind::flag) return run.as<double>(formula, give);
  return run.as<bool>(formula, give) ? 1 : 0;
}

Cell sharedNumber(const Call& call) {
  return Cell::of(sharedPart(call.view(), static_cast<std::uint32_t>(call.site.number)));
}

Cell sharedFlag(const Call& call) { return Cell::of(sharedNumber(call).number() != 0); }

double evaluateFormula(const Formula& formula, WorldView& world, double base,
                       std::span<const std::vector<double>> amounts) {
  Run run(world);
  const auto give = [&](Cell* cells) {
    *cells++ = Cell::of(base);
    for (const std::vector<double>& term : amounts) {
      *cells = term.empty() ? Cell{} : run.arena.row(term.size());
      std::ranges::transform(term, cells++->items().begin(), Cell::of<double>);
    }
  };
  return run.as<double>(formula, give);
}

}  // namespace rondel::detail::lang
