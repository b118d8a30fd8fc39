#include "balance/study.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <list>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "replay/checks.hpp"

namespace rondel::detail {
namespace {

void require(const std::optional<Finding>& finding) {
  if (finding) throw RunFault{{.where = finding->failure.where, .message = finding->failure.message()}};
}

void take(Player& player, const Scenario::Step& step, const Job* job) {
  if (const auto* expect = std::get_if<Scenario::Expect>(&step.action)) {
    for (const Scenario::Expectation& expectation : expect->expectations) require(check(player, expectation));
  }
  for (std::int64_t round = 0; round < Player::rounds(step); ++round) {
    if (job != nullptr) job->throwIfCalledOff();
    player.perform(step);
  }
  if (const auto* checked = std::get_if<Scenario::Check>(&step.action)) require(check(player, *checked));
}

/// Gives the measures, or throws `RunFault`.
std::vector<double> playToEnd(Player& player, const Job* job) {
  const Scenario& scenario = player.scenario();
  const Location* where = nullptr;
  try {
    for (std::size_t index = 0; index < scenario.steps.size(); index = player.after(index)) {
      where = &scenario.steps[index].where;
      take(player, scenario.steps[index], job);
    }
    std::vector<double> values;
    for (const Scenario::Measure& measure : scenario.measures) {
      where = &measure.where;
      values.push_back(player.measure(measure));
    }
    return values;
  } catch (const std::exception& error) {
    throw RunFault{errorOfStep(error, where != nullptr ? *where : Location()), true};
  }
}

/// After either, a run draws what it has drawn before, so its dice are not independent.
void requireFreshDice(const Scenario& scenario) {
  bool hasActed = false;
  for (const Scenario::Step& step : scenario.steps) {
    const bool loads = std::holds_alternative<Scenario::Load>(step.action);
    if (std::holds_alternative<Scenario::Restore>(step.action) || (loads && hasActed)) {
      throw LoadError({{.where = step.where,
                        .message = "--exact cannot follow this step, which winds the dice back: sample instead"}});
    }
    hasActed = hasActed || !std::holds_alternative<Scenario::Attach>(step.action);
  }
}

}  // namespace

void Measured::add(double value) {
  counts.add(value);
  moments.add(value);
}

void Measured::add(const Measured& other) {
  counts.add(other.counts);
  moments.add(other.moments);
}

Estimate Measured::estimate(bool isFlag) const {
  if (counts.count() == 0) {
    double mean = 0;
    for (const auto& [value, probability] : outcomes) mean += value * probability;
    return {mean, mean, mean};
  }
  const double mean = moments.mean(counts.count());
  if (!isFlag) return {mean, mean - moments.margin(counts.count()), mean + moments.margin(counts.count())};
  const Rate rate(static_cast<std::uint64_t>(moments.mean(1)), counts.count());
  return {mean, rate.low, rate.high};
}

double Measured::percentile(unsigned percent) const {
  double below = 0;
  for (const auto& [value, probability] : outcomes) {
    below += probability;
    if (below * 100 >= percent - 1e-9) return value;
  }
  return counts.percentile(percent);
}

void StudyRow::add(const StudyRow& other) {
  runs += other.runs;
  results.resize(other.results.size());
  for (std::size_t index = 0; index < results.size(); ++index) results[index].add(other.results[index]);
  kinds.insert(other.kinds.begin(), other.kinds.end());
}

bool StudyRow::hasSameResults(const StudyRow& other) const {
  return std::ranges::equal(results, other.results, [](const Measured& a, const Measured& b) {
    return a.outcomes == b.outcomes && a.moments.sums() == b.moments.sums() && a.counts.pairs() == b.counts.pairs();
  });
}

std::size_t Study::allRows() const {
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) count *= sweep.values.size();
  return count;
}

Value::Map Study::setOf(std::size_t row) const {
  Value::Map values;
  for (auto sweep = sweeps.rbegin(); sweep != sweeps.rend(); row /= sweep++->values.size())
    values.emplace(values.begin(), sweep->path, sweep->values[row % sweep->values.size()]);
  return values;
}

bool Study::isFlat(std::size_t sweep) const {
  const std::vector<Value>& values = sweeps[sweep].values;
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) return false;
  const std::size_t stride = sweep + 1 < sweeps.size() ? sweeps.back().values.size() : 1;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row / stride % values.size() != 0 && !rows[row].hasSameResults(rows[row - stride])) return false;
  }
  return true;
}

bool Study::expects(std::size_t measure, double mean) const {
  const double rounding = 1e-9 * std::max(1.0, std::abs(mean));
  return mean >= measures[measure].min.value_or(mean) - rounding &&
         mean <= measures[measure].max.value_or(mean) + rounding;
}

bool Study::passed() const {
  for (std::size_t index = 0; isJudged() && index < measures.size(); ++index) {
    if (!expects(index, rows.front().results[index].estimate(measures[index].isFlag).mean)) return false;
  }
  return true;
}

std::size_t Study::measureNamed(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Measure& measure : measures) names.emplace_back(measure.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error(formatted("unknown measure {}{}", quote(name), spellingHint(name, names)));
  return static_cast<std::size_t>(found - names.begin());
}

void addKindsOfWorld(const World& world, std::set<Symbol>& kinds) {
  for (const WorldImage::Block& block : imageHeading(world).blocks) kinds.insert(block.prefab);
}

std::vector<double> playRun(const Scenario& scenario, std::uint64_t seed, std::uint64_t run, const RunOptions& options,
                            const Job& job, std::set<Symbol>& kinds) {
  Player player(scenario, {.seed = seedOfRun(seed, run), .maxEntities = options.maxEntities});
  try {
    std::vector<double> values = playToEnd(player, &job);
    if (options.notesKinds) addKindsOfWorld(player.world(), kinds);
    return values;
  } catch (RunFault& fault) {
    fault.run = run;
    throw;
  }
}

StudyRow sample(const Scenario& scenario, const Shard& plan, const RunOptions& options, const Crew& crew) {
  const auto blank = [&] { return StudyRow{.results = std::vector<Measured>(scenario.measures.size())}; };
  std::list<StudyRow> parts;
  shareOut(plan.ownRuns(), crew, [&] {
    return [&, &own = parts.emplace_back(blank())](const Job& job) {
      auto result = own.results.begin();
      for (const double value : playRun(scenario, plan.seed, plan.runOf(job.number), options, job, own.kinds))
        result++->add(value);
      ++own.runs;
    };
  });
  StudyRow row = blank();
  for (const StudyRow& part : parts) row.add(part);
  return row;
}

std::optional<StudyRow> enumerate(const Scenario& scenario, const RunOptions& options, const Crew& crew) {
  using namespace std::chrono_literals;
  requireFreshDice(scenario);
  StudyRow row{.results = std::vector<Measured>(scenario.measures.size())};
  DiceTree tree(usualMostWays);
  auto watched = std::chrono::steady_clock::now();
  do {
    if (const auto now = std::chrono::steady_clock::now(); crew.watch && now - watched > 100ms) {
      if (!crew.watch(row.runs, tree.knownWays())) return std::nullopt;
      watched = now;
    }
    Player player(scenario, {.maxEntities = options.maxEntities});
    tree.follow(player.world().random());
    std::vector<double> values;
    try {
      values = playToEnd(player, nullptr);
    } catch (RunFault& fault) {
      fault.diagnostic.message +=
          formatted(", when the dice fall in a way that has a probability of {:.3g}", tree.finishWay());
      throw;
    }
    const double probability = tree.finishWay();
    for (std::size_t index = 0; index < values.size(); ++index)
      row.results[index].outcomes[values[index]] += probability;
    if (options.notesKinds) addKindsOfWorld(player.world(), row.kinds);
    ++row.runs;
  } while (tree.nextWay());

  // So that what is certain has a probability of just 1.
  for (Measured& result : row.results) {
    if (result.outcomes.size() == 1) result.outcomes.begin()->second = 1;
  }
  return row;
}

}  // namespace rondel::detail
