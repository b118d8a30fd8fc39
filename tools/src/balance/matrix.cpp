#include "balance/matrix.hpp"

#include <cmath>
#include <memory>

#include "balance/fight_error.hpp"
#include "balance/ring.hpp"
#include "balance/shards.hpp"

namespace rondel::detail {
namespace {

bool differ(std::optional<double> a, std::optional<double> b) {
  if (!a || !b) return a.has_value() != b.has_value();
  return std::abs(*a - *b) > 1e-9 * std::max({1.0, *a, *b});
}

MatrixCell fillCell(Ring& ring, Bout bout, const MatrixOptions& options) {
  bout.tick = options.tick;
  MatrixCell cell;
  double attacks = 0;
  double seconds = 0;
  do {
    bout.seed = seedOfRun(options.seed, ++cell.runs);
    const Ending ending = namingFight(bout, cell.runs, [&] { return ring.fight(bout); });
    cell.rolledDice = cell.rolledDice || ending.rolledDice;
    if (ending.fighters[1].dead) {
      ++cell.kills;
      attacks += ending.fighters[0].attacks;
      seconds += ending.seconds;
    }
    if (ending.fighters[0].dead) ++cell.deaths;
  } while (cell.rolledDice && cell.runs < options.runs);
  if (cell.kills != 0) {
    cell.attacks = attacks / static_cast<double>(cell.kills);
    cell.seconds = seconds / static_cast<double>(cell.kills);
  }
  return cell;
}

}  // namespace

bool MatrixCell::differsFrom(const MatrixCell& other) const {
  return differ(attacks, other.attacks) || differ(seconds, other.seconds) || kills * other.runs != other.kills * runs ||
         deaths * other.runs != other.deaths * runs;
}

Matrix fillMatrix(Matrix matrix, const Library& library, const MatrixOptions& options) {
  const std::size_t columns = matrix.defenders.size();
  matrix.cells.resize(matrix.attackers.size() * columns);
  shareOut(matrix.cells.size(), options.crew, [&] {
    return [&, ring = std::make_shared<Ring>(library, options.maxEntities)](const Job& job) {
      const auto cell = static_cast<std::size_t>(job.number);
      matrix.cells[cell] = fillCell(
          *ring, {.first = &matrix.attackers[cell / columns], .second = &matrix.defenders[cell % columns], .job = &job},
          options);
    };
  });
  return matrix;
}

Value::Map cellEntries(const MatrixCell& cell) {
  const auto orNull = [](std::optional<double> number) { return number ? Value(*number) : Value(); };
  Value::Map entries{{"attacks", orNull(cell.attacks)}, {"seconds", orNull(cell.seconds)}};
  if (cell.rolledDice) entries.insert(entries.end(), {{"dice", true}, {"runs", cell.runs}, {"kills", cell.kills}});
  if (cell.deaths != 0) entries.emplace_back("attackerDeaths", cell.deaths);
  return entries;
}

}  // namespace rondel::detail
