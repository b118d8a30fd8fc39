// The lines of all that is no dispatch and no handler.

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"
#include "sheet.hpp"
#include "trace/gatherer.hpp"

namespace rondel::detail {

void TraceGatherer::note(const TraceEntry& entry) {
  using Kind = TraceEntry::Kind;
  const auto around = [&](std::string text, std::string tail = {}) {
    addNote(entry, {.text = std::move(text), .tail = std::move(tail)});
  };
  switch (entry.kind) {
    case Kind::queued:
      return around(formatted("queued {} -> ", entry.keyword));
    case Kind::spawned:
      return around("spawned ");
    case Kind::destroyed:
      return around("destroyed ");
    case Kind::attached:
      if (entry.text == "uncovered") return around(formatted("the lasting {} is back on ", entry.component));
      return around(formatted("attached {} to ", entry.component), entry.text.empty() ? "" : " again");
    case Kind::removed:
      return around(formatted("removed {} from ", entry.component), entry.text.empty() ? "" : ": its time was up");
    case Kind::statChanged:
      return noteStat(entry);
    case Kind::parentChanged:
      if (!entry.entity.parent()) return around("", " has no parent now");
      return addNote(entry, {.parts = {"", entry.entity, " is now a child of ", entry.entity.parent()}});
    case Kind::timed:
      return around("", formatted(" expires in {} s", rounded(entry.seconds.value_or(0))));
    case Kind::restoring:
      return noteRestore(entry);
    default:
      break;
  }
  const bool isWorking = entry.keyword.empty();
  if (isWorking && !entry.text.empty() && !running_.empty()) running_.back().metFalseCondition = true;
  if (isWorking && (!explains_ || entry.parts.empty())) return;
  // The working of a long loop must not crowd out what the dispatch does.
  if (isWorking && !running_.empty() && lines_.size() - running_.front().line > latest / 2) return;
  addNote(entry, {.text = std::string(isWorking ? "" : entry.text),
                  .parts = {entry.parts.begin(), entry.parts.end()},
                  .isWorking = isWorking});
}

void TraceGatherer::addNote(const TraceEntry& entry, TraceLine line) {
  line.entity = entry.entity;
  line.subject = parentHandle(viewOf(*world_), entry.entity);
  line.name = entry.component;
  line.about = entry.kind;
  for (const Handle entity : {line.entity, line.subject}) {
    if (entity && entry.kind != TraceEntry::Kind::queued) changed_.push_back(entity);
  }
  for (const Value& part : line.parts) remember(part);
  const bool isOfInterest = filter.focus.empty() ? !line.isWorking : isFocused(line.entity);
  if (isOfInterest) markAsWay();
  if (isOfInterest || !running_.empty() || !line.entity) add(std::move(line));
}

void TraceGatherer::noteStat(const TraceEntry& entry) {
  const TraceLine::Change change{entry.entity, entry.component, entry.text, entry.parts[0], entry.parts[1], number_};
  // It has been taken for a write of the running handler's, or of the code outside.
  const auto isSame = [&](const TraceLine::Change& other) {
    return other.entity == change.entity && other.component == change.component && other.field == change.field &&
           other.before == change.before && other.after == change.after;
  };
  if (!running_.empty() && running_.back().handlerLine) {
    std::erase_if(lines_[running_.back().handlerLine.value_or(0)].changes, isSame);
  } else {
    const auto isPassed = [](const TraceLine& line) {
      return line.about == TraceEntry::Kind::statChanged || line.about == TraceEntry::Kind::queued;
    };
    const auto writes = std::find_if_not(lines_.rbegin(), lines_.rend(), isPassed);
    if (writes != lines_.rend() && writes->kind == TraceLine::Kind::note &&
        std::erase_if(writes->changes, isSame) != 0 && writes->changes.empty())
      lines_.erase(std::next(writes).base());
  }

  std::vector<Value> parts{"",     entry.entity, formatted(".{}.{} ", entry.component, entry.text), change.before,
                           " -> ", change.after};
  const char* joint = ": ";
  for (std::vector<Value>& sentence : explainStat(entry.entity, entry.component, entry.text)) {
    sentence.front() = std::exchange(joint, "; ") + sentence.front().as<std::string>();
    parts.insert(parts.end(), sentence.begin(), sentence.end());
  }
  addNote(entry, {.changes = {change}, .parts = std::move(parts)});
}

void TraceGatherer::noteRestore(const TraceEntry& entry) {
  watch_.reset();
  const std::uint64_t saved = entry.parts.empty() ? number_ : 2 * entry.parts.front().as<std::uint64_t>();
  for (auto line = lines_.rbegin(); line != lines_.rend() && line->number > saved; ++line) line->isRolledBack = true;
  addNote(entry, {.text = formatted("restored the world as it was at {} s", rounded(entry.seconds.value_or(0)))});
}

}  // namespace rondel::detail
