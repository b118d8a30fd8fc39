#include "report/trace_data.hpp"

#include <array>

namespace rondel::detail {
namespace {

void addDispatch(const TraceLog& log, const TraceLine& line, Value::Map& data) {
  Value::List values;
  for (const auto& [name, value] : line.values) {
    values.emplace_back(name.str() + (value == true ? "" : ' ' + log.show(value)));
    if (name == "amount" && value.kind() == Value::Kind::number) data.emplace_back("amount", value);
  }
  data.insert(data.end(), {{"target", log.show(line.entity)}, {"notes", values}});
}

void addHandler(const TraceLog& log, const TraceLine& line, Value::Map& data) {
  Value::List changes;
  for (const TraceLine::Change& change : line.changes) {
    changes.emplace_back(log.show(line, change));
    if (!change.component.empty() || change.after.kind() != Value::Kind::number) continue;
    if (change.field == "amount") data.emplace_back("amount", change.after);
    if (change.field == "dealt" && change.before.kind() == Value::Kind::number)
      data.emplace_back("dealt", change.after.as<double>() - change.before.as<double>());
  }
  data.insert(data.end(), {{"priority", line.priority}, {"notes", changes}});
  if (line.stops) data.emplace_back("stops", true);
  if (!line.origin.empty()) data.emplace_back("origin", line.origin);
}

}  // namespace

Value::List traceData(const TraceLog& log, std::span<const TraceLine> lines) {
  constexpr std::array kinds{"dispatch", "handler", "skipped", "note"};
  Value::List all;
  for (const TraceLine& line : lines) {
    Value::Map data{{"kind", kinds.at(static_cast<std::size_t>(line.kind))},
                    {"depth", line.depth - lines.front().depth}};
    if (line.kind == TraceLine::Kind::note) {
      data.emplace_back("text", line.text + (line.entity ? log.show(line.entity) : "") + line.tail);
    } else {
      data.emplace_back("name", line.name);
      if (!line.text.empty()) data.emplace_back("text", line.text);
      (line.kind == TraceLine::Kind::dispatch ? addDispatch : addHandler)(log, line, data);
    }
    all.emplace_back(std::move(data));
  }
  return all;
}

}  // namespace rondel::detail
