#include <algorithm>
#include <rondel/tools/trace_log.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel {
namespace {

/// How far each level of nesting is indented.
constexpr std::size_t step = 7;

bool isHandler(const TraceLine& line) {
  return line.kind == TraceLine::Kind::handler || line.kind == TraceLine::Kind::skipped;
}

}  // namespace

std::string TraceLog::nameOf(Handle entity) const {
  if (std::string name = name_ ? name_(entity) : ""; !name.empty()) return name;
  const auto label = labels_.find(entity);
  return label != labels_.end() ? label->second : "";
}

std::string TraceLog::show(const Value& value) const {
  return detail::rounded(value, [this](Handle entity) { return nameOf(entity); });
}

std::string TraceLog::show(const TraceLine& note) const {
  if (isHandler(note)) return detail::plain(note.name.view()) + (note.hearsAnother ? " of " + show(note.entity) : "");
  if (!note.parts.empty()) return detail::spoken(note.parts, [this](Handle entity) { return nameOf(entity); });
  return detail::plain(note.text) + (note.entity ? show(note.entity) : "") + note.tail;
}

std::string TraceLog::show(const TraceLine& line, const TraceLine::Change& change) const {
  std::string path = detail::plain(change.field.view());
  if (!change.component.empty() && (change.component != line.name || change.entity != line.entity)) {
    path = formatted("{}.{}", detail::plain(change.component.view()), path);
    if (change.entity != line.entity) path = formatted("{}.{}", show(change.entity), path);
  }
  return change.before.isNull() ? formatted("{} = {}", path, show(change.after))
                                : formatted("{} {} -> {}", path, show(change.before), show(change.after));
}

std::string TraceLog::showDispatch(const TraceLine& line) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : line.values)
    values.push_back(detail::plain(name.view()) + (value == true ? "" : ' ' + show(value)));
  std::string row = formatted("{} -> {}", detail::plain(line.name.view()), show(line.entity));
  if (!values.empty()) row += formatted(" {{{}}}", joined(values, ", "));
  return line.text.empty() ? row : row + ": " + line.text;
}

std::string TraceLog::showHandler(const TraceLine& line, std::size_t column) const {
  std::vector<std::string> parts;
  for (const TraceLine::Change& change : line.changes) parts.push_back(show(line, change));
  if (line.stops) parts.emplace_back("stops it");
  if (!line.text.empty()) parts.push_back(line.kind == TraceLine::Kind::skipped ? "skipped: " + line.text : line.text);
  std::string row = formatted("{:>{}} {}", line.priority, line.depth * step - 1, show(line));
  if (!parts.empty()) row = formatted("{:{}}{}", row + "  ", column, joined(parts, ", "));
  return line.origin.empty() ? row : formatted("{}  ({})", row, detail::plain(line.origin));
}

std::string TraceLog::str() const {
  std::size_t column = 0;
  for (const TraceLine& line : lines_) {
    if (isHandler(line)) column = std::max(column, line.depth * step + show(line).size() + 2);
  }
  std::string text;
  for (const TraceLine& line : lines_) {
    const std::string indent(line.depth * step, ' ');
    if (isHandler(line)) {
      text += showHandler(line, column);
    } else if (line.kind == TraceLine::Kind::dispatch) {
      text += indent + showDispatch(line);
    } else {
      text += indent + show(line);
    }
    text += '\n';
  }
  return text;
}

}  // namespace rondel
