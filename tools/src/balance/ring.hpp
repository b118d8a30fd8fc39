#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <rondel/core.hpp>
#include <rondel/prefabs/library.hpp>
#include <vector>

#include "balance/workers.hpp"

namespace rondel::detail {

/// A fight is given up when all who attack have done so this often, or one has a hundred times as often.
inline constexpr int mostAttacks = 1000;
inline constexpr double defaultTick = 1;

/// One fight, in which the first attacks the second.
struct Bout {
  const Prefab* first = nullptr;
  const Prefab* second = nullptr;
  /// Whether the second attacks too.
  bool mutual = false;
  std::uint64_t seed = 0;
  /// The longest update.
  double tick = defaultTick;
  /// If given, the fight is left as soon as this is called off.
  const Job* job = nullptr;
};

/// An update, and then the attacks of those who are due.
struct Beat {
  std::optional<double> dt{};
  std::array<bool, 2> due{};
};

struct Fighter {
  int attacks = 0;
  double health = 0;
  bool destroyed = false;
  bool dead = false;
};

struct Ending {
  std::array<Fighter, 2> fighters{};
  double seconds = 0;
  bool rolledDice = false;
  /// Whether the first one's last attack destroyed the second at once, before that could make its own.
  bool cutShort = false;
};

/// The component of assets/referee.json, which the second of a mutual fight is spawned with, and the keyword that makes
/// it have both attack. It is rules, so that a fight that is written as a scenario can bring along this very referee.
const TypePtr& refereeType();
inline constexpr Keyword<> bothAttack{"rondel:bothAttack"};

/// Holds fights one after another, each in a world as good as new. Each thread needs its own.
class Ring {
 public:
  Ring(const Library& library, std::optional<std::uint64_t> maxEntities);

  /// Throws what the fighters' handlers throw. `beats`, if given, gets all that was done.
  Ending fight(const Bout& bout, std::vector<Beat>* beats = nullptr);

 private:
  /// With a `riposte`, the second makes the attack with that number alone, and the fight ends there.
  Ending play(const Bout& bout, std::vector<Beat>* beats, std::optional<int> riposte);
  void clear(std::uint64_t seed);
  std::array<Entity, 2> enter(const Bout& bout);
  static void volley(std::array<Entity, 2> units, std::array<bool, 2> due, Ending& ending);

  Library library_;
  Registry registry_;
  WorldOptions options_;
  World world_;
  Snapshot empty_;
  bool hasHooks_;
};

}  // namespace rondel::detail
