#include "balance/duel_file.hpp"

#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::uint64_t duelFormatVersion = 1;

Value rateAsValue(std::uint64_t count, std::uint64_t runs) {
  const Rate rate(count, runs);
  return Value::Map{{"rate", rate.share}, {"low", rate.low}, {"high", rate.high}};
}

Distribution readAmounts(const Value& pairs) {
  for (const Value& entry : pairs.items()) {
    if (twoItems(entry)[0].as<double>() < 0) throw Error(formatted("{} is out of range", entry.str()));
  }
  return readDistribution(pairs);
}

Duel duelFrom(const Value& file) {
  const Shard shard = readShard(file, duelFormatVersion);
  const Value::List& units = twoItems(member(file, "units"));
  const Value& counts = member(file, "counts");
  const Value::List& health = twoItems(member(counts, "healthLeft"));
  Duel duel{{shard, {units[0].as<std::string>(), units[1].as<std::string>()}, member(file, "tick").as<double>()},
            {readAmounts(member(counts, "seconds")),
             {readAmounts(health[0]), readAmounts(health[1])},
             member(file, "stalemates").as<std::uint64_t>(),
             member(file, "dice").as<bool>()}};
  const Tally& tally = duel.tally;
  if (tally.wins(0) + tally.wins(1) > tally.runs() || member(file, "runs") != tally.runs() ||
      member(file, "draws") != tally.draws() || member(file, "wins") != Value::List{tally.wins(0), tally.wins(1)}) {
    throw Error("its counts do not add up");
  }
  return duel;
}

/// How a shard is of another duel than the first, or an empty string.
std::string mismatch(const DuelPlan& own, const DuelPlan& first) {
  if (own.units != first.units) {
    return formatted("it is of {} against {}, not {} against {}", quote(own.units[0]), quote(own.units[1]),
                     quote(first.units[0]), quote(first.units[1]));
  }
  return own.tick != first.tick ? formatted("its --tick is {}, not {}", own.tick, first.tick) : "";
}

}  // namespace

Value duelAsValue(const Duel& duel) {
  const auto& [plan, tally] = duel;
  const auto forSides = [](auto make) { return Value::List{make(0U), make(1U)}; };
  return Value::Map{
      {"runs", tally.runs()},
      {"wins", forSides([&](unsigned side) { return duel.tally.wins(side); })},
      {"draws", tally.draws()},
      {"stalemates", tally.stalemates},
      {"units", forSides([&](unsigned side) { return duel.plan.units.at(side); })},
      {"winRates", forSides([&](unsigned side) { return rateAsValue(duel.tally.wins(side), duel.tally.runs()); })},
      {"drawRate", rateAsValue(tally.draws(), tally.runs())},
      {"seconds", percentilesOf(tally.seconds)},
      {"healthLeft", forSides([&](unsigned side) { return percentilesOf(duel.tally.health.at(side)); })},
      {"dice", tally.rolledDice},
      {"interrupted", duel.interrupted()},
      {"version", duelFormatVersion},
      {"seed", std::to_string(plan.seed)},  // As text, since many JSON tools would round it.
      {"tick", plan.tick},
      {"fingerprint", plan.fingerprint},
      {"shard", plan.place()},
      {"counts", Value::Map{{"seconds", tally.seconds.pairs()}, {"healthLeft", forSides([&](unsigned side) {
                                                                   return duel.tally.health.at(side).pairs();
                                                                 })}}},
  };
}

Duel mergeDuels(const ResultFiles& files) {
  Duel whole;
  ShardCheck check;
  for (const std::filesystem::path& file : files.paths()) {
    Duel part;
    files.read(file, "duel", [&](const Value& result) { part = duelFrom(result); });
    if (&file == files.paths().data()) whole.plan = part.plan;
    check.add(part.plan, part.tally.runs(), file, mismatch(part.plan, whole.plan));
    whole.tally.add(part.tally);
  }
  check.requireAll();
  whole.plan.shard = whole.plan.shards = 1;
  return whole;
}

}  // namespace rondel::detail
