#pragma once

// What all contenders for a job share: which entities there are, and who is visited in what order.

#include <algorithm>
#include <numeric>
#include <rondel/components.hpp>
#include <span>
#include <vector>

namespace bench {

/// Unlike `std::shuffle`, this gives the same order with every standard library.
inline void shuffle(std::vector<std::uint32_t>& indices, rondel::Random& random) {
  for (auto left = static_cast<std::uint32_t>(indices.size()); left > 1; --left)
    std::swap(indices[left - 1], indices[random.below(left)]);
}

/// Whose Shield, Armor, Life and SpikedArmor Rondel uses.
enum class Components : std::uint8_t { standard, own, ownFused };

/// Which kind of handler from shapes.hpp each entity has four of.
enum class Shape : std::uint8_t { tiny, sibling, stopping };

/// Which of the entities' fields have modifiers.
enum class Modifiers : std::uint8_t {
  none,
  /// An item adds to each one's Armor.reduction and Life.max.
  constant,
  /// Each one's Attack.damage is the health that it has lost.
  readingHealth,
};

struct Job {
  /// The source of the hits, to which SpikedArmor returns a part. It has all four components, and is never destroyed.
  static constexpr std::uint32_t attacker = 7;

  std::uint32_t entities = 1000;
  /// Whether the entities have the eight mixes of Shield, Armor and SpikedArmor, or all three.
  bool mixed = false;
  /// Whether the source of each hit is the target of the one before, in place of `attacker`.
  bool sourcesVary = false;
  /// Whether half of the entities, at random, are destroyed before the job starts.
  bool fragmented = false;
  Components components = Components::standard;
  /// Whether each entity has a fifth handler, which multiplies the hit between the shield and the armor.
  bool unfused = false;
  /// Whether one more entity, which is never hit, has every component of the registry.
  bool allInUse = false;
  Modifiers modifiers = Modifiers::none;

  [[nodiscard]] bool hasShield(std::uint32_t entity) const { return !mixed || (entity & 1U) != 0; }
  [[nodiscard]] bool hasArmor(std::uint32_t entity) const { return !mixed || (entity & 2U) != 0; }
  [[nodiscard]] bool hasSpikes(std::uint32_t entity) const { return !mixed || (entity & 4U) != 0; }

  /// Every entity once, in random order but for `attacker`, which is last.
  [[nodiscard]] std::vector<std::uint32_t> shuffled() const {
    rondel::Random random(2);
    std::vector<std::uint32_t> all(entities);
    std::iota(all.begin(), all.end(), 0U);
    shuffle(all, random);
    std::swap(*std::ranges::find(all, attacker), all.back());
    return all;
  }
  [[nodiscard]] std::uint32_t alive() const { return fragmented ? entities - entities / 2 : entities; }
  [[nodiscard]] std::vector<std::uint32_t> destroyed() const {
    std::vector<std::uint32_t> all = shuffled();
    all.resize(entities - alive());
    return all;
  }
  /// More than a branch predictor can learn by heart.
  [[nodiscard]] std::size_t visits() const { return entities > 100'000 ? 1'000'000 : 100'000; }
  /// That many live entities, drawn at random.
  [[nodiscard]] std::vector<std::uint32_t> order() const {
    const std::vector<std::uint32_t> all = shuffled();
    rondel::Random random(1);
    std::vector<std::uint32_t> targets(visits());
    for (std::uint32_t& target : targets) target = all[entities - alive() + random.below(alive())];
    return targets;
  }
  /// The targets of `visits()` hits, as volleys end to end. A volley has each live entity once, in an order of its own.
  [[nodiscard]] std::vector<std::uint32_t> volleys() const {
    std::vector<std::uint32_t> volley = shuffled();
    volley.erase(volley.begin(), volley.end() - alive());
    rondel::Random random(1);
    std::vector<std::uint32_t> targets;
    while (targets.size() < visits()) {
      shuffle(volley, random);
      targets.insert(targets.end(), volley.begin(), volley.end());
    }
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

/// Hands out a job's volleys in turn, without end. A run of hits is one volley, and before it each contender refills
/// its shields off the clock: a hit gets past a shield only by emptying it, and an empty one has no work to do.
template <class Target>
class Volleys {
 public:
  /// `targets` stands for `job.volleys()`, entity by entity.
  Volleys(const Job& job, std::vector<Target> targets) : targets_(std::move(targets)), size_(job.alive()) {}

  std::span<const Target> next() {
    start_ = (start_ + size_) % targets_.size();
    return std::span(targets_).subspan(start_, size_);
  }

 private:
  std::vector<Target> targets_;
  std::size_t size_;
  std::size_t start_ = 0;
};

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

// Nobody dies, however long it runs. Of each hit, the shield absorbs 10, the armor takes off 2, the life loses 20 and
// the spikes return 4. These are whole numbers, so that rules on whole-number fields come to the same.
inline constexpr double hitAmount = 32;
inline constexpr rondel::Life startLife{.max = 1e12};
inline constexpr rondel::Shield startShield{.max = 10};
inline constexpr rondel::Armor startArmor{.reduction = 2};

// For passes and spawning.
inline constexpr std::uint32_t crowd = 100'000;
inline constexpr double dt = 1.0 / 60;
inline constexpr rondel::Life wounded{.max = 1e12, .health = 1};
inline constexpr rondel::Motion startMotion{.vx = 1, .vy = 2, .ax = 3, .ay = 4};

}  // namespace bench
