// `rondel simulate`

#include <algorithm>
#include <cmath>
#include <numbers>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/explanation.hpp>

#include "balance/fingerprint.hpp"
#include "balance/uptake.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/ranges.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

std::string settingOf(const Value::Map::value_type& value) {
  const auto& [path, given] = value;
  if (given.kind() == Value::Kind::text) return formatted("{}={}", path, given.as<std::string_view>());
  return formatted("{}={}", path, given.kind() == Value::Kind::number ? given.str() : toJson(given));
}

/// The least and the greatest of some numbers. Of anything else, the first and one that differs from it, if any does.
std::pair<Value, Value> endsOf(const std::vector<Value>& values) {
  if (std::ranges::all_of(values, [](const Value& one) { return one.kind() == Value::Kind::number; })) {
    const auto [least, greatest] = std::ranges::minmax(values, {}, [](const Value& one) { return one.as<double>(); });
    return {least, greatest};
  }
  const auto other = std::ranges::find_if(values, [&](const Value& one) { return one != values.front(); });
  return {values.front(), other != values.end() ? *other : values.front()};
}

/// Loads the scenario with some values set, and plays it.
class Simulation {
 public:
  Simulation(const Request& request, Console& console) : request_(&request), base_(load({})) {
    console.show(base_.library.warnings());
    const auto tests = [](const Scenario::Step& step) {
      return std::holds_alternative<Scenario::Expect>(step.action) ||
             std::holds_alternative<Scenario::Check>(step.action);
    };
    if (base_.measures.empty() && std::ranges::none_of(base_.steps, tests)) {
      throw Error(formatted(R"~({} has nothing to measure: add "measures", as in {{"wins": "dead(boss)"}})~",
                            plain(base_.file)));
    }
    study.plan = {request.seed.value_or(base_.seed), request.runs.value_or(usualRuns), request.shard, request.shards,
                  formatted("{}{:016x}", fingerprintOf(base_.library), base_.digest)};
    study.isExact = request.exact;
    study.scenario = base_.file;
    study.doc = base_.doc;
    study.set = request.set;
    for (const Scenario::Measure& measure : base_.measures)
      study.measures.push_back({measure.name, measure.expression, measure.isFlag, measure.min, measure.max});
    if (!request.sort.empty()) (void)Ranking(study, request.sort);
  }

  void sweep(Progress& progress) {
    study.sweeps = readSweeps(request_->sweeps, base_.library);
    const std::size_t rows = study.allRows();
    for (const Sweep& one : study.sweeps) {
      const auto loadWith = [&](const Value& value) {
        Value::Map set = study.setOf(0);
        set[uptakes_.size()].second = value;
        return load(set);
      };
      // A fraction shows by the second value, and a range at its ends: most mistakes are found before any work.
      if (one.values.size() > 1) (void)loadWith(one.values[1]);
      const auto [least, greatest] = endsOf(one.values);
      const Scenario lowest = loadWith(least);
      const Scenario highest = loadWith(greatest);
      const bool isOfPrefab = settingsOf(lowest.library).each[request_->set.size() + uptakes_.size()].isOfPrefab;
      uptakes_.emplace_back(one.path, lowest, highest, request_->rebase, isOfPrefab);
    }
    const Crew whole = progress.crew(*request_);
    for (std::size_t row = 0; row < rows && (row == 0 || whole.watch(row, rows)); ++row) {
      const Crew part{whole.threads,
                      [&](std::uint64_t /*done*/, std::uint64_t /*all*/) { return whole.watch(row, rows); }};
      std::optional<StudyRow> played = play(study.setOf(row), rows == 1 ? whole : part);
      const bool isWhole = isComplete(played);
      if (played) study.rows.push_back(*std::move(played));
      if (!isWhole) return;
    }
    // What a rule seldom spawns may be missing from one shard, which `merge` needs all the same.
    if (study.interrupted() || study.plan.shards > 1) return;
    for (std::size_t index = 0; index < uptakes_.size(); ++index) {
      if (study.isFlat(index)) uptakes_[index].require(study.rows);
    }
  }

  /// Empty if it was interrupted. The study gets the row of the best value.
  std::optional<Solution> answer(Question& question, Progress& progress) {
    const std::size_t index = study.measureNamed(question.measure);
    const auto setFor = [&](double value) { return Value::Map{{question.path, value}}; };
    const Scenario lowest = load(setFor(question.search.low));
    const Scenario highest = load(setFor(question.search.high));
    const auto [type, isOfPrefab] = settingsOf(highest.library).each.back();
    uptakes_.emplace_back(question.path, lowest, highest, request_->rebase, isOfPrefab);
    if (type == nullptr || !type->isNumber())
      throw Error(formatted("--solve needs a number, and {} is none", quote(question.path)));
    // A constant has no type that would say whether it is a count.
    const double between = std::lerp(question.search.low, question.search.high, 1 / std::numbers::pi);
    question.search.takesFractions = type->kind != FieldType::Kind::integer && (isOfPrefab || plays(setFor(between)));

    const Crew crew = progress.crew(*request_);
    std::map<double, StudyRow> tried;
    try {
      const Solution solution = solve(question.search, [&](double value) {
        std::optional<StudyRow> row = crew.watch(0, 1) ? play(setFor(value), crew) : std::nullopt;
        if (!row || !isComplete(row)) throw Job::CalledOff();
        return tried.emplace(value, *std::move(row))
            .first->second.results[index]
            .estimate(study.measures[index].isFlag);
      });
      const StudyRow& first = tried.begin()->second;
      if (std::ranges::all_of(tried, [&](const auto& probe) { return probe.second.hasSameResults(first); }))
        uptakes_.front().require({&first, 1});
      study.sweeps = {{question.path, {Value(solution.best.value)}}};
      study.rows.push_back(std::move(tried.at(solution.best.value)));
      return solution;
    } catch (const Job::CalledOff&) {
      return std::nullopt;
    }
  }

  Study study;

 private:
  [[nodiscard]] Scenario load(const Value::Map& set) const {
    LoadOptions options = request_->loadOptions();
    std::ranges::transform(set, std::back_inserter(options.set), settingOf);
    return loadScenario(request_->registry, request_->paths.front(), options);
  }

  /// Whether the scenario loads with these values, and its first run has no error.
  [[nodiscard]] bool plays(const Value::Map& set) const {
    try {
      (void)sample(load(set), {study.plan.seed, 1}, {request_->maxEntities}, {});
      return true;
    } catch (const RunFault& fault) {
      return !fault.isError;
    } catch (const LoadError&) {
      return false;
    }
  }

  [[nodiscard]] bool isComplete(const std::optional<StudyRow>& row) const {
    return row && (study.isExact || row->runs == study.plan.ownRuns());
  }

  [[nodiscard]] std::optional<StudyRow> play(const Value::Map& set, const Crew& crew) const {
    const Scenario scenario = set.empty() ? base_ : load(set);
    if (scenario.digest != base_.digest)
      throw Error(formatted("{} has changed since the study began", plain(base_.file)));
    const RunOptions options{request_->maxEntities, !std::ranges::all_of(uptakes_, &Uptake::isTakenByStep)};
    try {
      std::optional<StudyRow> row =
          study.isExact ? enumerate(scenario, options, crew) : sample(scenario, study.plan, options, crew);
      if (row) row->set = set;
      return row;
    } catch (RunFault& fault) {
      std::string& message = fault.diagnostic.message;
      if (fault.run != 0) message += formatted(", in run {}", fault.run);
      for (const auto& value : set) message += (&value == set.data() ? ", with " : " and ") + settingOf(value);
      if (fault.run != 0)
        message += formatted(". To see its trace, {}add --run {}",
                             set.empty() ? "" : "give that with --set instead, and ", fault.run);
      throw;
    }
  }

  const Request* request_;
  Scenario base_;
  /// One for each path that is swept or solved for.
  std::vector<Uptake> uptakes_;
};

Status replayRun(Request request, std::uint64_t run, Console& console) {
  requireRun(request, run);
  if (!request.seed) request.seed = loadScenario(request.registry, request.paths.front(), request.loadOptions()).seed;
  request.seed = seedOfRun(*request.seed, run);
  request.trace = true;
  return runCommand(request, console);
}

Status runStudy(const Request& request, Console& console) {
  Simulation simulation(request, console);
  {
    Progress progress(console);
    progress.catchInterrupt();
    simulation.sweep(progress);
  }
  Study& study = simulation.study;
  if (!study.interrupted()) return deliverStudy(std::move(study), request, console);
  const bool countsRuns = study.sweeps.empty() && !study.isExact;
  console.err << (countsRuns ? formatted("Interrupted after {} of {} runs.\n", study.runsDone(), study.plan.ownRuns())
                             : "Interrupted.\n");
  console.out << shownStudy(study, request);  // A file is written whole or not at all.
  return Status::interrupted;
}

Status runSearch(const Request& request, Console& console) {
  Question question = readQuestion(request.solve, request.goal);
  Simulation simulation(request, console);
  const std::optional<Solution> solution = [&] {
    Progress progress(console);
    progress.catchInterrupt();
    return simulation.answer(question, progress);
  }();
  if (!solution) {
    console.err << "Interrupted.\n";
    return Status::interrupted;
  }
  deliver(request, console, shownSolution(question, *solution, simulation.study, request));
  return solution->kind == Solution::Kind::unreached ? Status::failed : Status::ok;
}

}  // namespace

Status simulateCommand(const Request& request, Console& console) {
  try {
    if (request.oneRun) return replayRun(request, *request.oneRun, console);
    return request.solve.empty() ? runStudy(request, console) : runSearch(request, console);
  } catch (const RunFault& fault) {
    console.show({&fault.diagnostic, 1});
    return fault.isError ? Status::error : Status::failed;
  }
}

}  // namespace rondel::detail
