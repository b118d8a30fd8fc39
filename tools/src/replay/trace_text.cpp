#include <fmt/format.h>

#include <algorithm>
#include <rondel/tools/trace_log.hpp>

#include "text.hpp"

namespace rondel {

std::string TraceLog::show(const Value& value) const {
  if (value.kind() == Value::Kind::entity) {
    if (const std::string name = name_ ? name_(value.as<Handle>()) : ""; !name.empty()) return detail::plain(name);
    if (const auto label = labels_.find(value.as<Handle>()); label != labels_.end())
      return detail::plain(label->second);
  }
  return detail::rounded(value);
}

std::string TraceLog::show(const TraceLine& line, const TraceLine::Change& change) const {
  std::string path = detail::plain(change.field.view());
  if (!change.component.empty() && (change.component != line.name || change.entity != line.entity)) {
    path = fmt::format("{}.{}", detail::plain(change.component.view()), path);
    if (change.entity != line.entity) path = fmt::format("{}.{}", show(change.entity), path);
  }
  return change.before.isNull() ? fmt::format("{} = {}", path, show(change.after))
                                : fmt::format("{} {} -> {}", path, show(change.before), show(change.after));
}

std::string TraceLog::str() const {
  constexpr std::size_t step = 7;
  std::size_t column = 0;
  for (const TraceLine& line : lines_) {
    if (line.kind == TraceLine::Kind::handler || line.kind == TraceLine::Kind::skipped) {
      column = std::max(column, line.depth * step + line.name.view().size() + 2);
    }
  }

  std::string text;
  for (const TraceLine& line : lines_) {
    std::vector<std::string> parts;
    std::string row;
    if (line.kind == TraceLine::Kind::remark) {
      row = std::string(line.depth * step, ' ') + detail::plain(line.text) + (line.entity ? show(line.entity) : "") +
            line.tail;
    } else if (line.kind == TraceLine::Kind::dispatch) {
      for (const auto& [name, value] : line.values)
        parts.push_back(detail::plain(name.view()) + (value == true ? "" : ' ' + show(value)));
      row = fmt::format("{:{}}{} -> {}", "", line.depth * step, detail::plain(line.name.view()), show(line.entity));
      if (!parts.empty()) row += fmt::format(" {{{}}}", fmt::join(parts, ", "));
      if (!line.text.empty()) row += ": " + line.text;
    } else {
      for (const TraceLine::Change& change : line.changes) parts.push_back(show(line, change));
      if (line.stops) parts.emplace_back("stops it");
      if (!line.text.empty())
        parts.push_back(line.kind == TraceLine::Kind::skipped ? "skipped: " + line.text : line.text);
      row = fmt::format("{:>{}} {}", line.priority, line.depth * step - 1, detail::plain(line.name.view()));
      if (!parts.empty()) row = fmt::format("{:{}}{}", row + "  ", column, fmt::join(parts, ", "));
      if (!line.origin.empty()) row += fmt::format("  ({})", detail::plain(line.origin));
    }
    text += row + '\n';
  }
  return text;
}

}  // namespace rondel
