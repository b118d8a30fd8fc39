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

/// Nanoseconds for one run. A short job is run once beforehand, to win back the cache from the other contenders.
double takeTurn(Contender& contender) {
  const auto runFor = [&](Clock::duration least) {
    const Clock::time_point start = Clock::now();
    for (int runs = 1;; ++runs) {
      contender.run();
      if (const Clock::duration taken = Clock::now() - start; taken >= least) return taken / runs;
    }
  };
  const Clock::duration first = runFor(0s);
  return std::chrono::duration<double, std::nano>(first > 50ms ? first : runFor(4ms)).count();
}

/// Makes every contender anew, so that no one layout of memory decides, and gives each one's median time. Rondel is
/// last, and an absent peer has 0.
std::vector<double> runRound(const Workload& workload) {
  std::vector<std::unique_ptr<Contender>> contenders;
  contenders.reserve(workload.comparisons.size() + 1);
  for (const Comparison& other : workload.comparisons) contenders.push_back(other.factory ? other.factory() : nullptr);
  Contender& rondel = *contenders.emplace_back(workload.rondel());

  rondel.run();
  const double checksum = rondel.checksum();
  for (std::size_t index = 0; index < workload.comparisons.size(); ++index) {
    if (!contenders[index]) continue;
    contenders[index]->run();
    const Comparison& other = workload.comparisons[index];
    if (other.sameWork && !(std::abs(contenders[index]->checksum() - checksum) <= 1e-9 * std::abs(checksum)))
      throw std::runtime_error(workload.name + ": Rondel and " + other.other + " did different work");
  }

  std::vector<std::vector<double>> turns(contenders.size());
  const Clock::time_point start = Clock::now();
  for (int sweep = 0; sweep < 9 && Clock::now() - start < 1500ms; ++sweep) {
    for (std::size_t index = 0; index < contenders.size(); ++index)
      turns[index].push_back(contenders[index] ? takeTurn(*contenders[index]) : 0);
  }
  std::vector<double> times(turns.size());
  std::ranges::transform(turns, times.begin(), median);
  return times;
}

}  // namespace

std::vector<Measured> measure(const Workload& workload, int rounds) {
  std::vector<std::vector<double>> times(static_cast<std::size_t>(rounds));
  for (std::vector<double>& round : times) round = runRound(workload);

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
