#pragma once

#include <array>
#include <rondel/prefabs/library.hpp>
#include <string>

#include "balance/distribution.hpp"
#include "balance/ring.hpp"
#include "balance/shards.hpp"
#include "balance/workers.hpp"

namespace rondel::detail {

struct DuelPlan : Shard {
  std::array<std::string, 2> units{};
  double tick = defaultTick;
  std::optional<std::uint64_t> maxEntities{};
};

/// What some runs came to.
struct Tally {
  Distribution seconds{};
  /// For each side, what it had left in the runs that it won.
  std::array<Distribution, 2> health{};
  /// The draws in which both still lived when the fight was given up.
  std::uint64_t stalemates = 0;
  bool rolledDice = false;

  void add(const Ending& ending);
  void add(const Tally& other);
  [[nodiscard]] std::uint64_t runs() const { return seconds.count(); }
  [[nodiscard]] std::uint64_t wins(std::size_t side) const { return health.at(side).count(); }
  [[nodiscard]] std::uint64_t draws() const { return runs() - wins(0) - wins(1); }
};

struct Duel {
  DuelPlan plan;
  Tally tally{};

  [[nodiscard]] bool interrupted() const { return tally.runs() < plan.ownRuns(); }
};

Duel runDuel(const DuelPlan& plan, const Library& library, const Crew& crew);

}  // namespace rondel::detail
