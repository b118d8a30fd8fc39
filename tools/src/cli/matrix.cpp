// `rondel matrix`

#include <algorithm>

#include "balance/ring.hpp"
#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

/// Calls `visit(attacker, defender, cell)` for each cell.
template <class Visit>
void forCells(const Matrix& matrix, Visit visit) {
  for (std::size_t row = 0; row < matrix.attackers.size(); ++row) {
    for (std::size_t column = 0; column < matrix.defenders.size(); ++column)
      visit(matrix.attackers[row].name(), matrix.defenders[column].name(), matrix.at(row, column));
  }
}

std::string asJson(const Matrix& matrix) {
  Value::List cells;
  forCells(matrix, [&](std::string_view attacker, std::string_view defender, const MatrixCell& cell) {
    Value::Map entries = cellEntries(cell);
    entries.insert(entries.begin(), {{"attacker", attacker}, {"defender", defender}});
    cells.emplace_back(std::move(entries));
  });
  return toJson(Value::Map{{"cells", std::move(cells)}}, 2) + '\n';
}

std::string matrixCsv(const Matrix& matrix) {
  const auto number = [](std::optional<double> value) { return value ? rounded(*value) : ""; };
  std::string csv = "attacker,defender,attacks,seconds,runs,kills,attackerDeaths\n";
  forCells(matrix, [&](std::string_view attacker, std::string_view defender, const MatrixCell& cell) {
    csv += formatted("{},{},{},{},{},{},{}\n", escapeCsv(attacker), escapeCsv(defender), number(cell.attacks),
                     number(cell.seconds), cell.runs, cell.kills, cell.deaths);
  });
  return csv;
}

std::string cellText(const MatrixCell& cell) {
  if (!cell.attacks || !cell.seconds) return cell.deaths != 0 ? "dies" : "never";
  const std::string kills = cell.kills < cell.runs ? formatted(" {}/{}", cell.kills, cell.runs) : "";
  return formatted("{}{} ({} s){}{}", cell.rolledDice ? "~" : "", brief(*cell.attacks), brief(*cell.seconds), kills,
                   cell.deaths != 0 ? " †" : "");
}

std::string legend(const Matrix& matrix) {
  const auto any = [&](auto test) { return std::ranges::any_of(matrix.cells, test); };
  std::string text;
  if (const auto dice = std::ranges::find_if(matrix.cells, &MatrixCell::rolledDice); dice != matrix.cells.end())
    text += formatted("~ The rules roll dice: this is the mean of {}.\n", counted(dice->runs, "seeded run"));
  if (any([](const MatrixCell& cell) { return cell.kills != 0 && cell.kills < cell.runs; }))
    text += "n/m: only n of the m runs ended in a kill, and the mean is of those.\n";
  if (any([](const MatrixCell& cell) { return cell.kills + cell.deaths == 0; }))
    text += formatted("never: not within {} attacks.\n", mostAttacks);
  if (any([](const MatrixCell& cell) { return cell.kills == 0 && cell.deaths != 0; }))
    text += "dies: the attacker dies first.\n";
  if (any([](const MatrixCell& cell) { return cell.kills != 0 && cell.deaths != 0; }))
    text += "† The attacker dies too, at least in some runs.\n";
  return text.empty() ? text : '\n' + text;
}

/// A grid if that fits on a screen, and otherwise a line for each cell.
std::string matrixText(const Matrix& matrix) {
  constexpr std::size_t widest = 160;
  Rows grid{{"attacker \\ defender"}};
  Rows list{{"attacker", "defender", "attacks (seconds)"}};
  for (const Prefab& defender : matrix.defenders) grid.front().push_back(plain(defender.name()));
  forCells(matrix, [&](std::string_view attacker, std::string_view defender, const MatrixCell& cell) {
    if (grid.back().size() > matrix.defenders.size()) grid.push_back({plain(attacker)});
    grid.back().push_back(cellText(cell));
    list.push_back({plain(attacker), plain(defender), cellText(cell)});
  });
  const std::string text = table(grid);
  return (text.find('\n') <= widest ? "Attacks (and seconds) to kill\n\n" + text : table(list)) + legend(matrix);
}

}  // namespace

Status matrixCommand(const Request& request, Console& console) {
  const Library library = loadPrefabs(request, request.paths, console);
  requireFighters(request, {&library, 1});
  const Matrix matrix = runMatrix(request, library, console);
  const auto format = request.csv ? matrixCsv : matrixText;
  deliver(request, console, request.json ? asJson(matrix) : format(matrix));
  return Status::ok;
}

}  // namespace rondel::detail
