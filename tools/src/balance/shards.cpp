#include "balance/shards.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"
#include "mixing.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

/// How a shard is of another whole than the first, or an empty string.
std::string mismatchOf(const Shard& own, const Shard& first) {
  if (own.seed != first.seed) return formatted("its --seed is {}, not {}", own.seed, first.seed);
  if (own.runs != first.runs) return formatted("its --runs is {}, not {}", own.runs, first.runs);
  if (own.shards != first.shards) {
    return own.shards == 1 || first.shards == 1
               ? "one of the two is a whole result already"
               : formatted("it is one of {} shards, not of {}", own.shards, first.shards);
  }
  return own.fingerprint != first.fingerprint ? "it was run with other prefabs or rules" : "";
}

}  // namespace

std::uint64_t seedOfRun(std::uint64_t seed, std::uint64_t run) {
  return mixed(mixed(seed) + run * 0x9e3779b97f4a7c15) >> 11U;  // 53 bits, which any JSON tool keeps.
}

std::string Shard::str(std::uint64_t done) const {
  return formatted("{}{}, seed {}", counted(done, "run"), shards > 1 ? formatted(" (shard {}/{})", shard, shards) : "",
                   seed);
}

Value Shard::place() const { return Value::Map{{"number", shard}, {"of", shards}, {"allRuns", runs}}; }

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

const Value::List& twoItems(const Value& list) {
  if (list.items().size() != 2) throw Error(formatted("{} should be a list of two", quote(list.str())));
  return list.items();
}

Distribution readDistribution(const Value& pairs) {
  Distribution distribution;
  for (const Value& entry : pairs.items()) {
    const auto count = twoItems(entry)[1].as<std::uint64_t>();
    if (count > mostRuns - distribution.count()) throw Error(formatted("{} is out of range", entry.str()));
    distribution.add(twoItems(entry)[0].as<double>(), count);
  }
  return distribution;
}

Shard readShard(const Value& result, std::uint64_t newestVersion) {
  if (result.kind() != Value::Kind::map) throw Error("it is not one JSON object");
  if (const auto version = member(result, "version").as<std::uint64_t>(); version > newestVersion)
    throw Error(formatted("it is of version {}, from a later Rondel", version));
  const auto written = member(result, "seed").as<std::string_view>();
  const auto seed = parseExactly<std::uint64_t>(written);
  if (!seed) throw Error(formatted("its seed is {}", quote(written)));
  const Value& place = member(result, "shard");
  Shard own{*seed, member(place, "allRuns").as<std::uint64_t>(), member(place, "number").as<std::uint64_t>(),
            member(place, "of").as<std::uint64_t>(), member(result, "fingerprint").as<std::string>()};
  if (own.shard < 1 || own.shard > own.shards || std::max(own.shards, own.runs) > mostRuns ||
      member(result, "runs").as<std::uint64_t>() > own.ownRuns())
    throw Error("its counts do not add up");
  return own;
}

Value ResultFiles::readOne(const std::filesystem::path& file) {
  try {
    return readJson(file);
  } catch (const LoadError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics.back().message += ". A shard is what `duel --json` prints, whole, or what `simulate --json` does";
    throw LoadError(std::move(diagnostics));
  }
}

void ResultFiles::read(const std::filesystem::path& file, std::string_view command,
                       const std::function<void(const Value&)>& take) const {
  const Value result = &file == paths_.data() ? first_ : readOne(file);
  try {
    take(result);
  } catch (const Error& error) {
    throw Error(formatted("{} is not a result of `{} --json`: {}", plain(pathText(file)), command, error.what()));
  }
}

void ShardCheck::add(const Shard& part, std::uint64_t runsDone, const std::filesystem::path& file,
                     std::string mismatch) {
  const std::string name = plain(pathText(file));
  if (seen_.empty()) {
    first_ = part;
    firstFile_ = name;
  }
  if (mismatch.empty()) mismatch = mismatchOf(part, first_);
  if (!mismatch.empty()) throw Error(formatted("the shard in {} does not match {}: {}", name, firstFile_, mismatch));
  if (const auto [other, isNew] = seen_.emplace(part.shard, name); !isNew)
    throw Error(formatted("shard {}/{} is repeated: it is in {}, and again in {}", part.shard, part.shards,
                          other->second, name));
  if (runsDone < part.ownRuns()) {
    throw Error(formatted("shard {}/{} in {} was interrupted after {} of its {} runs: run it again", part.shard,
                          part.shards, name, runsDone, part.ownRuns()));
  }
}

void ShardCheck::requireAll() const {
  constexpr std::size_t mostNamed = 10;
  const std::uint64_t count = first_.shards - seen_.size();
  if (count == 0) return;
  std::vector<std::string> missing;
  for (std::uint64_t shard = 1; shard <= first_.shards && missing.size() < mostNamed; ++shard) {
    if (!seen_.contains(shard)) missing.push_back(formatted("{}/{}", shard, first_.shards));
  }
  throw Error(formatted("{} missing: {}{}", counted(count, "shard") + (count == 1 ? " is" : " are"),
                        joined(missing, ", "), count > mostNamed ? ", ..." : ""));
}

}  // namespace rondel::detail
