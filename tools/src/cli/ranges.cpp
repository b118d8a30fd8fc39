#include "cli/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail {
namespace {

constexpr double mostRows = 10'000;

/// A name, "=", and some numbers.
struct Assigned {
  std::string name;
  std::vector<double> numbers{};
};

std::optional<double> numberIn(std::string_view text) {
  const auto number = parseExactly<double>(text.ends_with('%') ? formatted("{}e-2", text.substr(0, text.size() - 1))
                                                               : std::string(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// `usage` says what to write instead.
Assigned readAssigned(std::string_view text, std::size_t least, std::size_t most, const char* usage) {
  const std::size_t equals = text.rfind('=');
  const auto refusal = [&] { return Error(formatted("write {}, not {}", usage, quote(text))); };
  if (equals == std::string::npos || equals == 0) throw refusal();
  Assigned assigned{std::string(text.substr(0, equals))};
  for (std::size_t start = equals + 1; start <= text.size();) {
    const std::size_t end = std::min(text.find(':', start), text.size());
    const std::string_view written = text.substr(start, end - start);
    const std::optional<double> number = numberIn(written);
    if (!number) throw refusal();
    assigned.numbers.push_back(*number);
    start = end + 1;
  }
  if (assigned.numbers.size() < least || assigned.numbers.size() > most) throw refusal();
  return assigned;
}

constexpr const char* sweepUsage =
    "--sweep as PATH=FROM:TO:STEP or as PATH=A,B,C, such as goblin.Attack.damage=10:20:2";

/// The parts between the separators that stand outside brackets and double quotes.
std::vector<std::string_view> partsOf(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  int depth = 0;
  bool isQuoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') isQuoted = !isQuoted;
    if (isQuoted) continue;
    depth += static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
    if (letter == separator && depth == 0) {
      parts.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

/// What it looks like. The setting that it becomes is read by the type of what it sets.
Value listedValue(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (const std::vector<std::string_view> parts = partsOf(text, '|'); parts.size() > 1) {
    Value::List items;
    for (const std::string_view part : parts) items.push_back(listedValue(part));
    return items;
  }
  if (text == "true" || text == "false") return text == "true";
  const bool hasLeadingZero = text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
  const std::optional<double> number = hasLeadingZero ? std::nullopt : numberIn(text);
  return number ? Value(*number) : Value(text);
}

Sweep readRange(std::string_view text) {
  const auto [path, range] = readAssigned(text, 2, 3, sweepUsage);
  const double step = range.size() == 3 ? range[2] : 1;
  const double steps = std::floor((range[1] - range[0]) / step + 1e-9);
  if (step == 0 || steps < 0) {
    throw Error(formatted("the range of --sweep {} is empty: steps of {} do not lead from {} to {}", quote(text), step,
                          range[0], range[1]));
  }
  if (!(steps < mostRows))
    throw Error(formatted("--sweep {} has more than the limit of {} rows", quote(text), mostRows));
  // Cut at the 14th digit of the range, so that three steps of 0.1 make 0.3.
  const double size = std::max({std::abs(range[0]), std::abs(range[1]), std::abs(step)});
  const int decimals = std::max(0, 13 - static_cast<int>(std::floor(std::log10(size))));
  Sweep sweep{path};
  for (int index = 0; index <= steps; ++index)
    sweep.values.emplace_back(
        parseExactly<double>(formatted("{:.{}f}", range[0] + index * step, decimals)).value_or(0) + 0.0);
  return sweep;
}

Sweep readSweep(std::string_view text, const Library& library) {
  const std::size_t equals = text.find('=');
  const auto refusal = [&] { return Error(formatted("write {}, not {}", sweepUsage, quote(text))); };
  if (equals == std::string::npos || equals == 0) throw refusal();
  const std::string_view values = text.substr(equals + 1);
  if (values.find(':') != std::string::npos && numberIn(values.substr(0, values.find(':')))) return readRange(text);
  Sweep sweep{std::string(text.substr(0, equals))};
  if (nameSize(values) != 0 && values.substr(nameSize(values)).starts_with('(') && values.ends_with(')')) {
    const Value list = evaluate(library, values, "--sweep");
    if (list.kind() != Value::Kind::list || list.items().empty())
      throw Error(
          formatted("--sweep needs a list with at least one item, and {} gives {}", plain(values), plain(list.str())));
    sweep.values = list.items();
    return sweep;
  }
  for (const std::string_view part : partsOf(values, ',')) {
    if (sweep.values.emplace_back(listedValue(part)) == "") throw refusal();
  }
  return sweep;
}

}  // namespace

std::vector<Sweep> readSweeps(const std::vector<std::string>& options, const Library& library) {
  if (options.size() > 2) throw Error("give --sweep once for a list, or twice for a grid, and no more");
  std::vector<Sweep> sweeps;
  double rows = 1;
  for (const std::string& option : options)
    rows *= static_cast<double>(sweeps.emplace_back(readSweep(option, library)).values.size());
  if (rows > mostRows)
    throw Error(formatted("these sweeps make {} rows, which is more than the limit of {}", rows, mostRows));
  return sweeps;
}

Question readQuestion(std::string_view range, std::string_view goal) {
  const auto [path, ends] = readAssigned(range, 2, 2, "--solve as PATH=FROM:TO, such as goblin.Armor.reduction=0:10");
  const auto [measure, wanted] = readAssigned(goal, 1, 1, "--for as MEASURE=VALUE, such as wins=0.5");
  if (!(ends[0] < ends[1]))
    throw Error(formatted("the range of --solve {} is empty: its first end must be the lower", quote(range)));
  return {path, measure, {.low = ends[0], .high = ends[1], .goal = wanted[0]}};
}

}  // namespace rondel::detail
