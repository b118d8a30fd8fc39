#pragma once

#include "replay/paths.hpp"

namespace rondel::detail {

/// A failure whose cause is yet to be found.
struct Finding {
  Failure failure{};
  const Scenario::Expectation* expectation = nullptr;
  /// Where two lists first differ.
  std::optional<std::size_t> item{};
  /// For a `check` step, what it read that may be to blame.
  std::vector<Sought> reads{};
  /// How many steps were taken before it.
  std::size_t taken = 0;
};

/// Nothing if the expectation holds.
std::optional<Finding> check(const Player& player, const Scenario::Expectation& expectation);
/// What has failed, if anything, in the `check` step that has just been performed. Its trace has the value of each
/// part.
std::optional<Finding> check(Player& player, const Scenario::Check& step);

/// What to say of an exception from the step, or the measure, at that place.
Diagnostic errorOfStep(const std::exception& error, const Location& step);

/// A value as a failure shows it.
std::string shown(const Player& player, const Observation& observation);

}  // namespace rondel::detail
