// `rondel diff`, of two studies.

#include <algorithm>
#include <cfloat>
#include <list>
#include <rondel/prefabs/detail/text.hpp>

#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/study_output.hpp"
#include "format.hpp"
#include "markdown.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

using TwoStudies = std::array<Scenario, 2>;

/// A measure that both have, by its index in each.
struct SharedMeasure {
  std::array<std::size_t, 2> indexes{};
  std::array<Measured, 2> results{};
  /// Of the new less the old, run by run.
  Moments differences{};
};

struct ComparedMeasure {
  std::string name;
  std::array<double, 2> means;
  Estimate difference;

  /// Whether the interval leaves out 0, by more than rounding.
  [[nodiscard]] bool differs() const {
    const double rounding = 1e-12 * std::max(std::abs(means[0]), std::abs(means[1]));
    return difference.low > rounding || difference.high < -rounding;
  }
};

std::vector<SharedMeasure> sharedMeasures(const TwoStudies& studies) {
  std::vector<SharedMeasure> all;
  const std::vector<Scenario::Measure>& olds = studies[0].measures;
  for (std::size_t index = 0; index < studies[1].measures.size(); ++index) {
    const auto old = std::ranges::find(olds, studies[1].measures[index].name, &Scenario::Measure::name);
    if (old != olds.end()) all.push_back({{static_cast<std::size_t>(old - olds.begin()), index}});
  }
  return all;
}

/// Plays each run in both, with one seed, so that luck which they share does not widen the interval.
std::vector<SharedMeasure> sampleBoth(const TwoStudies& studies, const Shard& plan, const RunOptions& options,
                                      const Crew& crew) {
  std::list<std::vector<SharedMeasure>> parts;
  shareOut(plan.ownRuns(), crew, [&] {
    return [&, &own = parts.emplace_back(sharedMeasures(studies))](const Job& job) {
      std::set<Symbol> kinds;
      const auto play = [&](const Scenario& study) {
        return playRun(study, plan.seed, plan.runOf(job.number), options, job, kinds);
      };
      const std::array values{play(studies[0]), play(studies[1])};
      for (SharedMeasure& measure : own) {
        const std::array pair{values[0][measure.indexes[0]], values[1][measure.indexes[1]]};
        measure.results[0].add(pair[0]);
        measure.results[1].add(pair[1]);
        measure.differences.add(std::clamp(pair[1] - pair[0], -DBL_MAX, DBL_MAX));
      }
    };
  });
  std::vector<SharedMeasure> all = sharedMeasures(studies);
  for (const std::vector<SharedMeasure>& part : parts) {
    for (std::size_t index = 0; index < all.size(); ++index) {
      all[index].results[0].add(part[index].results[0]);
      all[index].results[1].add(part[index].results[1]);
      all[index].differences.add(part[index].differences);
    }
  }
  return all;
}

std::vector<SharedMeasure> enumerateBoth(const TwoStudies& studies, const RunOptions& options, const Crew& crew) {
  std::vector<SharedMeasure> all = sharedMeasures(studies);
  for (std::size_t side = 0; side < studies.size(); ++side) {
    std::optional<StudyRow> row = enumerate(studies.at(side), options, crew);
    if (!row) throw Job::CalledOff();
    for (SharedMeasure& measure : all) measure.results.at(side) = std::move(row->results[measure.indexes.at(side)]);
  }
  return all;
}

std::vector<ComparedMeasure> compare(const TwoStudies& studies, const Shard& plan, const Request& request,
                                     Console& console) {
  Progress progress(console);
  const Crew crew = progress.crew(request);
  const RunOptions options{request.maxEntities};
  std::vector<ComparedMeasure> all;
  for (const SharedMeasure& shared :
       request.exact ? enumerateBoth(studies, options, crew) : sampleBoth(studies, plan, options, crew)) {
    const std::array means{shared.results[0].estimate(false).mean, shared.results[1].estimate(false).mean};
    const double mean = request.exact ? means[1] - means[0] : shared.differences.mean(plan.ownRuns());
    const double margin = request.exact ? 0 : shared.differences.margin(plan.ownRuns());
    all.push_back({studies[1].measures[shared.indexes[1]].name, means, {mean, mean - margin, mean + margin}});
  }
  return all;
}

/// The names of the measures that only one of them has.
std::vector<std::string> onlyIn(const Scenario& study, const Scenario& other) {
  std::vector<std::string> names;
  for (const Scenario::Measure& measure : study.measures) {
    if (std::ranges::count(other.measures, measure.name, &Scenario::Measure::name) == 0) names.push_back(measure.name);
  }
  return names;
}

std::string asJson(const TwoStudies& studies, const std::vector<ComparedMeasure>& compared, const Shard& plan,
                   bool isExact) {
  Value::Map measures;
  for (const ComparedMeasure& one : compared) {
    measures.emplace_back(one.name, Value::Map{{"old", one.means[0]},
                                               {"new", one.means[1]},
                                               {"difference", one.difference.mean},
                                               {"low", one.difference.low},
                                               {"high", one.difference.high},
                                               {"differs", one.differs()}});
  }
  const auto listOf = [](const std::vector<std::string>& names) { return Value::List(names.begin(), names.end()); };
  Value::Map file{{"measures", std::move(measures)},
                  {"added", listOf(onlyIn(studies[1], studies[0]))},
                  {"removed", listOf(onlyIn(studies[0], studies[1]))},
                  {"exact", isExact}};
  if (!isExact) file.insert(file.begin(), {{"runs", plan.ownRuns()}, {"seed", std::to_string(plan.seed)}});
  return toJson(file, 2) + '\n';
}

std::string asText(const TwoStudies& studies, const std::vector<ComparedMeasure>& compared, const Shard& plan,
                   const Request& request) {
  const auto escape = request.markdown ? escapeMarkdown : plain;
  std::string text = formatted("{} against {}: {}\n\n", escape(studies[1].file), escape(studies[0].file),
                               request.exact ? "exact" : plan.str(plan.ownRuns()));
  const char* bullet = request.markdown ? "- " : "";
  for (const ComparedMeasure& one : compared) {
    const auto figure = [&](double mean) { return estimateCells({mean, mean, mean}, request.exact).front(); };
    const std::vector<std::string> difference = estimateCells(one.difference, request.exact);
    const bool isSame = !one.differs() && (request.exact || one.difference.low == one.difference.high);
    text += formatted("{}{}: {}", bullet, escape(one.name), figure(one.means[1]));
    text += isSame
                ? ", as it was"
                : formatted(", was {}: {}{}", figure(one.means[0]), one.difference.mean > 0 ? "+" : "", difference[0]);
    if (!isSame && !request.exact)
      text += formatted(" (95% interval {}){}", difference[1], one.differs() ? "" : ", which may be luck");
    text += '\n';
  }
  for (const std::string& name : onlyIn(studies[1], studies[0]))
    text += formatted("{}{} is a new measure\n", bullet, escape(name));
  for (const std::string& name : onlyIn(studies[0], studies[1]))
    text += formatted("{}{} is no longer a measure\n", bullet, escape(name));
  return text;
}

}  // namespace

bool comparesStudies(const Request& request) {
  return std::ranges::all_of(request.pair, [](const std::string& text) {
    const std::filesystem::path file = pathFromText(text);
    std::error_code missing;
    return std::filesystem::is_regular_file(file, missing) && isScenario(file) &&
           readJson(file).find("measures") != nullptr;
  });
}

Status diffStudiesCommand(const Request& request, Console& console) {
  if (!request.attackers.empty() || !request.defenders.empty() || request.tick)
    throw Error("--attackers, --defenders and --tick are for two libraries, and these are studies");
  const auto load = [&](const std::string& file) {
    Scenario study = loadScenario(request.registry, pathFromText(file), request.loadOptions());
    console.show(study.library.warnings());
    return study;
  };
  const TwoStudies studies{load(request.pair[0]), load(request.pair[1])};
  const Shard plan{request.seed.value_or(studies[0].seed), request.runs.value_or(usualRuns)};
  try {
    const std::vector<ComparedMeasure> compared = compare(studies, plan, request, console);
    deliver(request, console,
            request.json ? asJson(studies, compared, plan, request.exact) : asText(studies, compared, plan, request));
    const bool haveSameMeasures = compared.size() == std::max(studies[0].measures.size(), studies[1].measures.size());
    return haveSameMeasures && std::ranges::none_of(compared, &ComparedMeasure::differs) ? Status::ok : Status::failed;
  } catch (RunFault& fault) {
    if (fault.run != 0) fault.diagnostic.message += formatted(", in run {}", fault.run);
    console.show({&fault.diagnostic, 1});
    return Status::error;
  }
}

}  // namespace rondel::detail
