// Runs all contenders, interleaved in one process, and prints each ratio beside its target.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "harness.hpp"

namespace bench {
namespace {

/// Keeps the median time of each benchmark, in nanoseconds a run.
class Medians : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median" || run.repetitions == 1)
        times[run.run_name.function_name] = run.GetAdjustedRealTime();
    }
  }

  std::map<std::string, double> times;
};

/// Each repetition gets a new contender, so that no one layout of memory decides. The first run is the check.
void enrol(const std::string& name, const Factory& factory, std::map<std::string, double>& checksums) {
  benchmark::RegisterBenchmark(name.c_str(), [name, factory, &checksums](benchmark::State& state) {
    const std::unique_ptr<Contender> contender = factory();
    contender->run();
    checksums[name] = contender->checksum();
    for ([[maybe_unused]] auto iteration : state) {
      contender->run();
      benchmark::ClobberMemory();
    }
  });
}

void printRow(const Workload& workload, const Comparison& comparison, double ownTime, double otherTime) {
  const double ours = ownTime / static_cast<double>(workload.items);
  const double theirs = otherTime / static_cast<double>(comparison.items != 0 ? comparison.items : workload.items);
  const bool isSpeedUp = comparison.kind == Comparison::Kind::fasterThan;
  const double ratio = isSpeedUp ? theirs / ours : ours / theirs;
  const bool met = isSpeedUp ? ratio >= comparison.target : ratio <= comparison.target;
  const std::string verdict = fmt::format("{} {}× | {}", isSpeedUp ? "≥" : "≤", comparison.target, met ? "yes" : "no");
  fmt::print("| {} | {:.2f} | {} | {:.2f} | {:.2f}× {} | {} |\n", workload.name, ours, comparison.other, theirs, ratio,
             isSpeedUp ? "as fast" : "the time", comparison.target != 0 ? verdict : "|");
}

/// Returns whether all did the same work.
bool printTable(const Workloads& workloads, const std::map<std::string, double>& times,
                const std::map<std::string, double>& checksums) {
  bool agreed = true;
  fmt::print("| Workload | Rondel, ns | Against | Its ns | Ratio | Target | Met |\n|---|---|---|---|---|---|---|\n");
  for (const Workload& workload : workloads) {
    const std::string own = workload.name + "/Rondel";
    for (const Comparison& comparison : workload.comparisons) {
      const std::string other = workload.name + '/' + comparison.other;
      if (!times.contains(own) || !times.contains(other)) continue;
      printRow(workload, comparison, times.at(own), times.at(other));
      if (comparison.sameWork &&
          !(std::abs(checksums.at(own) - checksums.at(other)) <= 1e-9 * std::abs(checksums.at(own)))) {
        fmt::print(stderr, "{} and {} did different work\n", own, other);
        agreed = false;
      }
    }
  }
  return agreed;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  std::vector<std::string> flags{argv[0], "--benchmark_repetitions=11", "--benchmark_enable_random_interleaving=true",
                                 "--benchmark_min_time=0.03"};
  flags.insert(flags.end(), argv + 1, argv + argc);
  std::vector<char*> arguments;
  arguments.reserve(flags.size());
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  bench::Workloads workloads;
  bench::addHits(workloads);
  bench::addPasses(workloads);
  bench::addSnapshots(workloads);
  bench::addLoading(workloads);
  std::map<std::string, double> checksums;
  for (const bench::Workload& workload : workloads) {
    bench::enrol(workload.name + "/Rondel", workload.rondel, checksums);
    for (const bench::Comparison& comparison : workload.comparisons)
      bench::enrol(workload.name + '/' + comparison.other, comparison.factory, checksums);
  }
  bench::Medians medians;
  benchmark::RunSpecifiedBenchmarks(&medians);
  return bench::printTable(workloads, medians.times, checksums) ? 0 : 1;
}
