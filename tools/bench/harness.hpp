#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

using Nanoseconds = std::chrono::duration<double, std::nano>;

/// One way of doing a workload's job.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Sets the scene before each run. This is not timed.
  virtual void prepare() {}
  /// Does the job once. This is what is timed.
  virtual void run() = 0;
  /// Prepares and runs, and returns how long the run took. A contender that has a clock of its own overrides it.
  virtual Nanoseconds prepareAndRun();
  /// Of the state after a run. Contenders that do the same work give the same.
  [[nodiscard]] virtual double checksum() = 0;
};

/// Empty for a peer that is not installed.
using Factory = std::function<std::unique_ptr<Contender>()>;

template <class T, class... Arguments>
Factory make(Arguments... arguments) {
  return [=] { return std::make_unique<T>(arguments...); };
}

/// A ratio of two times, each for one item.
struct Comparison {
  enum class Kind : std::uint8_t { fasterThan, timeAgainst };

  Kind kind = Kind::fasterThan;
  std::string other;
  /// Rondel must be at least this much faster, or take at most this many times as long. 0 if there is no target.
  double target = 0;
  Factory factory;
  /// Whether the other does the same job, and so must give the same checksum.
  bool sameWork = true;
  /// How many items its run handles, if not as many as Rondel's.
  std::size_t items = 0;
};

struct Workload {
  std::string name;
  /// How many hits, entities or prefabs one run handles.
  std::size_t items = 1;
  Factory rondel;
  std::vector<Comparison> comparisons;
};

inline Comparison faster(std::string other, double target, Factory factory) {
  return {Comparison::Kind::fasterThan, std::move(other), target, std::move(factory)};
}
inline Comparison within(std::string other, double target, Factory factory) {
  return {Comparison::Kind::timeAgainst, std::move(other), target, std::move(factory)};
}
/// Against another job, such as the same one at a tenth of the size.
inline Comparison withinOther(std::string other, double target, Factory factory, std::size_t items = 0) {
  return {Comparison::Kind::timeAgainst, std::move(other), target, std::move(factory), false, items};
}

/// What a comparison came to. Each figure is a median over the rounds; times are in nanoseconds for one item.
struct Measured {
  double ours = 0;
  double theirs = 0;
  double ratio = 0;
  double lowestRatio = 0;
  double highestRatio = 0;
};

/// One for each comparison. Throws if two contenders that should do the same work do not.
std::vector<Measured> measure(const Workload& workload, int rounds);
/// Runs Rondel's side alone that many times, and returns the mean nanoseconds for one item.
double repeat(const Workload& workload, int runs);

using Workloads = std::vector<Workload>;

void addBattles(Workloads& workloads);
void addOnline(Workloads& workloads);
void addHits(Workloads& workloads);
void addShapes(Workloads& workloads);
void addRules(Workloads& workloads);
void addBindings(Workloads& workloads);
void addMany(Workloads& workloads);
void addStructure(Workloads& workloads);
void addWrites(Workloads& workloads);
void addEndurance(Workloads& workloads);
void addPasses(Workloads& workloads);
void addSnapshots(Workloads& workloads);
void addCliffs(Workloads& workloads);
void addLoading(Workloads& workloads);
void addEditing(Workloads& workloads);
void addBalance(Workloads& workloads);
void addCompiling(Workloads& workloads);

}  // namespace bench
