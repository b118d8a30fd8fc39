#include "balance/duel_file.hpp"

#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

constexpr std::uint64_t formatVersion = 1;

Value rateAsValue(std::uint64_t count, std::uint64_t runs) {
  const Rate rate(count, runs);
  return Value::Map{{"rate", rate.share}, {"low", rate.low}, {"high", rate.high}};
}

Value percentilesOf(const Distribution& distribution) {
  if (distribution.count() == 0) return {};
  Value::Map values;
  for (const unsigned percent : percentiles)
    values.emplace_back(formatted("p{}", percent), distribution.percentile(percent));
  return values;
}

const Value& member(const Value& object, std::string_view key) {
  const Value* found = object.find(key);
  if (found == nullptr || found->isNull()) throw Error(formatted("it has no {}", quote(key)));
  return *found;
}

const Value::List& pair(const Value& list) {
  if (list.items().size() != 2) throw Error(formatted("{} should be a list of two", quote(list.str())));
  return list.items();
}

std::uint64_t seedOf(std::string_view text) {
  if (const auto seed = parseExactly<std::uint64_t>(text)) return *seed;
  throw Error(formatted("its seed is {}", quote(text)));
}

Distribution readDistribution(const Value& pairs) {
  Distribution distribution;
  for (const Value& entry : pairs.items()) {
    const auto value = pair(entry)[0].as<double>();
    const auto count = pair(entry)[1].as<std::uint64_t>();
    if (value < 0 || count > mostRuns - distribution.count()) throw Error(formatted("{} is out of range", entry.str()));
    distribution.add(value, count);
  }
  return distribution;
}

Duel duelFrom(const Value& file) {
  if (file.kind() != Value::Kind::map) throw Error("it is not one JSON object");
  if (const auto version = member(file, "version").as<std::uint64_t>(); version > formatVersion)
    throw Error(formatted("it is of version {}, from a later Rondel", version));
  const Value::List& units = pair(member(file, "units"));
  const Value& shard = member(file, "shard");
  const Value& counts = member(file, "counts");
  const Value::List& health = pair(member(counts, "healthLeft"));
  Duel duel{{{units[0].as<std::string>(), units[1].as<std::string>()},
             seedOf(member(file, "seed").as<std::string_view>()),
             member(shard, "allRuns").as<std::uint64_t>(),
             member(shard, "number").as<std::uint64_t>(),
             member(shard, "of").as<std::uint64_t>(),
             member(file, "fingerprint").as<std::string>(),
             member(file, "tick").as<double>()},
            {readDistribution(member(counts, "seconds")),
             {readDistribution(health[0]), readDistribution(health[1])},
             member(file, "stalemates").as<std::uint64_t>(),
             member(file, "dice").as<bool>()}};
  const auto& [plan, tally] = duel;
  if (plan.shard < 1 || plan.shard > plan.shards || std::max(plan.shards, plan.runs) > mostRuns ||
      tally.runs() > plan.ownRuns() || tally.wins(0) + tally.wins(1) > tally.runs() ||
      member(file, "runs") != tally.runs() || member(file, "draws") != tally.draws() ||
      member(file, "wins") != Value::List{tally.wins(0), tally.wins(1)}) {
    throw Error("its counts do not add up");
  }
  return duel;
}

Duel readShard(const std::filesystem::path& file) {
  try {
    return duelFrom(readJson(file));
  } catch (const LoadError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics.back().message += ". A shard is what `duel --json` prints, whole";
    throw LoadError(std::move(diagnostics));
  } catch (const Error& error) {
    throw Error(formatted("{} is not a result of `duel --json`: {}", plain(file.string()), error.what()));
  }
}

/// How a shard is of another duel than the first, or an empty string.
std::string mismatch(const DuelPlan& own, const DuelPlan& first) {
  if (own.units != first.units) {
    return formatted("it is of {} against {}, not {} against {}", quote(own.units[0]), quote(own.units[1]),
                     quote(first.units[0]), quote(first.units[1]));
  }
  if (own.seed != first.seed) return formatted("its --seed is {}, not {}", own.seed, first.seed);
  if (own.runs != first.runs) return formatted("its --runs is {}, not {}", own.runs, first.runs);
  if (own.tick != first.tick) return formatted("its --tick is {}, not {}", own.tick, first.tick);
  if (own.shards != first.shards) {
    return own.shards == 1 || first.shards == 1
               ? "one of the two is a whole result already"
               : formatted("it is one of {} shards, not of {}", own.shards, first.shards);
  }
  return own.fingerprint != first.fingerprint ? "it was run with other prefabs or rules" : "";
}

void requireAll(const std::map<std::uint64_t, std::string>& seen, std::uint64_t shards) {
  constexpr std::size_t mostNamed = 10;
  const std::uint64_t count = shards - seen.size();
  if (count == 0) return;
  std::vector<std::string> missing;
  for (std::uint64_t shard = 1; shard <= shards && missing.size() < mostNamed; ++shard) {
    if (!seen.contains(shard)) missing.push_back(formatted("{}/{}", shard, shards));
  }
  throw Error(formatted("{} missing: {}{}", counted(count, "shard") + (count == 1 ? " is" : " are"),
                        joined(missing, ", "), count > mostNamed ? ", ..." : ""));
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
      {"version", formatVersion},
      {"seed", std::to_string(plan.seed)},  // As text, since many JSON tools would round it.
      {"tick", plan.tick},
      {"fingerprint", plan.fingerprint},
      {"shard", Value::Map{{"number", plan.shard}, {"of", plan.shards}, {"allRuns", plan.runs}}},
      {"counts", Value::Map{{"seconds", tally.seconds.pairs()}, {"healthLeft", forSides([&](unsigned side) {
                                                                   return duel.tally.health.at(side).pairs();
                                                                 })}}},
  };
}

Duel mergeShards(const Paths& files) {
  Duel whole;
  std::map<std::uint64_t, std::string> seen;
  for (const std::filesystem::path& file : files) {
    const Duel part = readShard(file);
    const std::string name = plain(file.string());
    if (seen.empty()) whole.plan = part.plan;
    if (const std::string fault = mismatch(part.plan, whole.plan); !fault.empty())
      throw Error(formatted("the shard in {} does not match {}: {}", name, plain(files.front().string()), fault));
    if (const auto [other, isNew] = seen.emplace(part.plan.shard, name); !isNew) {
      throw Error(formatted("shard {}/{} is repeated: it is in {}, and again in {}", part.plan.shard, part.plan.shards,
                            other->second, name));
    }
    if (part.interrupted()) {
      throw Error(formatted("shard {}/{} in {} was interrupted after {} of its {} runs: run it again", part.plan.shard,
                            part.plan.shards, name, part.tally.runs(), part.plan.ownRuns()));
    }
    whole.tally.add(part.tally);
  }
  requireAll(seen, whole.plan.shards);
  whole.plan.shard = whole.plan.shards = 1;
  return whole;
}

}  // namespace rondel::detail
