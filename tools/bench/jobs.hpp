#pragma once

// What all contenders for a job share: which entities there are, and who is visited in what order.

#include <numeric>
#include <rondel/components.hpp>
#include <vector>

namespace bench {

/// Whose Shield, Armor, Life and SpikedArmor Rondel uses.
enum class Components : std::uint8_t { standard, own, ownFused };

struct Job {
  std::uint32_t entities = 1000;
  /// Whether the entities have the eight mixes of Shield, Armor and SpikedArmor, or all three.
  bool mixed = false;
  /// Whether a hit has a source, so that SpikedArmor returns it.
  bool reflects = false;
  /// Whether half of the entities, at random, are destroyed before the job starts.
  bool fragmented = false;
  Components components = Components::standard;
  /// Whether each entity has a fifth handler, which multiplies the hit between the shield and the armor.
  bool stranger = false;
  /// Whether one more entity, which is never hit, has every component of the registry.
  bool allInUse = false;

  [[nodiscard]] bool hasShield(std::uint32_t entity) const { return !mixed || (entity & 1U) != 0; }
  [[nodiscard]] bool hasArmor(std::uint32_t entity) const { return !mixed || (entity & 2U) != 0; }
  [[nodiscard]] bool hasSpikes(std::uint32_t entity) const { return !mixed || (entity & 4U) != 0; }

  /// Every entity once, in random order.
  [[nodiscard]] std::vector<std::uint32_t> shuffled() const {
    rondel::Random random(2);
    std::vector<std::uint32_t> all(entities);
    std::iota(all.begin(), all.end(), 0U);
    for (std::uint32_t left = entities; left > 1; --left) std::swap(all[left - 1], all[random.below(left)]);
    return all;
  }
  [[nodiscard]] std::vector<std::uint32_t> destroyed() const {
    std::vector<std::uint32_t> all = shuffled();
    all.resize(fragmented ? entities / 2 : 0);
    return all;
  }
  /// More than a branch predictor can learn by heart.
  [[nodiscard]] std::size_t visits() const { return entities > 100'000 ? 1'000'000 : 100'000; }
  /// That many live entities, drawn at random.
  [[nodiscard]] std::vector<std::uint32_t> order() const {
    const std::vector<std::uint32_t> all = shuffled();
    const std::uint32_t gone = fragmented ? entities / 2 : 0;
    rondel::Random random(1);
    std::vector<std::uint32_t> targets(visits());
    for (std::uint32_t& target : targets) target = all[gone + random.below(entities - gone)];
    return targets;
  }
};

/// The elements of `all` that `indices` name.
template <class T>
std::vector<T> pick(const std::vector<T>& all, const std::vector<std::uint32_t>& indices) {
  std::vector<T> picked;
  picked.reserve(indices.size());
  for (const std::uint32_t index : indices) picked.push_back(all[index]);
  return picked;
}

inline constexpr int buffKinds = 40;
inline constexpr Job buffedArmy{.entities = 10'000, .components = Components::own};

struct BuffChange {
  std::uint32_t entity = 0;
  std::uint8_t kind = 0;
  bool gains = false;
};

/// Random buffs that come and go in `buffedArmy`, with at most 8 on an entity.
struct BuffChanges {
  static constexpr std::size_t perRound = 1'000'000;

  /// Made once. Then a round may be made again and again, as its second half undoes its first.
  std::vector<BuffChange> first;
  std::vector<BuffChange> round;

  BuffChanges() {
    rondel::Random random(3);
    std::vector<std::uint64_t> held(buffedArmy.entities);
    const auto next = [&] {
      const std::uint32_t entity = random.below(buffedArmy.entities);
      const bool isFull = std::popcount(held[entity]) == 8;
      auto kind = static_cast<std::uint8_t>(random.below(buffKinds));
      const auto has = [&] { return (held[entity] >> kind & 1U) != 0; };
      while (isFull && !has()) kind = static_cast<std::uint8_t>(random.below(buffKinds));
      held[entity] ^= std::uint64_t{1} << kind;
      return BuffChange{entity, kind, has()};
    };
    while (first.size() < 20 * held.size()) first.push_back(next());
    round.resize(perRound);
    for (std::size_t index = 0; index < perRound / 2; ++index) {
      const BuffChange change = round[index] = next();
      round[perRound - 1 - index] = {change.entity, change.kind, !change.gains};
    }
  }
};

// Nobody dies, however long it runs. The shield is spent by the first hit, so that all four handlers get their turn.
inline constexpr double hitAmount = 30;
inline constexpr rondel::Life startLife{.max = 1e12};
inline constexpr rondel::Shield startShield{.max = 10};
inline constexpr rondel::Armor startArmor{.reduction = 2};

// For passes and spawning.
inline constexpr std::uint32_t crowd = 100'000;
inline constexpr double dt = 1.0 / 60;
inline constexpr rondel::Life wounded{.max = 1e12, .health = 1};
inline constexpr rondel::Motion startMotion{.vx = 1, .vy = 2, .ax = 3, .ay = 4};

}  // namespace bench
