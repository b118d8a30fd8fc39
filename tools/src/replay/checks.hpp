#pragma once

#include "replay/player.hpp"

namespace rondel::detail {

/// What is at an expectation's path.
struct Observation {
  Value value{};
  /// If nothing is, why not: "hero is destroyed".
  std::string gone{};
  /// Only a key or an item is missing, which an expectation of null asks for.
  bool lacksKey = false;

  [[nodiscard]] bool sameAs(const Observation& other) const;
};

Observation observe(const Player& player, const Scenario::Expectation& expectation);

/// The failure, with no trace yet, unless the expectation holds.
std::optional<Failure> check(const Player& player, const Scenario::Expectation& expectation);

/// A value as a failure shows it.
std::string shown(const Player& player, const Observation& observation);

}  // namespace rondel::detail
