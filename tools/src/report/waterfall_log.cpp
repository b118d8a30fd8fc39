#include "report/waterfall_log.hpp"

#include <array>
#include <map>
#include <rondel/core/detail/inspection.hpp>

namespace rondel::detail {
namespace {

std::optional<double> numberIn(const Event<>& event, Name field) {
  const auto value = event.get<Value>(field);
  return value.kind() == Value::Kind::number ? std::optional(value.as<double>()) : std::nullopt;
}

/// Whether it says how a rule came to a value.
bool isReason(const TraceLine& line) { return !line.parts.empty() && !line.entity; }

/// The keys of a `Line` that the log alone can give.
Value::Map lineData(const TraceLog& log, const TraceLine& line) {
  constexpr std::array kinds{"dispatch", "handler", "skipped", "note"};
  Value::Map data{{"kind", kinds.at(static_cast<std::size_t>(line.kind))}};
  if (line.kind == TraceLine::Kind::note) {
    data.emplace_back("text", log.show(line));
    return data;
  }
  Value::List notes;
  for (const auto& [name, value] : line.values)
    notes.emplace_back(name.str() + (value == true ? "" : ' ' + log.show(value)));
  for (const TraceLine::Change& change : line.changes) notes.emplace_back(log.show(line, change));
  data.insert(data.end(), {{"name", line.hearsAnother ? Value(log.show(line)) : Value(line.name)}, {"notes", notes}});
  if (line.kind == TraceLine::Kind::dispatch) {
    data.emplace_back("target", log.show(line.entity));
  } else {
    data.emplace_back("priority", line.priority);
  }
  if (!line.text.empty()) data.emplace_back("text", line.text);
  if (line.stops) data.emplace_back("stops", true);
  if (!line.origin.empty()) data.emplace_back("origin", line.origin);
  return data;
}

}  // namespace

WaterfallLog::WaterfallLog(World& world) : world_(&world) {
  // `record` needs the log to have heard of each entry already, and a world tells its latest tracer first.
  world.addTracer(*this);
  narrowTracer(world, *this, [](std::uint32_t /*page*/, Name /*keyword*/) { return Mask{0}; });  // The log chooses.
  log_.emplace(world).explain();
}

WaterfallLog::~WaterfallLog() { world_->removeTracer(*this); }

void WaterfallLog::record(const TraceEntry& entry) {
  using Kind = TraceEntry::Kind;
  if (log_->cut()) return;
  // The log has just added a line for this entry, or none, or has dropped lines that turned out to be of no interest.
  const std::size_t count = lines().size();
  const auto added = count > figures_.size() ? std::optional(count - 1) : std::nullopt;
  if (entry.kind == Kind::dispatchBegan || entry.kind == Kind::handlerEnded || entry.kind == Kind::dispatchEnded)
    endSpan();
  if (entry.kind == Kind::dispatchEnded) endDispatch();
  figures_.resize(count);

  if (entry.kind == Kind::dispatchBegan) {
    running_.push_back(
        {.event = *entry.event, .line = added, .dealtBefore = numberIn(*entry.event, "dealt").value_or(0)});
    const std::optional<double> amount = numberIn(*entry.event, "amount");
    if (added && amount) figures_[*added].amount = {*added, *amount, *amount};
  } else if (entry.kind == Kind::handlerBegan) {
    running_.back().handlerLine = added;
    running_.back().amount = numberIn(*entry.event, "amount");
  } else if (entry.kind == Kind::handlerEnded) {
    running_.back().handlerLine.reset();
  }
}

void WaterfallLog::endSpan() {
  if (running_.empty()) return;
  const Dispatch& dispatch = running_.back();
  if (!dispatch.handlerLine) return;
  const std::optional<double> after = numberIn(dispatch.event, "amount");
  if (!after) return;
  const Span span{*dispatch.handlerLine, dispatch.amount.value_or(0), *after};
  std::optional<Span>& first = figures_[span.handlerLine].amount;
  if (!first) {
    first = span;
  } else if (span.before != span.after) {
    figures_.back().resumed.push_back(span);
  }
}

void WaterfallLog::endDispatch() {
  if (const Dispatch& ended = running_.back(); ended.line) {
    figures_[*ended.line].dealt = numberIn(ended.event, "dealt").value_or(0) - ended.dealtBefore;
    figures_[*ended.line].stoppedBy = ended.event.stoppedBy();
  }
  running_.pop_back();
  if (!running_.empty()) running_.back().amount = numberIn(running_.back().event, "amount");
}

Value::List WaterfallLog::data(std::size_t first, std::size_t end) const {
  const auto depthOf = [&](std::size_t index) { return lines()[index].depth - lines()[first].depth; };
  // Each handler's line carries the explanations of its rule, which follow it at its own depth.
  std::map<std::size_t, Value::List> reasons;
  std::map<std::size_t, std::size_t> handlerAtDepth;
  for (std::size_t index = first; index < end; ++index) {
    const TraceLine& line = lines()[index];
    if (line.kind == TraceLine::Kind::handler) handlerAtDepth[line.depth] = index;
    if (isReason(line)) reasons[handlerAtDepth[line.depth]].emplace_back(log_->show(line));
  }
  Value::List all;
  for (std::size_t index = first; index < end; ++index) {
    const Figures& figures = figures_[index];
    Value::Map line = lineData(*log_, lines()[index]);
    line.emplace_back("depth", depthOf(index));
    if (figures.amount) line.emplace_back("amount", Value::List{figures.amount->before, figures.amount->after});
    if (figures.dealt != 0) line.emplace_back("dealt", figures.dealt);
    if (!figures.stoppedBy.empty()) line.emplace_back("stoppedBy", figures.stoppedBy);
    if (const auto own = reasons.find(index); own != reasons.end()) line.emplace_back("why", own->second);
    if (!isReason(lines()[index])) all.emplace_back(std::move(line));
    for (const Span& span : figures.resumed) {
      if (span.handlerLine < first) continue;  // That handler sent the first dispatch, and is not shown.
      all.emplace_back(Value::Map{{"kind", "resumed"},
                                  {"name", lines()[span.handlerLine].name},
                                  {"depth", depthOf(span.handlerLine)},
                                  {"amount", Value::List{span.before, span.after}}});
    }
  }
  return all;
}

}  // namespace rondel::detail
