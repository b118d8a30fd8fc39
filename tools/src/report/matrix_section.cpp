#include <rondel/components/events.hpp>

#include "balance/ring.hpp"
#include "balance/shards.hpp"
#include "report/event_tree.hpp"
#include "report/sections.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

/// A trace takes about 2 KB.
constexpr std::size_t mostTraced = 2500;
constexpr std::size_t mostLinesOfAttack = 2000;

/// Returns where its rows begin and end, or null if there is no attack.
Value addFirstAttack(EventTree& tree, const Prefab& attacker, const Prefab& defender, const Registry& registry,
                     std::uint64_t seed) {
  World world(registry, {.seed = seedOfRun(seed, 1)});
  const std::array units{world.spawn(attacker), world.spawn(defender)};
  TraceLog log(world);
  log.explain();
  log.limit(mostLinesOfAttack);
  log.nameBy([&](Handle entity) {
    if (entity == units[0].handle()) return std::string("attacker");
    return std::string(entity == units[1].handle() ? "defender" : "");
  });
  if (units[1].alive()) units[0].dispatchEvent(events::attack, {.target = units[1]});
  tree.forgetUnits();
  const std::vector<std::size_t> rows = tree.add(log, registry);
  return rows.empty() ? Value() : Value::List{rows.front(), tree.rows()};
}

Value namesOf(const std::vector<Prefab>& prefabs) {
  Value::List names;
  for (const Prefab& prefab : prefabs) names.emplace_back(prefab.name());
  return names;
}

}  // namespace

Value::Map matrixSection(const Matrix& matrix, const Registry& registry, std::uint64_t seed) {
  Value::List cells;
  EventTree tree;
  for (const Prefab& attacker : matrix.attackers) {
    for (const Prefab& defender : matrix.defenders) {
      const MatrixCell& figures = matrix.cells[cells.size()];
      Value::Map cell = cellEntries(figures);
      if (figures.attacks && figures.seconds) {
        cell.emplace_back("shown",
                          Value::Map{{"attacks", brief(*figures.attacks)}, {"seconds", brief(*figures.seconds)}});
      }
      if (matrix.cells.size() <= mostTraced)
        cell.emplace_back("rows", addFirstAttack(tree, attacker, defender, registry, seed));
      cells.emplace_back(std::move(cell));
    }
  }
  return {{"attackers", namesOf(matrix.attackers)},
          {"defenders", namesOf(matrix.defenders)},
          {"cells", cells},
          {"fight", tree.data()}};
}

}  // namespace rondel::detail
