#include "balance/study_file.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail {
namespace {

using List = Value::List;
using Map = Value::Map;

constexpr std::uint64_t studyFormatVersion = 1;

Map resultAsValue(const Measured& result, bool isFlag, bool withCounts) {
  const auto [mean, low, high] = result.estimate(isFlag);
  Map marks;
  for (const unsigned percent : percentiles) marks.emplace_back(formatted("p{}", percent), result.percentile(percent));
  Map entries{{"mean", mean}, {"low", low}, {"high", high}, {"percentiles", std::move(marks)}};
  List outcomes;
  for (const auto& [value, probability] : result.outcomes)
    outcomes.emplace_back(Map{{"value", value}, {"probability", probability}});
  if (!outcomes.empty()) {
    entries.emplace_back("outcomes", std::move(outcomes));
  } else if (withCounts) {
    entries.insert(entries.end(), {{"counts", result.counts.pairs()}, {"sums", result.moments.sums()}});
  }
  return entries;
}

Map headingOf(const Study& study) {
  List sweeps;
  for (const auto& [path, values] : study.sweeps) sweeps.emplace_back(Map{{"path", path}, {"values", values}});
  List measures;
  for (const auto& [name, expression, isFlag, min, max] : study.measures) {
    Map measure{{"name", name},
                {"expression", expression},
                {"flag", isFlag},
                {"min", min ? Value(*min) : Value()},
                {"max", max ? Value(*max) : Value()}};
    std::erase_if(measure, [](const auto& entry) { return entry.second.isNull(); });
    measures.emplace_back(std::move(measure));
  }
  return {{"scenario", study.scenario},
          {"doc", study.doc},
          {"set", List(study.set.begin(), study.set.end())},
          {"sweeps", std::move(sweeps)},
          {"measures", std::move(measures)}};
}

StudyRow rowFrom(const Value& written, const Study& study) {
  StudyRow row{study.setOf(study.rows.size()), member(written, "runs").as<std::uint64_t>()};
  for (const Study::Measure& measure : study.measures) {
    if (row.runs == 0) {
      row.results.emplace_back();
      continue;
    }
    const Value& result = member(member(written, "measures"), measure.name);
    const Measured& read =
        row.results.emplace_back(Measured{readDistribution(member(result, "counts")), Moments(member(result, "sums"))});
    const double mean = read.moments.mean(row.runs);
    if (read.counts.count() != row.runs || member(result, "mean") != mean || (measure.isFlag && (mean < 0 || mean > 1)))
      throw Error("its counts do not add up");
  }
  return row;
}

Study studyFrom(const Value& file) {
  if (const Value* exact = file.find("exact"); exact != nullptr && *exact == true)
    throw Error("it is exact, and so whole already");
  Study study{readShard(file, studyFormatVersion)};
  const Value& heading = member(file, "study");
  study.scenario = member(heading, "scenario").as<std::string>();
  study.doc = member(heading, "doc").as<std::string>();
  for (const Value& setting : member(heading, "set").items()) study.set.push_back(setting.as<std::string>());
  for (const Value& written : member(heading, "sweeps").items()) {
    Sweep& sweep = study.sweeps.emplace_back(Sweep{member(written, "path").as<std::string>()});
    sweep.values = member(written, "values").items();
    if (sweep.values.empty() || study.sweeps.size() > 2) throw Error("its sweeps are damaged");
  }
  for (const Value& measure : member(heading, "measures").items()) {
    const auto end = [&](std::string_view key) {
      const Value* given = measure.find(key);
      return given != nullptr ? std::optional(given->as<double>()) : std::nullopt;
    };
    study.measures.push_back({member(measure, "name").as<std::string>(),
                              member(measure, "expression").as<std::string>(), member(measure, "flag").as<bool>(),
                              end("min"), end("max")});
  }
  const List rows = study.sweeps.empty() ? List{file} : member(file, "rows").items();
  for (const Value& row : rows) {
    if (!study.sweeps.empty() && member(row, "set") != study.setOf(study.rows.size()))
      throw Error("its rows are sorted: give --sort to merge, and not to the shards");
    study.rows.push_back(rowFrom(row, study));
    const std::uint64_t runs = study.rows.back().runs;
    if (runs > study.plan.ownRuns() || (runs < study.plan.ownRuns() && &row != &rows.back()) ||
        rows.size() > study.allRows())
      throw Error("its counts do not add up");
  }
  return study;
}

std::string mismatch(const Study& own, const Study& first) {
  if (own.set != first.set) return "it was run with another --set";
  if (own.sweeps != first.sweeps) return "it was run with another --sweep";
  return own.measures != first.measures ? "it has other measures" : "";
}

}  // namespace

Value::Map studyAsValue(const Study& study, bool withCounts) {
  const auto measuresOf = [&](const StudyRow& row) {
    Map all;
    for (std::size_t index = 0; index < row.results.size() && row.runs != 0; ++index)
      all.emplace_back(study.measures[index].name,
                       resultAsValue(row.results[index], study.measures[index].isFlag, withCounts));
    return all;
  };

  Map file{{"runs", study.runsDone()}};
  if (study.sweeps.empty()) {
    file.emplace_back("measures", study.rows.empty() ? Map() : measuresOf(study.rows.front()));
  } else {
    List rows;
    for (const StudyRow& row : study.rows)
      rows.emplace_back(Map{{"set", row.set}, {"measures", measuresOf(row)}, {"runs", row.runs}});
    file.emplace_back("rows", std::move(rows));
  }
  const auto hasRange = [](const Study::Measure& measure) { return measure.min || measure.max; };
  if (study.isJudged() && std::ranges::any_of(study.measures, hasRange)) file.emplace_back("passed", study.passed());
  file.insert(file.end(), {{"exact", study.isExact},
                           {"interrupted", study.interrupted()},
                           {"version", studyFormatVersion},
                           {"seed", std::to_string(study.plan.seed)},
                           {"fingerprint", study.plan.fingerprint},
                           {"shard", study.plan.place()},
                           {"study", headingOf(study)}});
  return file;
}

Study mergeStudies(const ResultFiles& files) {
  Study whole;
  ShardCheck check;
  for (const std::filesystem::path& file : files.paths()) {
    Study part;
    files.read(file, "simulate", [&](const Value& result) { part = studyFrom(result); });
    const bool isFirst = &file == files.paths().data();
    check.add(part.plan, part.runsDone(), file, isFirst ? "" : mismatch(part, whole));
    if (part.rows.size() < part.allRows()) throw Error(formatted("{} lacks some of its rows", plain(pathText(file))));
    for (std::size_t row = 0; row < whole.rows.size(); ++row) whole.rows[row].add(part.rows[row]);
    if (isFirst) whole = std::move(part);
  }
  check.requireAll();
  whole.plan.shard = whole.plan.shards = 1;
  return whole;
}

}  // namespace rondel::detail
