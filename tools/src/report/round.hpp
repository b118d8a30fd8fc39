#pragma once

#include <cstdint>
#include <rondel/core/value.hpp>
#include <rondel/prefabs/scenario.hpp>

namespace rondel::detail {

/// One round of one step of a scenario, placed on both of the axes that its charts can run along.
struct Round {
  /// Counts from 1.
  std::int64_t number = 0;
  /// The seconds of all updates up to the end of this round. Unlike the world's time, no restore takes it back.
  double played = 0;
  /// How many of those seconds are this round's.
  double dt = 0;

  [[nodiscard]] Round next(const Scenario::Step& step) const {
    const auto* update = std::get_if<Scenario::Update>(&step.action);
    const double seconds = update != nullptr ? update->dt : 0;
    return {number + 1, played + seconds, seconds};
  }
  /// The page's `Round`.
  [[nodiscard]] Value data() const { return Value::Map{{"number", number}, {"played", played}, {"dt", dt}}; }
};

}  // namespace rondel::detail
