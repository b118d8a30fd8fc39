#include "balance/duel.hpp"

#include <list>

#include "balance/fight_error.hpp"

namespace rondel::detail {

void Tally::add(const Ending& ending) {
  const auto& [first, second] = ending.fighters;
  seconds.add(ending.seconds);
  if (first.dead != second.dead) health.at(first.dead ? 1 : 0).add(first.dead ? second.health : first.health);
  if (!first.dead && !second.dead) ++stalemates;
  rolledDice = rolledDice || ending.rolledDice;
}

void Tally::add(const Tally& other) {
  seconds.add(other.seconds);
  health[0].add(other.health[0]);
  health[1].add(other.health[1]);
  stalemates += other.stalemates;
  rolledDice = rolledDice || other.rolledDice;
}

Duel runDuel(const DuelPlan& plan, const Library& library, const Crew& crew) {
  const std::array prefabs{library.prefab(plan.units[0]), library.prefab(plan.units[1])};
  struct Corner {
    Ring ring;
    Tally tally{};
  };
  std::list<Corner> corners;
  shareOut(plan.ownRuns(), crew, [&] {
    return [&, &own = corners.emplace_back(Corner{Ring(library, plan.maxEntities)})](const Job& job) {
      const std::uint64_t run = plan.runOf(job.number);
      const Bout bout{&prefabs.front(), &prefabs.back(), true, seedOfRun(plan.seed, run), plan.tick, &job};
      own.tally.add(namingFight(bout, run, [&] { return own.ring.fight(bout); }));
    };
  });
  Duel duel{plan};
  for (const Corner& corner : corners) duel.tally.add(corner.tally);
  return duel;
}

}  // namespace rondel::detail
