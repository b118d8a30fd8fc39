#include "balance/duel.hpp"

#include <cmath>
#include <list>
#include <memory>

#include "balance/fight_error.hpp"

namespace rondel::detail {
namespace {

void describeComponent(const TypeInfo& type, std::string& text) {
  text += fmt::format("\n{} {}", type.name.view(), toJson(type.definition));
  for (const HandlerInfo& handler : type.handlers)
    text += fmt::format(" {} {} {}", handler.keyword.view(), handler.priority, handler.always);
}

void describePrefab(const Prefab& prefab, std::string& text) {
  text += fmt::format("\n{}", prefab.name());
  for (const auto& [value, priorities] : prefab.parts()) {
    text += fmt::format(" {}", value.type()->name.view());
    for (const Field& field : value.type()->fields) text += ' ' + toJson(field.read(value.data()));
    for (const Priority& moved : priorities) text += fmt::format(" {} {}", moved.keyword.view(), moved.priority);
  }
}

}  // namespace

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

Rate::Rate(std::uint64_t count, std::uint64_t runs) {
  if (runs == 0) return;
  constexpr double z = 1.959963984540054;
  const auto all = static_cast<double>(runs);
  share = static_cast<double>(count) / all;
  const double centre = share + z * z / (2 * all);
  const double reach = z * std::sqrt(share * (1 - share) / all + z * z / (4 * all * all));
  if (count != 0) low = (centre - reach) / (1 + z * z / all);
  if (count != runs) high = (centre + reach) / (1 + z * z / all);
}

std::string fingerprintOf(const Library& library) {
  std::string text;
  for (const TypePtr& type : library.registry().components()) describeComponent(*type, text);
  for (const EventInfo& event : library.registry().events()) {
    for (const Field& extra : event.extras)
      text += fmt::format("\n{} {} {}", event.keyword.view(), extra.name.view(), toJson(extra.initial));
  }
  for (const Prefab& prefab : library.registry().prefabs()) describePrefab(prefab, text);
  return fmt::format("{:016x}", Name(text).hash());
}

Duel runDuel(const DuelPlan& plan, const Library& library, const Crew& crew) {
  const std::array prefabs{library.prefab(plan.units[0]), library.prefab(plan.units[1])};
  struct Corner {
    Ring ring;
    Tally tally{};
  };
  std::list<Corner> corners;
  shareOut(plan.ownRuns(), crew, [&] {
    return [&, &own = corners.emplace_back(Corner{Ring(library.registry())})](std::uint64_t job) {
      const std::uint64_t run = job * plan.shards + plan.shard;
      const Bout bout{&prefabs.front(), &prefabs.back(), true, seedOfRun(plan.seed, run)};
      own.tally.add(namingFight(bout, run, [&] { return own.ring.fight(bout); }));
    };
  });
  Duel duel{plan};
  for (const Corner& corner : corners) duel.tally.add(corner.tally);
  return duel;
}

}  // namespace rondel::detail
