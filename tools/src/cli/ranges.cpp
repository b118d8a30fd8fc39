#include "cli/ranges.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr double mostRows = 10'000;

/// A name, "=", and some numbers.
struct Assigned {
  std::string name;
  std::vector<double> numbers{};
};

/// `usage` says what to write instead.
Assigned readAssigned(std::string_view text, char separator, std::size_t least, std::size_t most, const char* usage) {
  const std::size_t equals = text.rfind('=');
  const auto refusal = [&] { return Error(formatted("write {}, not {}", usage, quote(text))); };
  if (equals == std::string::npos || equals == 0) throw refusal();
  Assigned assigned{std::string(text.substr(0, equals))};
  for (std::size_t start = equals + 1; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    const std::string_view written = text.substr(start, end - start);
    const auto number = parseExactly<double>(
        written.ends_with('%') ? formatted("{}e-2", written.substr(0, written.size() - 1)) : std::string(written));
    if (!number || !std::isfinite(*number)) throw refusal();
    assigned.numbers.push_back(*number);
    start = end + 1;
  }
  if (assigned.numbers.size() < least || assigned.numbers.size() > most) throw refusal();
  return assigned;
}

Sweep readSweep(std::string_view text) {
  constexpr const char* usage = "--sweep as PATH=FROM:TO:STEP or as PATH=A,B,C, such as goblin.Attack.damage=10:20:2";
  if (text.find(':', text.rfind('=')) == std::string::npos) {
    auto [path, values] = readAssigned(text, ',', 1, text.size(), usage);
    return {path, values};
  }
  const auto [path, range] = readAssigned(text, ':', 2, 3, usage);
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
    sweep.values.push_back(parseExactly<double>(formatted("{:.{}f}", range[0] + index * step, decimals)).value_or(0) +
                           0.0);
  return sweep;
}

}  // namespace

std::vector<Sweep> readSweeps(const std::vector<std::string>& options) {
  if (options.size() > 2) throw Error("give --sweep once for a list, or twice for a grid, and no more");
  std::vector<Sweep> sweeps;
  double rows = 1;
  for (const std::string& option : options)
    rows *= static_cast<double>(sweeps.emplace_back(readSweep(option)).values.size());
  if (rows > mostRows)
    throw Error(formatted("these sweeps make {} rows, which is more than the limit of {}", rows, mostRows));
  return sweeps;
}

Question readQuestion(std::string_view range, std::string_view goal) {
  const auto [path, ends] =
      readAssigned(range, ':', 2, 2, "--solve as PATH=FROM:TO, such as goblin.Armor.reduction=0:10");
  const auto [measure, wanted] = readAssigned(goal, ':', 1, 1, "--for as MEASURE=VALUE, such as wins=0.5");
  if (!(ends[0] < ends[1]))
    throw Error(formatted("the range of --solve {} is empty: its first end must be the lower", quote(range)));
  return {path, measure, {.low = ends[0], .high = ends[1], .goal = wanted[0]}};
}

}  // namespace rondel::detail
