#include "cli/study_output.hpp"

#include <algorithm>
#include <cmath>

#include "balance/study_file.hpp"
#include "cli/outputs.hpp"
#include "format.hpp"
#include "report/page.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

std::string withDigits(double number, int digits) {
  const bool isLarge = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e15;
  return isLarge ? formatted("{:.0f}", number) : formatted("{:.{}g}", number, digits);
}

/// With as many digits as a sample can bear out, or an exact figure needs to be read; and with more if two neighbours
/// that differ would read the same.
std::vector<std::string> figures(const std::vector<double>& numbers, bool isExact) {
  int digits = isExact ? 6 : 4;
  const auto areConfused = [&](double a, double b) {
    return rounded(a) != rounded(b) && withDigits(a, digits) == withDigits(b, digits);
  };
  while (digits < 17 && std::ranges::adjacent_find(numbers, areConfused) != numbers.end()) ++digits;
  std::vector<std::string> texts;
  for (const double number : numbers) texts.push_back(withDigits(number, digits));
  return texts;
}

std::string figure(double number, const Study& study) { return figures({number}, study.isExact).front(); }

/// A swept value as `--sweep` takes it.
std::string shownValue(const Value& value) {
  if (value.kind() == Value::Kind::text) return value.as<std::string>();
  const auto isList = [](const Value& one) { return one.kind() == Value::Kind::list; };
  if (!isList(value) || value.items().empty() || std::ranges::any_of(value.items(), isList)) return rounded(value);
  std::vector<std::string> items;
  for (const Value& item : value.items()) items.push_back(shownValue(item));
  return joined(items, "|");
}

std::string heading(const Study& study) {
  const std::string set = study.set.empty() ? "" : " with " + joined(study.set, ", ");
  std::string how = study.isExact ? "exact" : study.plan.str(study.rows.empty() ? 0 : study.rows.front().runs);
  if (study.isExact && study.sweeps.empty() && !study.rows.empty())
    how += formatted(", over {} that the dice can fall", counted(study.rows.front().runs, "way"));
  return plain(formatted("{}{}: {}", study.scenario, set, how)) + '\n';
}

/// A line for each measure.
std::string summary(const Study& study, const StudyRow& row) {
  Rows lines{{"measure", "mean", "95% interval"}};
  for (const unsigned percent : percentiles) lines.back().push_back(formatted("p{}", percent));
  for (std::size_t index = 0; index < study.measures.size(); ++index) {
    const Study::Measure& measure = study.measures[index];
    const Estimate result = row.results[index].estimate(measure.isFlag);
    const std::vector<std::string> estimate = estimateCells(result, study.isExact);
    lines.push_back({plain(measure.name), estimate[0], estimate[1]});
    if (measure.isFlag) continue;
    std::vector<double> marks;
    for (const unsigned percent : percentiles) marks.push_back(row.results[index].percentile(percent));
    std::ranges::move(figures(marks, study.isExact), std::back_inserter(lines.back()));
  }
  return table(lines);
}

/// Each measure with each of its values.
std::string outcomes(const Study& study, const StudyRow& row) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < study.measures.size(); ++index) {
    const Study::Measure& measure = study.measures[index];
    Rows lines{{"value", "probability"}};
    for (const auto& [value, probability] : row.results[index].outcomes) {
      const char* word = value != 0 ? "true" : "false";
      lines.push_back({measure.isFlag ? word : rounded(value), figure(probability, study)});
    }
    parts.push_back(formatted("{}: mean {}\n{}", plain(measure.name),
                              figure(row.results[index].estimate(false).mean, study), indented(table(lines), 2)));
  }
  return joined(parts, "\n");
}

/// A line for each row, with the cells that `cellsOf(estimate)` gives for each measure.
template <class CellsOf>
Rows sweepRows(const Study& study, std::vector<std::string> titles, std::string (*escape)(std::string_view),
               CellsOf cellsOf) {
  Rows lines{std::move(titles)};
  for (const StudyRow& row : study.rows) {
    if (row.runs == 0) continue;
    std::vector<std::string>& line = lines.emplace_back();
    for (const auto& [path, value] : row.set)
      line.push_back(value.kind() == Value::Kind::number ? rounded(value) : escape(shownValue(value)));
    for (std::size_t index = 0; index < study.measures.size(); ++index)
      std::ranges::move(cellsOf(row.results[index].estimate(study.measures[index].isFlag)), std::back_inserter(line));
  }
  return lines;
}

std::string bodyText(const Study& study) {
  if (study.rows.empty() || study.rows.front().runs == 0) return {};
  if (study.measures.empty()) return "It has no measures. Its expectations always held.\n";
  if (study.sweeps.empty())
    return study.isExact ? outcomes(study, study.rows.front()) : summary(study, study.rows.front());
  std::vector<std::string> titles;
  for (const Sweep& sweep : study.sweeps) titles.push_back(plain(sweep.path));
  for (const Study::Measure& measure : study.measures)
    titles.push_back(plain(measure.name) + (study.isExact ? "" : " (95% interval)"));
  return table(sweepRows(study, titles, plain, [&](const Estimate& result) {
    const std::vector<std::string> estimate = estimateCells(result, study.isExact);
    return std::vector{study.isExact ? estimate[0] : formatted("{} ({})", estimate[0], estimate[1])};
  }));
}

Rows measureRows(const Study& study, const StudyRow& row) {
  Rows lines{{"measure", "mean", "low", "high"}};
  for (const unsigned percent : percentiles) lines.back().push_back(formatted("p{}", percent));
  if (study.isExact) lines = {{"measure", "mean", "value", "probability"}};
  for (std::size_t index = 0; index < study.measures.size() && row.runs != 0; ++index) {
    const std::string name = escapeCsv(study.measures[index].name);
    const Measured& result = row.results[index];
    const auto [mean, low, high] = result.estimate(study.measures[index].isFlag);
    for (const auto& [value, probability] : result.outcomes)
      lines.push_back({name, rounded(mean), rounded(value), rounded(probability)});
    if (study.isExact) continue;
    lines.push_back({name, rounded(mean), rounded(low), rounded(high)});
    for (const unsigned percent : percentiles) lines.back().push_back(rounded(result.percentile(percent)));
  }
  return lines;
}

std::string asCsv(const Study& study) {
  std::vector<std::string> titles;
  for (const Sweep& sweep : study.sweeps) titles.push_back(escapeCsv(sweep.path));
  for (const Study::Measure& measure : study.measures) {
    for (const char* part : {" mean", " low", " high"}) titles.push_back(escapeCsv(measure.name + part));
  }
  const auto cellsOf = [](const Estimate& result) {
    return std::vector{rounded(result.mean), rounded(result.low), rounded(result.high)};
  };
  const bool isSingle = study.sweeps.empty() && !study.rows.empty();
  std::string csv;
  for (const auto& line :
       isSingle ? measureRows(study, study.rows.front()) : sweepRows(study, titles, escapeCsv, cellsOf))
    csv += joined(line, ",") + '\n';
  return csv;
}

std::string verdict(const Question& question, const Solution& solution, const Study& study) {
  const std::string path = plain(question.path);
  const std::string measure = plain(question.measure);
  const std::string goal = rounded(question.search.goal);
  const auto at = [&](const Probe& probe) {
    return formatted("{} at {}", figure(probe.result.mean, study), rounded(probe.value));
  };
  if (solution.kind == Solution::Kind::found)
    return formatted("{} is {} with {}={}.\n", measure, figure(solution.best.result.mean, study), path,
                     rounded(solution.best.value));
  if (solution.kind == Solution::Kind::jumps) {
    return formatted("No value of {} gives {}={}: it jumps past that, from {} to {}.\n", path, measure, goal,
                     at(solution.first), at(solution.second));
  }
  return formatted("No value of {} that was tried from {} to {} gives {}={}: it goes only from {} to {}.\n", path,
                   rounded(question.search.low), rounded(question.search.high), measure, goal, at(solution.first),
                   at(solution.second));
}

std::string rangeText(const Study::Measure& measure) {
  if (!measure.min) return "at most " + rounded(measure.max.value_or(0));
  if (!measure.max) return "at least " + rounded(*measure.min);
  return measure.min == measure.max ? rounded(*measure.min)
                                    : formatted("from {} to {}", rounded(*measure.min), rounded(*measure.max));
}

/// Tells of each mean that is outside its range, and of each whose interval leaves that in doubt.
void judge(const Study& study, Console& console) {
  for (std::size_t index = 0; study.isJudged() && index < study.measures.size(); ++index) {
    const Study::Measure& measure = study.measures[index];
    if (!measure.min && !measure.max) continue;
    const Estimate result = study.rows.front().results[index].estimate(measure.isFlag);
    const std::vector<std::string> cells = estimateCells(result, study.isExact);
    const std::string name = plain(measure.name);
    const bool holds = study.expects(index, result.mean);
    if (!holds)
      console.show({{Diagnostic{
          .message = formatted("{} is {}, and is expected to be {}", name, cells[0], rangeText(measure))}}});
    const double nearest = std::clamp(result.mean, measure.min.value_or(-HUGE_VAL), measure.max.value_or(HUGE_VAL));
    const bool isSure = holds ? study.expects(index, result.low) && study.expects(index, result.high)
                              : nearest < result.low || nearest > result.high;
    if (study.isExact || (isSure && study.runsDone() > 1)) continue;
    console.show({{Diagnostic{
        .severity = Diagnostic::Severity::warning,
        .message = formatted("too few runs to tell whether {} is {}: with {}, its 95% interval is {}. Raise --runs",
                             name, rangeText(measure), study.runsDone(), cells[1])}}});
  }
}

void rank(Study& study, const Ranking& ranking) {
  std::vector<std::pair<double, std::size_t>> order;
  for (const StudyRow& row : study.rows) {
    const double mean = row.results[ranking.measure].estimate(false).mean;
    order.emplace_back(ranking.putsLowestFirst ? mean : -mean, order.size());
  }
  std::ranges::sort(order);
  std::vector<StudyRow> rows;
  for (const auto& place : order) rows.push_back(std::move(study.rows[place.second]));
  study.rows = std::move(rows);
}

constexpr std::string_view lowestMark = ":lowest";

}  // namespace

Ranking::Ranking(const Study& study, std::string_view option)
    : putsLowestFirst(option.ends_with(lowestMark)),
      measure(study.measureNamed(option.substr(0, option.size() - (putsLowestFirst ? lowestMark.size() : 0)))) {}

std::vector<std::string> estimateCells(const Estimate& result, bool isExact) {
  const std::vector<std::string> texts = figures({result.low, result.mean, result.high}, isExact);
  return {texts[1], formatted("{} to {}", texts[0], texts[2])};
}

std::string shownStudy(const Study& study, const Request& request) {
  if (request.json) return toJson(studyAsValue(study)) + '\n';
  return request.csv ? asCsv(study) : heading(study) + '\n' + bodyText(study);
}

Status deliverStudy(Study study, const Request& request, Console& console) {
  // Past this, a page would be too large to open with a histogram for each row.
  constexpr std::size_t mostHistograms = 400;
  // Both need the rows in the order of the sweeps.
  const std::string page =
      request.html.empty() ? "" : studyPage(studyAsValue(study, study.rows.size() <= mostHistograms));
  std::vector<Diagnostic> notes;
  for (std::size_t sweep = 0; sweep < study.sweeps.size(); ++sweep) {
    if (study.measures.empty() || study.runsDone() == 0 || !study.isFlat(sweep)) continue;
    notes.push_back({.severity = Diagnostic::Severity::warning,
                     .message = formatted("no measure changes with {}", plain(study.sweeps[sweep].path)),
                     .isNote = true});
  }
  if (!request.sort.empty()) rank(study, Ranking(study, request.sort));
  deliver(request, console, shownStudy(study, request));
  console.out.flush();
  console.show(notes);
  judge(study, console);
  if (!request.html.empty()) writeFile(request.html, page);
  return study.passed() ? Status::ok : Status::failed;
}

std::string shownSolution(const Question& question, const Solution& solution, const Study& study,
                          const Request& request) {
  if (request.csv) return asCsv(study);
  if (!request.json) return heading(study) + '\n' + verdict(question, solution, study) + '\n' + bodyText(study);

  const auto side = [](const Probe& probe) { return Value::Map{{"value", probe.value}, {"mean", probe.result.mean}}; };
  const bool isFound = solution.kind == Solution::Kind::found;
  Value::Map answer{{"path", question.path},
                    {"measure", question.measure},
                    {"goal", question.search.goal},
                    {"found", isFound},
                    {"value", isFound ? Value(solution.best.value) : Value()}};
  if (!isFound) {
    answer.emplace_back(solution.kind == Solution::Kind::jumps ? "jump" : "range",
                        Value::Map{{"from", side(solution.first)}, {"to", side(solution.second)}});
  }
  Value::Map file = studyAsValue(study, false);
  const Value measures = member(member(Value(file), "rows").items().front(), "measures");
  file.insert(file.begin(), {{"solve", std::move(answer)}, {"measures", measures}});
  return toJson(file) + '\n';
}

}  // namespace rondel::detail
