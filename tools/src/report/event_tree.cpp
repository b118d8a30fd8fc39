#include "report/event_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "format.hpp"
#include "handle_text.hpp"
#include "trace/gatherer.hpp"
#include "trace/inspection.hpp"
#include "trace/trace_text.hpp"

namespace rondel::detail {
namespace {

/// The bits of a row's kind.
constexpr int stopsBit = 8;
constexpr int rolledBackBit = 16;
/// Of one handler.
constexpr std::size_t mostWritesShown = 50;

double numberOrZero(const Value& value) { return value.kind() == Value::Kind::number ? value.as<double>() : 0; }

/// As JavaScript's `Number` reads it.
std::string numberText(double number) {
  return std::isinf(number) ? formatted("{}Infinity", number < 0 ? "-" : "") : formatted("{}", number);
}

void append(std::string& text, std::span<const int> numbers) {
  for (const int number : numbers) text.append(text.empty() ? "" : ",").append(std::to_string(number));
}

}  // namespace

int EventTree::word(std::string_view text) {
  const auto [known, isNew] = indexOfWord_.try_emplace(std::string(text), static_cast<int>(words_.size()));
  if (isNew) words_.emplace_back(known->first);
  return known->second;
}

int EventTree::unit(const TraceLog& log, Handle entity) {
  if (!entity) return 0;
  const auto [known, isNew] = indexOfUnit_.try_emplace(entity, static_cast<int>(units_.size()));
  if (isNew)
    units_.emplace_back(Value::List{log.show(entity), gathererOf(log).labels.prefabOf(entity), handleText(entity)});
  return known->second;
}

Value EventTree::unitOf(Handle entity) const {
  const auto known = indexOfUnit_.find(entity);
  return known != indexOfUnit_.end() ? known->second : 0;
}

EventTree::Row& EventTree::addRow(RowKind kind, std::size_t depth) {
  return rows_.emplace_back(Row{
      .kind = static_cast<int>(kind), .depth = static_cast<int>(depth), .firstNote = static_cast<int>(notes_.size())});
}

void EventTree::closeBefore(std::size_t depth, std::uint64_t number) {
  while (!open_.empty()) {
    OpenEvent& event = open_.back();
    for (; !event.later.empty() && event.later.back()->number < number; event.later.pop_back()) {
      Row& row = addRow(RowKind::resumed, open_.size());
      row.name = word(event.handler.view());
      row.before = word(numberText(numberOrZero(event.later.back()->before)));
      row.after = word(numberText(event.amount.emplace(numberOrZero(event.later.back()->after))));
    }
    if (open_.size() <= depth) return;
    std::vector<std::string> outcome;
    if (event.dealt != 0) outcome.push_back("dealt\u00a0" + rounded(event.dealt));
    if (!event.stoppedBy.empty()) outcome.push_back("stopped by " + event.stoppedBy.str());
    rows_[event.row].origin = word(joined(outcome, " \u00b7 "));
    if (event.isForward) {
      open_[open_.size() - 2].amount = event.amount;
      open_[open_.size() - 2].dealt += event.dealt;
    }
    open_.pop_back();
  }
}

void EventTree::addDispatch(const TraceLog& log, const TraceLine& line, const Registry& registry) {
  OpenEvent& event = open_.emplace_back(OpenEvent{rows_.size(), line.isForward});
  const EventInfo* known = registry.findEvent(line.name);
  const Field* declared = known != nullptr ? known->findValue("amount") : nullptr;
  const auto given = line.values.get<Value>("amount");
  if (given.kind() == Value::Kind::number || (declared != nullptr && declared->type->isNumber()))
    event.amount = numberOrZero(given);
  Row& row = addRow(RowKind::dispatch, line.depth);
  row.name = word(line.name.view());
  row.text = word(line.text);
  if (event.amount) row.before = row.after = word(numberText(*event.amount));
  for (const std::string& text : valueTexts(log, line)) notes_.push_back(word(text));
}

void EventTree::addHandler(const TraceLog& log, std::span<const TraceLine> from) {
  const TraceLine& line = from.front();
  const bool ran = line.kind == TraceLine::Kind::handler;
  Row& row = addRow(ran ? RowKind::handler : RowKind::skipped, line.depth);
  row.kind |= line.stops ? stopsBit : 0;
  row.name = word(log.show(line));
  row.priority = line.priority;
  row.text = word(line.text);
  row.origin = word(line.origin);
  addWrites(log, line);

  OpenEvent& event = open_.back();
  const std::optional<double> before = event.amount;
  const auto next = std::ranges::find_if(from.subspan(1),
                                         [&](const TraceLine& other) { return other.kind != TraceLine::Kind::note; });
  event.handler = line.name;
  if (line.stops) event.stoppedBy = line.name;
  for (const TraceLine::Change& change : line.changes) {
    if (change.entity) continue;
    if (change.field == "dealt") event.dealt += numberOrZero(change.after) - numberOrZero(change.before);
    if (change.field != "amount" || change.after.kind() != Value::Kind::number) continue;
    if (next != from.end() && change.number > next->number) {
      event.later.insert(event.later.begin(), &change);
    } else {
      event.amount = change.after.as<double>();
    }
  }
  if (!ran || !event.amount) return;
  row.before = word(numberText(before.value_or(0)));
  row.after = word(numberText(*event.amount));
}

void EventTree::addNote(const TraceLog& log, const TraceLine& line) {
  const bool isPlain = line.about == TraceEntry::Kind::note && !line.isWorking;
  const bool onlyWrites = isPlain && !line.changes.empty();
  Row& row = addRow(line.isWorking ? RowKind::working
                    : onlyWrites   ? RowKind::writes
                    : isPlain      ? RowKind::remark
                                   : RowKind::note,
                    line.depth);
  if (!onlyWrites) row.text = word(log.show(line));
  addWrites(log, line);
}

void EventTree::addWrites(const TraceLog& log, const TraceLine& line) {
  const std::size_t shown = std::min(line.changes.size(), mostWritesShown);
  for (int place = 0; const TraceLine::Change& change : line.changes) {
    if (std::cmp_less(place, shown) && line.about != TraceEntry::Kind::statChanged)
      notes_.push_back(word(log.show(line, change)));
    if (change.entity) {
      const int field = word(formatted("{}.{}", change.component.view(), change.field.view()));
      const int after = change.after.kind() == Value::Kind::number ? word(numberText(change.after.as<double>())) : 0;
      writes_.push_back(
          {change.number, {static_cast<int>(rows_.size() - 1), place, unit(log, change.entity), field, after}});
    }
    ++place;
  }
  if (const std::size_t more = line.changes.size() - shown + line.moreChanges; more != 0)
    notes_.push_back(word(formatted("and {} more", more)));
}

std::vector<std::size_t> EventTree::add(const TraceLog& log, const Registry& registry) {
  const std::span<const TraceLine> lines = log.lines();
  const std::size_t firstWrite = writes_.size();
  std::vector<std::size_t> places;
  for (const TraceLine& line : lines) {
    closeBefore(line.depth, line.number);
    if (line.kind == TraceLine::Kind::dispatch) {
      addDispatch(log, line, registry);
    } else if (line.kind == TraceLine::Kind::note) {
      addNote(log, line);
    } else {
      addHandler(log, lines.subspan(places.size()));
    }
    places.push_back(rows_.size() - 1);
    rows_.back().kind |= line.isRolledBack ? rolledBackBit : 0;
    rows_.back().unit = unit(log, line.entity);
    rows_.back().time = word(numberText(line.time));
  }
  closeBefore(0, std::numeric_limits<std::uint64_t>::max());
  std::ranges::stable_sort(std::span(writes_).subspan(firstWrite), {}, &Write::number);
  return places;
}

Value EventTree::data() const {
  std::string rows;
  std::string notes;
  std::string writes;
  for (const Row& row : rows_) append(rows, std::bit_cast<std::array<int, sizeof(Row) / sizeof(int)>>(row));
  append(notes, notes_);
  for (const Write& write : writes_) append(writes, write.columns);
  return Value::Map{{"words", words_}, {"units", units_}, {"rows", rows}, {"notes", notes}, {"writes", writes}};
}

}  // namespace rondel::detail
