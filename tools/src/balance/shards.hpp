#pragma once

// What duels and studies share: numbered runs with seeds of their own, and results that are joined from files.

#include <filesystem>
#include <functional>
#include <map>
#include <rondel/prefabs/files.hpp>

#include "balance/distribution.hpp"

namespace rondel::detail {

/// So that a hundred times any count fits in 64 bits, and any count in a JSON number.
inline constexpr std::uint64_t mostRuns = 1'000'000'000'000'000;
inline constexpr std::uint64_t usualRuns = 10'000;

/// The seed of the run with this number. Neighbouring numbers and seeds give unrelated ones.
std::uint64_t seedOfRun(std::uint64_t seed, std::uint64_t run);

/// Which runs to do. Runs and shards are numbered from 1, and the runs are dealt to the shards in turn.
struct Shard {
  std::uint64_t seed = 0;
  /// Of all shards together.
  std::uint64_t runs = 0;
  std::uint64_t shard = 1;
  std::uint64_t shards = 1;
  /// Tells one set of prefabs and rules from another.
  std::string fingerprint{};

  [[nodiscard]] std::uint64_t ownRuns() const { return (runs + shards - shard) / shards; }
  /// `job` counts its own runs from 0.
  [[nodiscard]] std::uint64_t runOf(std::uint64_t job) const { return job * shards + shard; }
  /// "500 runs (shard 1/2), seed 0"
  [[nodiscard]] std::string str(std::uint64_t done) const;
  /// What a result has under "shard".
  [[nodiscard]] Value place() const;
};

Value percentilesOf(const Distribution& distribution);

// These read a result, and throw `Error` for what is wrong with it.

const Value& member(const Value& object, std::string_view key);
const Value::List& twoItems(const Value& list);
Distribution readDistribution(const Value& pairs);
Shard readShard(const Value& result, std::uint64_t newestVersion);

/// The files to merge. Each is read only once, as it may be a pipe.
class ResultFiles {
 public:
  /// There must be at least one.
  explicit ResultFiles(Paths paths) : paths_(std::move(paths)), first_(readOne(paths_.front())) {}

  [[nodiscard]] const Paths& paths() const { return paths_; }
  [[nodiscard]] bool areStudies() const { return first_.kind() == Value::Kind::map && first_.find("study") != nullptr; }
  /// Gives one of `paths()` to `take`, and adds its name to what that throws. `command` is what writes such files.
  void read(const std::filesystem::path& file, std::string_view command,
            const std::function<void(const Value&)>& take) const;

 private:
  static Value readOne(const std::filesystem::path& file);

  Paths paths_;
  Value first_;
};

/// Checks that some results are all the shards of one whole, each once. Each call throws `Error` if they are not.
class ShardCheck {
 public:
  /// `mismatch` says how else it differs from the first, if it does.
  void add(const Shard& part, std::uint64_t runsDone, const std::filesystem::path& file, std::string mismatch);
  void requireAll() const;

 private:
  Shard first_;
  std::string firstFile_;
  /// The file that each is in.
  std::map<std::uint64_t, std::string> seen_;
};

}  // namespace rondel::detail
