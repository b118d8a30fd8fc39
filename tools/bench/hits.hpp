#pragma once

// What all contenders for a hit share: who is hit in what order, and with what.

#include <rondel/components.hpp>
#include <vector>

#include "harness.hpp"

namespace bench {

struct HitJob {
  std::uint32_t entities = 1000;
  /// Whether the entities have the eight mixes of Shield, Armor and SpikedArmor, or all three.
  bool mixed = false;
  /// Whether a hit has a source, so that SpikedArmor returns it.
  bool reflects = false;

  /// More than a branch predictor can learn by heart.
  [[nodiscard]] std::size_t hits() const { return entities > 100'000 ? 1'000'000 : 100'000; }
  [[nodiscard]] std::vector<std::uint32_t> order() const {
    rondel::Random random(1);
    std::vector<std::uint32_t> targets(hits());
    for (std::uint32_t& target : targets) target = random.below(entities);
    return targets;
  }
  [[nodiscard]] bool hasShield(std::uint32_t entity) const { return !mixed || (entity & 1U) != 0; }
  [[nodiscard]] bool hasArmor(std::uint32_t entity) const { return !mixed || (entity & 2U) != 0; }
  [[nodiscard]] bool hasSpikes(std::uint32_t entity) const { return !mixed || (entity & 4U) != 0; }
};

// Nobody dies, however long it runs. The shield is spent by the first hit, so that all four handlers get their turn.
inline constexpr double hitAmount = 30;
inline constexpr rondel::Life startLife{.max = 1e12};
inline constexpr rondel::Shield startShield{.max = 10};
inline constexpr rondel::Armor startArmor{.reduction = 2};

Factory handWrittenHits(HitJob job);
Factory signalHits(HitJob job);

}  // namespace bench
