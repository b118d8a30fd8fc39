#pragma once

#include "replay/paths.hpp"

namespace rondel::detail {

/// The failure, with no trace yet, unless the expectation holds.
std::optional<Failure> check(const Player& player, const Scenario::Expectation& expectation);
/// The same for the `check` step that has just been performed. Its trace has the value of each part.
std::optional<Failure> check(const Player& player, const Scenario::Check& step);

/// What to say of an exception from the step, or the measure, at that place.
Diagnostic errorOfStep(const std::exception& error, const Location& step);

/// A value as a failure shows it.
std::string shown(const Player& player, const Observation& observation);

}  // namespace rondel::detail
