// On a shared machine the speed drifts within seconds. So contenders take turns of a few milliseconds, and each round
// gives a ratio of its own.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "harness.hpp"

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// If one run of Rondel's takes longer than this, its workload is measured by that run alone.
constexpr double tooSlowToRepeat = Nanoseconds(3s).count();

/// Nanoseconds for one run. A short job is run once beforehand, to win back the cache from the other contenders.
double takeTurn(Contender& contender) {
  if (const Nanoseconds first = contender.prepareAndRun(); first > 50ms) return first.count();
  Nanoseconds taken{};
  int runs = 0;
  for (const Clock::time_point start = Clock::now(); Clock::now() - start < 4ms || runs == 0; ++runs)
    taken += contender.prepareAndRun();
  return taken.count() / runs;
}

/// Makes every contender anew, so that no one layout of memory decides, and gives each one's median time. Rondel is
/// last, and an absent peer has 0.
std::vector<double> runRound(const Workload& workload) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(workload.comparisons.size() + 1);
  for (const Comparison& other : workload.comparisons) contenders.push_back(other.factory ? other.factory() : nullptr);
  Contender& rondel = *contenders.emplace_back(workload.rondel());

  std::vector<double> times(contenders.size());
  times.back() = rondel.prepareAndRun().count();
  const double checksum = rondel.checksum();
  for (std::size_t index = 0; index < workload.comparisons.size(); ++index) {
    if (!contenders[index]) continue;
    times[index] = contenders[index]->prepareAndRun().count();
    const Comparison& other = workload.comparisons[index];
    if (other.sameWork && !(std::abs(contenders[index]->checksum() - checksum) <= 1e-9 * std::abs(checksum)))
      throw std::runtime_error(workload.name + ": Rondel and " + other.other + " did different work");
  }
  if (times.back() > tooSlowToRepeat) return times;

  std::vector<std::vector<double>> turns(contenders.size());
  const Clock::time_point start = Clock::now();
  for (int sweep = 0; sweep < 9 && Clock::now() - start < 1500ms; ++sweep) {
    for (std::size_t index = 0; index < contenders.size(); ++index)
      turns[index].push_back(contenders[index] ? takeTurn(*contenders[index]) : 0);
  }
  std::ranges::transform(turns, times.begin(), median);
  return times;
}

/// A function of its own, so that `valgrind --tool=callgrind --toggle-collect='*timedRun*'` counts only what is timed.
[[gnu::noinline]] Nanoseconds timedRun(Contender& contender) {
  const Clock::time_point start = Clock::now();
  contender.run();
  return Clock::now() - start;
}

}  // namespace

Nanoseconds Contender::prepareAndRun() {
  prepare();
  return timedRun(*this);
}

double repeat(const Workload& workload, int runs) {
  const std::unique_ptr<Contender> rondel = workload.rondel();
  Nanoseconds taken{};
  for (int done = 0; done < runs; ++done) taken += rondel->prepareAndRun();
  return taken.count() / runs / static_cast<double>(workload.items);
}

std::vector<Measured> measure(const Workload& workload, int rounds) {
  std::vector<std::vector<double>> times;
  for (int round = 0; round < rounds; ++round) {
    times.push_back(runRound(workload));
    if (times.back().back() > tooSlowToRepeat) break;
  }

  std::vector<Measured> results;
  for (const Comparison& other : workload.comparisons) {
    std::vector<double> ours;
    std::vector<double> theirs;
    std::vector<double> ratios;
    for (const std::vector<double>& round : times) {
      ours.push_back(round.back() / static_cast<double>(workload.items));
      theirs.push_back(round[results.size()] / static_cast<double>(other.items != 0 ? other.items : workload.items));
      const double speedUp = theirs.back() / ours.back();
      ratios.push_back(other.kind == Comparison::Kind::fasterThan ? speedUp : 1 / speedUp);
    }
    results.push_back(
        {median(ours), median(theirs), median(ratios), std::ranges::min(ratios), std::ranges::max(ratios)});
  }
  return results;
}

}  // namespace bench
