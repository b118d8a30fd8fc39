// `rondel diff`

#include <algorithm>
#include <map>
#include <rondel/prefabs/detail/text.hpp>

#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "format.hpp"
#include "markdown.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

using Places = std::map<std::string_view, std::size_t>;

/// One library's matrix, by name.
class Side {
 public:
  explicit Side(Matrix filled)
      : matrix(std::move(filled)), rows(placesOf(matrix.attackers)), columns(placesOf(matrix.defenders)) {}

  [[nodiscard]] const MatrixCell* find(std::string_view attacker, std::string_view defender) const {
    const auto row = rows.find(attacker);
    const auto column = columns.find(defender);
    return row != rows.end() && column != columns.end() ? &matrix.at(row->second, column->second) : nullptr;
  }

  Matrix matrix;
  Places rows;
  Places columns;

 private:
  static Places placesOf(const std::vector<Prefab>& prefabs) {
    Places places;
    for (const Prefab& prefab : prefabs) places.emplace(prefab.name(), places.size());
    return places;
  }
};

/// Either cell is null if its library lacks one of the two units.
struct Change {
  std::string_view attacker;
  std::string_view defender;
  const MatrixCell* before = nullptr;
  const MatrixCell* after = nullptr;
};

std::vector<Change> changesBetween(const Side& before, const Side& after) {
  std::vector<Change> changes;
  for (const Side* side : {&after, &before}) {
    for (const Prefab& attacker : side->matrix.attackers) {
      for (const Prefab& defender : side->matrix.defenders) {
        const Change change{attacker.name(), defender.name(), before.find(attacker.name(), defender.name()),
                            after.find(attacker.name(), defender.name())};
        const bool inBoth = change.before != nullptr && change.after != nullptr;
        if (!inBoth || (side == &after && change.after->differsFrom(*change.before))) changes.push_back(change);
      }
    }
  }
  return changes;
}

/// "8 attacks, was 9". Numbers that would look the same get all their digits.
std::string wasText(double now, double was, std::string_view unit) {
  const bool close = brief(now) == brief(was);
  return formatted("{} {}, was {}", close ? rounded(now) : brief(now), unit, close ? rounded(was) : brief(was));
}

std::string attacksText(double attacks) { return brief(attacks) + (attacks == 1 ? " attack" : " attacks"); }

const char* noKillText(const MatrixCell& cell) { return cell.deaths != 0 ? "never (it dies first)" : "never"; }

std::string figures(const MatrixCell& was, const MatrixCell& now) {
  const double attacks = now.attacks.value_or(0);
  const double seconds = now.seconds.value_or(0);
  if (!was.attacks && !now.attacks) return formatted("{}, was {}", noKillText(now), noKillText(was));
  if (!was.attacks) return formatted("{} ({} s), was {}", attacksText(attacks), brief(seconds), noKillText(was));
  if (!now.attacks) return formatted("{}, was {}", noKillText(now), attacksText(*was.attacks));
  const std::string time = rounded(seconds) != rounded(was.seconds.value_or(0))
                               ? wasText(seconds, was.seconds.value_or(0), "s")
                               : brief(seconds) + " s";
  if (attacks == *was.attacks) return formatted("{} (still {})", time, attacksText(attacks));
  return formatted("{} ({})", wasText(attacks, *was.attacks, attacks == 1 ? "attack" : "attacks"), time);
}

std::string deathText(const MatrixCell& was, const MatrixCell& now) {
  if (!now.attacks || was.deaths * now.runs == now.deaths * was.runs) return {};
  if (now.runs > 1) return formatted("; it dies in {} of {} runs", now.deaths, now.runs);
  return now.deaths != 0 ? "; it dies too" : "; it survives";
}

std::string diceText(const MatrixCell& was, const MatrixCell& now) {
  if (!was.rolledDice && !now.rolledDice) return {};
  const std::string text = formatted("; dice: the mean of {}", counted(std::max(was.runs, now.runs), "run"));
  if (was.kills == was.runs && now.kills == now.runs) return text;
  return formatted("{}, kills in {} of {}, was {} of {}", text, now.kills, now.runs, was.kills, was.runs);
}

using Escape = std::string (*)(std::string_view);

/// A unit that comes or goes changes a whole row or column, which one line says.
void addUnits(std::vector<std::string>& lines, const Places& own, const Places& other, std::string_view what,
              Escape escape) {
  for (const auto& unit : own) {
    if (!other.contains(unit.first)) lines.push_back(formatted("{} is {}", escape(unit.first), what));
  }
}

std::string asText(const std::vector<Change>& changes, const Side& before, const Side& after, bool markdown) {
  const Escape escape = markdown ? escapeMarkdown : plain;
  std::vector<std::string> lines;
  for (const auto& [attacker, defender, was, now] : changes) {
    if (was == nullptr || now == nullptr) continue;
    lines.push_back(formatted("{} kills {}: {}{}", escape(attacker), escape(defender),
                              figures(*was, *now) + deathText(*was, *now), diceText(*was, *now)));
  }
  addUnits(lines, after.rows, before.rows, "a new attacker", escape);
  addUnits(lines, after.columns, before.columns, "a new defender", escape);
  addUnits(lines, before.rows, after.rows, "no longer an attacker", escape);
  addUnits(lines, before.columns, after.columns, "no longer a defender", escape);
  if (changes.empty()) return formatted("No change in {}.\n", counted(after.matrix.cells.size(), "fight"));
  std::string text;
  for (const std::string& line : lines) text += (markdown ? "- " : "") + line + '\n';
  return text;
}

std::string asJson(const std::vector<Change>& changes) {
  const auto valueOf = [](const MatrixCell* cell) { return cell != nullptr ? Value(cellEntries(*cell)) : Value(); };
  Value::List cells;
  for (const auto& [attacker, defender, was, now] : changes) {
    cells.emplace_back(
        Value::Map{{"attacker", attacker}, {"defender", defender}, {"old", valueOf(was)}, {"new", valueOf(now)}});
  }
  return toJson(Value::Map{{"cells", std::move(cells)}}, 2) + '\n';
}

}  // namespace

Status diffCommand(const Request& request, Console& console) {
  if (comparesStudies(request)) return diffStudiesCommand(request, console);
  if (request.exact) throw Error("--exact is for two studies: scenario files that have measures");
  const std::array libraries{loadPrefabs(request, {pathFromText(request.pair[0])}, console),
                             loadPrefabs(request, {pathFromText(request.pair[1])}, console)};
  requireFighters(request, libraries);
  const Side before(runMatrix(request, libraries[0], console));
  const Side after(runMatrix(request, libraries[1], console));
  const std::vector<Change> changes = changesBetween(before, after);
  deliver(request, console, request.json ? asJson(changes) : asText(changes, before, after, request.markdown));
  return changes.empty() ? Status::ok : Status::failed;
}

}  // namespace rondel::detail
