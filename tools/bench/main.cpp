// Measures each workload against its contenders, and prints each ratio beside its target, as a Markdown table.
//
//     rondel_benchmark [--repeat RUNS] [WORD...]
//
// Words choose the workloads whose names hold one of them. `--repeat` is for a profiler: it runs only Rondel's side of
// each, that many times, and compares nothing.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <span>

#include "harness.hpp"

namespace bench {
namespace {

constexpr int rounds = 5;

std::string timeText(double nanoseconds) {
  if (nanoseconds >= 1e8) return fmt::format("{:.2f} s", nanoseconds / 1e9);
  if (nanoseconds >= 1e6) return fmt::format("{:.1f} ms", nanoseconds / 1e6);
  if (nanoseconds >= 999.5) return fmt::format("{:.1f} µs", nanoseconds / 1e3);
  return fmt::format("{:.3g} ns", nanoseconds);
}

void printRow(const Workload& workload, const Comparison& comparison, const Measured& measured) {
  const bool isSpeedUp = comparison.kind == Comparison::Kind::fasterThan;
  const std::string target =
      comparison.target != 0 ? fmt::format("{} {}×", isSpeedUp ? "≥" : "≤", comparison.target) : "";
  fmt::print("| {} | {} | {} | ", workload.name, timeText(measured.ours), comparison.other);
  if (!comparison.factory) {
    fmt::print("not installed | | | {} | |\n", target);
    return;
  }
  const bool met = isSpeedUp ? measured.ratio >= comparison.target : measured.ratio <= comparison.target;
  const char* verdict = met ? "yes" : "**no**";
  fmt::print("{} | {:.2f}× {} | {:.2f} to {:.2f} | {} | {} |\n", timeText(measured.theirs), measured.ratio,
             isSpeedUp ? "as fast" : "the time", measured.lowestRatio, measured.highestRatio, target,
             target.empty() ? "" : verdict);
}

/// With `words`, only the workloads whose names hold one of them.
Workloads choose(std::span<char*> words) {
  Workloads workloads;
  for (const auto add :
       {addBattles, addOnline, addHits, addShapes, addRules, addBindings, addMany, addStructure, addWrites,
        addEndurance, addPasses, addSnapshots, addCliffs, addLoading, addEditing, addBalance, addCompiling})
    add(workloads);
  std::erase_if(workloads, [&](const Workload& workload) {
    const auto isInName = [&](const char* word) { return workload.name.find(word) != std::string::npos; };
    return !words.empty() && std::ranges::none_of(words, isInName);
  });
  if (workloads.empty()) throw std::runtime_error("no workload has any of those words in its name");
  return workloads;
}

void printComparisons(const Workloads& workloads) {
  fmt::print("| Workload | Rondel | Against | Its time | Ratio | Range | Target | Met |\n");
  fmt::print("|---|---|---|---|---|---|---|---|\n");
  for (const Workload& workload : workloads) {
    const std::vector<Measured> results = measure(workload, rounds);
    for (std::size_t index = 0; index < results.size(); ++index)
      printRow(workload, workload.comparisons[index], results[index]);
    std::fflush(stdout);
  }
}

void run(std::span<char*> arguments) {
  if (arguments.empty() || arguments[0] != std::string_view("--repeat")) return printComparisons(choose(arguments));
  const std::string_view count = arguments.size() > 1 ? arguments[1] : "";
  const char* end = count.data() + count.size();
  int runs = 0;
  if (std::from_chars(count.data(), end, runs).ptr != end || runs < 1)
    throw std::runtime_error("--repeat needs a number of runs, as in: --repeat 10 'hit, 1k'");
  for (const Workload& workload : choose(arguments.subspan(2))) {
    fmt::print("{}: {} for each of {} items in a run\n", workload.name, timeText(repeat(workload, runs)),
               workload.items);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
