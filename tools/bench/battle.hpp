#pragma once

// A battle that never ends, as each contender plays it. All its numbers are exact in binary, so that the order in which
// they are added up does not matter.
//
// Units stand in squads of ten. Each has Life, regeneration, a Shield, Armor and an Attack; a sword, which adds to its
// damage; and a charm, which takes something off each hit. A squad's banner adds to its members' armor while it is
// raised. A unit attacks anyone at random twice a second, and a quarter of the attacks leave a poison. One listener
// keeps all the health bars.

#include "jobs.hpp"

namespace bench::battle {

inline constexpr double frameTime = 1.0 / 64;
inline constexpr std::uint32_t squadSize = 10;
inline constexpr rondel::Life life{.max = 1 << 30, .health = 1 << 29};
inline constexpr double regenerationRate = 1;
inline constexpr double ownDamage = 20;
inline constexpr double swordDamage = 10;
inline constexpr double charmReduction = 1;
inline constexpr double bannerArmor = 3;
inline constexpr double poisonDamage = 2;
inline constexpr double poisonPeriod = 0.5;
inline constexpr double poisonDuration = 3;

inline constexpr std::uint32_t framesBetweenAttacks = 32;
inline constexpr std::uint32_t framesBetweenBanners = 256;
/// After these, as many poisons end as begin.
inline constexpr int framesOfWarmUp = 192;
inline constexpr int framesOfRun = 32;

/// Gives the orders of each frame.
class Director {
 public:
  explicit Director(std::uint32_t units) : units_(units) {}

  template <class Game>
  void play(Game& game, int frames) {
    for (int played = 0; played < frames; ++played, ++frame_) {
      for (std::uint32_t squad = frame_ % framesBetweenBanners; squad < units_ / squadSize;
           squad += framesBetweenBanners)
        game.raiseBanner(squad, frame_ / framesBetweenBanners % 2 == 0);
      for (std::uint32_t attacker = frame_ % framesBetweenAttacks; attacker < units_;
           attacker += framesBetweenAttacks) {
        const std::uint32_t target = random_.below(units_);
        game.attack(attacker, target);
        if (random_.below(4) == 0) game.poison(attacker, target);
      }
      game.update();
    }
  }

 private:
  std::uint32_t units_;
  std::uint32_t frame_ = 0;
  rondel::Random random_{4};
};

}  // namespace bench::battle
