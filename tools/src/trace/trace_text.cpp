#include "trace/trace_text.hpp"

#include <algorithm>
#include <limits>

#include "format.hpp"
#include "trace/gatherer.hpp"
#include "trace/write_watch.hpp"

namespace rondel {
namespace {

/// How far each level of nesting is indented.
constexpr std::size_t indentOfLevel = 7;

bool isHandler(const TraceLine& line) {
  return line.kind == TraceLine::Kind::handler || line.kind == TraceLine::Kind::skipped;
}

/// With the writes to one value joined, where each goes on from the last.
std::vector<std::string> changeTexts(const TraceLog& log, const TraceLine& line) {
  constexpr std::size_t mostShown = 20;
  std::vector<TraceLine::Change> changes;
  std::size_t more = line.moreChanges;
  for (const TraceLine::Change& change : line.changes) {
    const auto continued = std::ranges::find_if(changes, [&](const TraceLine::Change& old) {
      return old.entity == change.entity && old.component == change.component && old.field == change.field &&
             old.after == change.before;
    });
    if (continued != changes.end()) {
      continued->after = change.after;
    } else if (changes.size() < mostShown) {
      changes.push_back(change);
    } else {
      ++more;
    }
  }
  // A handler that puts a value back as it was has changed nothing.
  if (isHandler(line))
    std::erase_if(changes,
                  [](const TraceLine::Change& change) { return !detail::hasChanged(change.before, change.after); });
  std::vector<std::string> texts;
  texts.reserve(changes.size() + 1);
  for (const TraceLine::Change& change : changes) texts.push_back(log.show(line, change));
  if (more != 0) texts.push_back(formatted("and {} more", more));
  return texts;
}

std::string dispatchText(const TraceLog& log, const TraceLine& line) {
  std::string row = formatted("{} -> {}", detail::plain(line.name.view()), log.show(line.entity));
  if (!line.values.empty()) row += formatted(" {{{}}}", joined(detail::valueTexts(log, line), ", "));
  return line.text.empty() ? row : row + ": " + line.text;
}

std::string priorityText(int priority) {
  if (priority == std::numeric_limits<int>::max()) return "first";
  return priority == std::numeric_limits<int>::min() ? "last" : std::to_string(priority);
}

/// Its changes start at `column`.
std::string handlerText(const TraceLog& log, const TraceLine& line, std::size_t column) {
  std::vector<std::string> parts = changeTexts(log, line);
  if (line.stops) parts.emplace_back("stops it");
  if (!line.text.empty()) parts.push_back(line.kind == TraceLine::Kind::skipped ? "skipped: " + line.text : line.text);
  std::string row = formatted("{:>{}} {}", priorityText(line.priority), line.depth * indentOfLevel - 1, log.show(line));
  if (!parts.empty()) row = formatted("{:{}}{}", row + "  ", column, joined(parts, ", "));
  return line.origin.empty() ? row : formatted("{}  ({})", row, detail::plain(line.origin));
}

}  // namespace

std::vector<std::string> detail::valueTexts(const TraceLog& log, const TraceLine& dispatch) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : dispatch.values)
    texts.push_back(plain(name.view()) + (value == true ? "" : ' ' + log.show(value)));
  return texts;
}

std::string detail::traceText(const TraceLog& log, std::span<const std::size_t> chosen, double time) {
  const std::vector<TraceLine>& lines = log.lines();
  std::size_t column = 0;
  for (const std::size_t index : chosen) {
    if (isHandler(lines[index]))
      column = std::max(column, lines[index].depth * indentOfLevel + log.show(lines[index]).size() + 2);
  }
  std::string text;
  for (const std::size_t index : chosen) {
    const TraceLine& line = lines[index];
    if (isHandler(line)) {
      text += handlerText(log, line, column);
    } else {
      text.append(line.depth * indentOfLevel, ' ');
      text += line.kind == TraceLine::Kind::dispatch ? dispatchText(log, line) : log.show(line);
    }
    if (std::exchange(time, line.time) != line.time) text += formatted("  (at {} s)", rounded(time));
    text += '\n';
  }
  return text;
}

std::string TraceLog::show(const Value& value) const {
  return detail::rounded(value, [this](Handle entity) { return gatherer_->labels.nameOf(entity); });
}

std::string TraceLog::show(const TraceLine& note) const {
  if (isHandler(note)) return detail::plain(note.name.view()) + (note.hearsAnother ? " of " + show(note.entity) : "");
  if (note.parts.empty() && !note.changes.empty()) return joined(changeTexts(*this, note), ", ");
  if (note.parts.empty()) return detail::plain(note.text) + (note.entity ? show(note.entity) : "") + note.tail;
  const std::string function = note.isWorking && !note.name.empty() ? detail::plain(note.name.view()) + ": " : "";
  return function + detail::spoken(note.parts, [this](Handle entity) { return gatherer_->labels.nameOf(entity); });
}

std::string TraceLog::show(const TraceLine& line, const TraceLine::Change& change) const {
  std::string path = detail::plain(change.field.view());
  if (!change.component.empty() && (change.component != line.name || change.entity != line.entity)) {
    path = formatted("{}.{}", detail::plain(change.component.view()), path);
    if (change.entity != line.entity) path = formatted("{}.{}", show(change.entity), path);
  }
  if (change.before.isNull()) return formatted("{} = {}", path, show(change.after));
  if (change.after.kind() == Value::Kind::list && change.before.kind() == Value::Kind::list) {
    // A list that is a log would fill the line.
    const Value::List& old = change.before.items();
    const Value::List& now = change.after.items();
    if (!old.empty() && now.size() > old.size() && std::equal(old.begin(), old.end(), now.begin()))
      return formatted("{} += {}", path, show(Value::List(now.begin() + std::ssize(old), now.end())));
  }
  return formatted("{} {} -> {}", path, show(change.before), show(change.after));
}

std::string TraceLog::str() const {
  std::vector<std::size_t> standing;
  for (std::size_t index = 0; const TraceLine& line : lines()) {
    if (!line.isRolledBack) standing.push_back(index);
    ++index;
  }
  return detail::traceText(*this, standing, gatherer_->startTime);
}

}  // namespace rondel
