#include "replay/failure_text.hpp"

#include <algorithm>
#include <ostream>

#include "format.hpp"
#include "text.hpp"
#include "trace/trace_text.hpp"

namespace rondel::detail {

std::string soughtText(const TraceLog& log, const Sought& sought) {
  std::string text = log.show(sought.entity);
  for (const Symbol part : {sought.component, sought.field}) text += part.empty() ? "" : '.' + plain(part.view());
  for (const std::string& key : sought.keys) text += formatted("[{}]", plain(key));
  return text;
}

std::string handlerOf(const TraceLog& log, std::size_t line) {
  const std::vector<TraceLine>& lines = log.lines();
  const std::size_t own = lines[line].kind == TraceLine::Kind::note ? parentsOf(lines)[line] : line;
  return lines[own].kind == TraceLine::Kind::handler ? log.show(lines[own]) : "";
}

std::string sectionOf(const Scenario& scenario, std::string_view heading, Moment moment) {
  const Scenario::Step& step = scenario.steps[moment.step];
  if (std::holds_alternative<Scenario::Load>(step.action) && step.where.file() != scenario.file)
    return formatted("{} the load of {}.\n", heading, plain(step.where.file()));
  const std::string round =
      Player::rounds(step) > 1 ? formatted(", time {} of {}", moment.round + 1, Player::rounds(step)) : "";
  const std::string source = step.where.excerpt();
  return formatted("{} the step at line {}{}:\n{}", heading, step.where.line(), round,
                   source.substr(0, source.find('\n') + 1));
}

std::string excerptFor(const TraceLog& log, const Cause& cause, std::size_t lines) {
  Excerpt excerpt = linesLeadingTo(log.lines(), cause, lines);
  const bool saysSo = excerpt.isCut && lines > 1;
  if (saysSo) excerpt = linesLeadingTo(log.lines(), cause, lines - 1);
  return indented(traceText(log, excerpt.lines, 0) + (saysSo ? "... some lines are left out: see --lines\n" : ""), 8);
}

std::string earlierChanges(const TraceLog& log, std::span<const Sought> sought) {
  constexpr std::size_t mostEarlierChanges = 3;
  const std::vector<TraceLine>& lines = log.lines();
  std::vector<Cause> causes = causesOf(lines, sought);
  if (!causes.empty()) causes.pop_back();
  std::erase_if(causes, [](const Cause& cause) { return cause.change == nullptr || !cause.change->entity; });
  const std::vector<std::size_t> parents = parentsOf(lines);
  std::string text;
  for (std::size_t count = 0; count < std::min(causes.size(), mostEarlierChanges); ++count) {
    const Cause& cause = causes[causes.size() - 1 - count];
    std::vector<std::string> way;
    for (std::size_t line = cause.line; way.size() < 2 && lines[line].depth != 0; line = parents[line]) {
      if (lines[line].kind != TraceLine::Kind::handler) continue;
      const TraceLine& event = lines[parents[line]];
      way.push_back(
          formatted("{} on {} -> {}", log.show(lines[line]), plain(event.name.view()), log.show(event.entity)));
    }
    text += formatted("Before that, {}{}{}\n", log.show({}, *cause.change), way.empty() ? "" : " by ",
                      joined(way, ", from "));
  }
  return text;
}

}  // namespace rondel::detail

namespace rondel {
namespace {

/// Two long lists say little side by side.
std::string shortened(const std::string& text) {
  constexpr std::size_t longest = 200;
  const std::size_t end =
      text.starts_with('[') && text.size() > longest ? text.rfind(", ", longest) : std::string::npos;
  return end == std::string::npos ? text : text.substr(0, end) + ", ...]";
}

}  // namespace

std::string Failure::message() const {
  return detail::plain(formatted("expected {} to be {}, but it is {}", path, shortened(expected), shortened(actual)));
}

std::string Failure::str(bool color) const {
  return Diagnostic{.where = where, .message = message()}.str(color) + trace;
}

std::ostream& operator<<(std::ostream& out, const Replay& replay) {
  if (replay.passed())
    return out << replay.file << ", with " << detail::counted(replay.expectations, "expectation") << ',';
  out << detail::failuresText(replay);
  return replay.error ? out << replay.error->str() : out;
}

std::string detail::failuresText(const Replay& replay, bool color, std::optional<std::size_t> lines) {
  constexpr std::size_t usualFailureLines = 30;
  std::string text;
  bool hasRoom = true;
  for (const Failure& failure : replay.failures) {
    const std::string whole = failure.str(color);
    hasRoom = hasRoom && (text.empty() || std::cmp_less_equal(std::ranges::count(text + whole, '\n'),
                                                              lines.value_or(usualFailureLines)));
    text += hasRoom ? whole : whole.substr(0, whole.find('\n') + 1);
  }
  return text;
}

}  // namespace rondel
