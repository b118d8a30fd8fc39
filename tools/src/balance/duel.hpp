#pragma once

#include <array>
#include <rondel/prefabs/library.hpp>
#include <string>

#include "balance/distribution.hpp"
#include "balance/ring.hpp"
#include "balance/workers.hpp"

namespace rondel::detail {

/// So that a hundred times any count fits in 64 bits, and any count in a JSON number.
inline constexpr std::uint64_t mostRuns = 1'000'000'000'000'000;

/// Which runs of which duel. Runs and shards are numbered from 1, and the runs are dealt to the shards in turn.
struct DuelPlan {
  std::array<std::string, 2> units{};
  std::uint64_t seed = 0;
  /// Of all shards together.
  std::uint64_t runs = 0;
  std::uint64_t shard = 1;
  std::uint64_t shards = 1;
  /// Tells one set of prefabs and rules from another.
  std::string fingerprint{};
  double tick = defaultTick;
  std::optional<std::uint64_t> maxEntities{};

  [[nodiscard]] std::uint64_t ownRuns() const { return (runs + shards - shard) / shards; }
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

/// A share of the runs, with its 95% interval (Wilson's).
struct Rate {
  Rate(std::uint64_t count, std::uint64_t runs);

  double share = 0;
  double low = 0;
  double high = 1;
};

inline constexpr std::array<unsigned, 5> percentiles{5, 25, 50, 75, 95};

std::string fingerprintOf(const Library& library);
Duel runDuel(const DuelPlan& plan, const Library& library, const Crew& crew);

}  // namespace rondel::detail
