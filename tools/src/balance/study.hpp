#pragma once

// A scenario played many times over, for its measures.

#include <rondel/tools/replay.hpp>
#include <set>

#include "balance/moments.hpp"
#include "balance/shards.hpp"
#include "balance/workers.hpp"

namespace rondel::detail {

/// A mean with its 95% interval.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

/// What one measure came to: in some runs, or else exactly.
struct Measured {
  Distribution counts{};
  Moments moments{};
  /// Each value, with its probability.
  std::map<double, double> outcomes{};

  void add(double value);
  void add(const Measured& other);
  [[nodiscard]] Estimate estimate(bool isFlag) const;
  [[nodiscard]] double percentile(unsigned percent) const;
};

/// The results for one set of values.
struct StudyRow {
  /// By path.
  Value::Map set{};
  /// For an exact study, the ways in which the dice can fall.
  std::uint64_t runs = 0;
  std::vector<Measured> results{};
  /// The prefabs that the runs had entities of, if `RunOptions::notesKinds` was set.
  std::set<Symbol> kinds{};

  void add(const StudyRow& other);
  [[nodiscard]] bool hasSameResults(const StudyRow& other) const;
};

struct Sweep {
  std::string path{};
  /// Numbers, flags, text or lists.
  std::vector<Value> values{};

  friend bool operator==(const Sweep&, const Sweep&) = default;
};

struct Study {
  struct Measure {
    std::string name{};
    std::string expression{};
    bool isFlag = false;
    /// The range that is expected of its mean.
    std::optional<double> min{};
    std::optional<double> max{};

    friend bool operator==(const Measure&, const Measure&) = default;
  };

  Shard plan{};
  bool isExact = false;
  std::string scenario{};
  std::string doc{};
  /// As `--set` gave them.
  std::vector<std::string> set{};
  std::vector<Sweep> sweeps{};
  std::vector<Measure> measures{};
  /// The last sweep changes fastest. With no sweep there is one.
  std::vector<StudyRow> rows{};

  [[nodiscard]] std::size_t allRows() const;
  /// The values of the row with that number.
  [[nodiscard]] Value::Map setOf(std::size_t row) const;
  /// Whether the sweep with that number has different values, and all of them give the same results.
  [[nodiscard]] bool isFlat(std::size_t sweep) const;
  /// Whether its measures' ranges count: it is whole, and has no sweep.
  [[nodiscard]] bool isJudged() const { return sweeps.empty() && plan.shards == 1 && !interrupted(); }
  /// Whether a number lies in the range of the measure with that index.
  [[nodiscard]] bool expects(std::size_t measure, double mean) const;
  /// False if it is judged, and a mean is outside its range.
  [[nodiscard]] bool passed() const;
  /// Throws `Error` if there is none.
  [[nodiscard]] std::size_t measureNamed(std::string_view name) const;
  /// Those that every row has had.
  [[nodiscard]] std::uint64_t runsDone() const { return rows.size() == allRows() ? rows.back().runs : 0; }
  [[nodiscard]] bool interrupted() const {
    return rows.size() < allRows() || (!isExact && runsDone() < plan.ownRuns());
  }
};

/// Thrown for the first run in which an expectation fails, or a step throws.
struct RunFault {
  Diagnostic diagnostic{};
  bool isError = false;
  /// 0 in an exact study.
  std::uint64_t run = 0;
};

struct RunOptions {
  std::optional<std::uint64_t> maxEntities{};
  bool notesKinds = false;
};

/// Adds the prefabs that a world has had entities of, alive or not.
void addKindsOfWorld(const World& world, std::set<Symbol>& kinds);

/// The measures of one sampled run, with that number. Throws `RunFault`.
std::vector<double> playRun(const Scenario& scenario, std::uint64_t seed, std::uint64_t run, const RunOptions& options,
                            const Job& job, std::set<Symbol>& kinds);
/// It has fewer runs than the plan if the crew was stopped.
StudyRow sample(const Scenario& scenario, const Shard& plan, const RunOptions& options, const Crew& crew);
/// Plays every way in which the dice can fall. Empty if the crew was stopped. Throws `Error` as `World::odds` does.
std::optional<StudyRow> enumerate(const Scenario& scenario, const RunOptions& options, const Crew& crew);

}  // namespace rondel::detail
