#include "cli/results.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

Value::Map located(const Location& where, std::string message) {
  return {{"file", where.file()}, {"line", where.line()}, {"column", where.column()}, {"message", std::move(message)}};
}

}  // namespace

Status statusOf(const Replay& result) {
  if (result.error) return Status::error;
  return result.passed() ? Status::ok : Status::failed;
}

std::string resultJson(const Replay& replay, bool withTrace) {
  Value::List failures;
  for (const Failure& failure : replay.failures) {
    Value::Map entry = located(failure.where, failure.message());
    entry.insert(
        entry.end(),
        {{"path", failure.path}, {"expected", failure.expected}, {"actual", failure.actual}, {"trace", failure.trace}});
    failures.emplace_back(std::move(entry));
  }
  Value::Map result{
      {"file", replay.file},
      {"passed", replay.passed()},
      {"time", replay.time},
      {"hash", formatted("{:016x}", replay.hash)},
      {"failures", std::move(failures)},
      {"entities", replay.entities.entries()},
  };
  if (!replay.measures.entries().empty()) result.emplace_back("measures", replay.measures);
  if (replay.error) result.emplace_back("error", located(replay.error->where, replay.error->message));
  if (withTrace) result.emplace_back("trace", replay.trace);
  return toJson(result) + '\n';
}

std::string resultsJunit(std::span<const Replay> replays, std::span<const std::chrono::duration<double>> times) {
  const auto errors = std::ranges::count_if(replays, [](const Replay& replay) { return replay.error.has_value(); });
  const auto failures = std::ssize(replays) - errors - std::ranges::count_if(replays, &Replay::passed);
  const std::string counts =
      formatted(R"(name="rondel" tests="{}" failures="{}" errors="{}" time="{:.3f}")", replays.size(), failures, errors,
                std::reduce(times.begin(), times.end()).count());
  std::string xml =
      formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n", counts);
  for (std::size_t index = 0; index < replays.size(); ++index) {
    const Replay& replay = replays[index];
    xml += formatted(R"(    <testcase classname="rondel" name="{}" time="{:.3f}">)", escapeMarkup(replay.file),
                     times[index].count());
    if (!replay.passed()) {
      std::ostringstream details;
      details << replay;
      xml += formatted("\n      <{0} message=\"{1}\">{2}</{0}>\n    ", replay.error ? "error" : "failure",
                       escapeMarkup(replay.error ? replay.error->message : replay.failures.front().message()),
                       escapeMarkup(details.str()));
    }
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace rondel::detail
