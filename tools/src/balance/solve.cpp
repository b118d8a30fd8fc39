#include "balance/solve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr int scanned = 16;

/// The number with the fewest digits near the middle, so that a round answer is met exactly.
double roundBetween(double low, double high) {
  const double middle = std::midpoint(low, high);
  const double reach = high / 6 - low / 6;
  if (std::abs(middle) <= reach) return 0;
  for (int digits = 0; digits < 17; ++digits) {
    const double rounded = parseExactly<double>(formatted("{:.{}e}", middle, digits)).value_or(middle);
    if (std::abs(rounded - middle) <= reach) return rounded;
  }
  return middle;
}

class Solver {
 public:
  Solver(const Search& search, const std::function<Estimate(double)>& measure) : search_(search), measure_(&measure) {}

  Solution run() {
    tryAt(search_.low);
    tryAt(search_.high);
    for (int place = 1; place < scanned && !isMet() && !crossing(); ++place)
      tryAt(std::lerp(search_.low, search_.high, static_cast<double>(place) / scanned));

    for (auto sides = crossing(); sides && !isMet(); sides = crossing()) {
      const auto [left, right] = *sides;
      const double middle =
          search_.takesFractions ? roundBetween(left.value, right.value) : std::midpoint(left.value, right.value);
      const bool isNarrow = search_.takesFractions && right.value - left.value <= 1e-7 * (search_.high - search_.low);
      if (isNarrow || !tryAt(middle)) return closedIn(left, right);
    }
    const auto [least, greatest] = std::ranges::minmax(probes_, {}, meanOf);
    return {isMet() ? Solution::Kind::found : Solution::Kind::unreached, nearest(probes_), least, greatest};
  }

 private:
  static double meanOf(const Probe& probe) { return probe.result.mean; }
  [[nodiscard]] double missOf(const Probe& probe) const { return std::abs(probe.result.mean - search_.goal); }

  [[nodiscard]] Probe nearest(const std::vector<Probe>& probes) const {
    return std::ranges::min(probes, {}, [this](const Probe& probe) { return missOf(probe); });
  }

  [[nodiscard]] bool isMet() const { return missOf(nearest(probes_)) <= 1e-12 * std::abs(search_.goal); }

  /// Returns whether the value is a new one.
  bool tryAt(double value) {
    if (!search_.takesFractions) value = std::floor(value);
    const auto place = std::ranges::lower_bound(probes_, value, {}, &Probe::value);
    if (place != probes_.end() && place->value == value) return false;
    probes_.insert(place, {value, (*measure_)(value)});
    return true;
  }

  /// The first two neighbours that have the goal between them.
  [[nodiscard]] std::optional<std::pair<Probe, Probe>> crossing() const {
    const auto left = std::ranges::adjacent_find(
        probes_, [this](double a, double b) { return (a < search_.goal) != (b < search_.goal); }, meanOf);
    return left != probes_.end() ? std::optional(std::pair(left[0], left[1])) : std::nullopt;
  }

  [[nodiscard]] Solution closedIn(const Probe& left, const Probe& right) const {
    const Probe best = nearest({left, right});
    const auto [least, greatest] = std::ranges::minmax(probes_, {}, meanOf);
    const double allowed = std::max((best.result.high - best.result.low) / 2,
                                    search_.takesFractions ? 1e-5 * (meanOf(greatest) - meanOf(least)) : 0);
    return {missOf(best) <= allowed ? Solution::Kind::found : Solution::Kind::jumps, best, left, right};
  }

  Search search_;
  const std::function<Estimate(double)>* measure_;
  /// In the order of their values.
  std::vector<Probe> probes_;
};

}  // namespace

Solution solve(const Search& search, const std::function<Estimate(double value)>& measure) {
  return Solver(search, measure).run();
}

}  // namespace rondel::detail
