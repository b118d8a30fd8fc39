#pragma once

#include <functional>

#include "balance/study.hpp"

namespace rondel::detail {

/// One value that was tried, and what the measure came to.
struct Probe {
  double value = 0;
  Estimate result{};
};

struct Solution {
  enum class Kind : std::uint8_t { found, jumps, unreached };

  Kind kind = Kind::unreached;
  /// The one that came nearest to the goal.
  Probe best{};
  /// For a jump, the two sides of it. If the goal was not reached, where the measure was least and greatest.
  Probe first{};
  Probe second{};
};

struct Search {
  double low = 0;
  double high = 0;
  bool takesFractions = true;
  double goal = 0;
};

/// Looks for two values with the goal between their results, at the ends and then at 15 places between, and closes in
/// to a ten-millionth of the range. What is left of the gap is a jump unless sampling or rounding can explain it.
Solution solve(const Search& search, const std::function<Estimate(double value)>& measure);

}  // namespace rondel::detail
