#include "trace/causes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/prefabs/detail/numbers.hpp>
#include <set>

#include "trace/write_watch.hpp"

namespace rondel::detail {
namespace {

using LineKind = TraceLine::Kind;

/// Distances: see `Relevance`.
constexpr std::size_t longestWay = 200;
constexpr std::size_t noBearing = 100'000;

bool changesSought(const TraceLine::Change& change, const Sought& sought) {
  if (change.entity != sought.entity || (!sought.component.empty() && change.component != sought.component))
    return false;
  if (sought.field.empty() || change.field != sought.field) return sought.field.empty();
  const Value* before = itemAt(change.before, sought.keys);
  const Value* after = itemAt(change.after, sought.keys);
  return before != nullptr && after != nullptr ? hasChanged(*before, *after) : before != after;
}

/// Whether a note says that it has come or gone.
bool tellsOf(const TraceLine& line, const Sought& sought) {
  using enum TraceEntry::Kind;
  if (line.about == restoring || !sought.entity) return line.about == restoring;
  if (line.about == attached || line.about == removed)
    return line.entity == sought.entity && (sought.component.empty() || line.name == sought.component);
  if (line.about == spawned || line.about == destroyed)
    return line.entity == sought.entity || (sought.component.empty() && line.subject == sought.entity);
  return line.about == parentChanged && sought.component.empty() &&
         (line.entity == sought.entity || line.subject == sought.entity);
}

bool changesEvent(const TraceLine& line) {
  return line.stops ||
         std::ranges::any_of(line.changes, [](const TraceLine::Change& change) { return !change.entity; });
}

/// A statement that assigns to the event, or sends one, is where a number enters the chain.
bool setsEventValue(const TraceLine& working) {
  const auto start = working.parts.front().as<std::string_view>();
  return start.starts_with("event.") || start.starts_with("dispatch(");
}

bool isDice(const TraceLine& working) { return working.parts.front().as<std::string_view>().ends_with(" fall as "); }

/// Says how far from explaining a target each line is, from its outermost dispatch on. Less is better.
class Relevance {
 public:
  Relevance(std::span<const TraceLine> lines, const Cause& target) : lines_(lines), parents_(parentsOf(lines)) {
    std::size_t level = 0;
    for (first = target.line;; first = parents_[first], ++level) {
      levels_[first] = level;
      if (parents_[first] == first) break;
    }
    while (first != 0 && lines[first - 1].depth == 0 && lines[first - 1].isWorking) --first;
    for (end = target.line + 1; end < lines.size() && lines[end].depth != 0;) ++end;
    for (last_ = target.line; last_ + 1 < end && lines[last_ + 1].number <= target.number;) ++last_;
    if (target.change == nullptr && lines[target.line].kind == LineKind::dispatch) last_ = end - 1;
    const std::size_t event = lines[target.line].kind == LineKind::handler ? parents_[target.line] : target.line;
    for (const auto& [name, value] : lines[event].values) follow(name, value);
    if (target.change != nullptr) follow(target.change->field, target.change->after);
  }

  /// The line's parent must have been asked about before.
  std::size_t of(std::size_t index) {
    if (const auto own = levels_.find(index); own != levels_.end()) return distances_[index] = own->second;
    const TraceLine& line = lines_[index];
    const std::size_t parent = parents_[index];
    // What comes later has no part in it, and of the rest the latest matters most.
    std::size_t own = index > last_ ? noBearing : 0;
    const bool isRemark = line.kind == LineKind::note && line.about == TraceEntry::Kind::note && !line.isWorking;
    if (own == 0 && (givesNumber(index) || (isRemark && levels_.contains(parent))))
      return distances_[index] = longestWay + 1;
    if (line.kind == LineKind::handler || line.kind == LineKind::skipped) {
      own += changesEvent(line) ? 12 : 200;
    } else if (line.isWorking) {
      own += isDice(line) ? 10 : (setsEventValue(line) ? 10 : 20) + std::min<std::size_t>(laterSiblings(index), 100);
    } else {
      own += (line.kind == LineKind::dispatch ? 30 : 10) + 4 * std::min<std::size_t>(laterSiblings(index), 100);
    }
    // A line beside the way comes after the whole way, and the sooner the nearer to the target it branches off.
    if (parent != index && !levels_.contains(parent))
      return distances_[index] = own + distances_.at(parent) - (givesNumber(parent) ? 15 : 0);
    return distances_[index] = own + longestWay + 3 * (parent != index ? levels_.at(parent) : levels_.size());
  }

  [[nodiscard]] std::size_t parentOf(std::size_t index) const { return parents_[index]; }

  std::size_t first = 0;
  std::size_t end = 0;

 private:
  /// A small number comes up by chance too often to lead anywhere.
  void follow(Symbol name, const Value& value) {
    if (value.kind() == Value::Kind::number && (!value.isWhole() || std::abs(value.as<double>()) > 3))
      numbers_.set(name, value);
  }

  /// Whether it has worked out one of the target's numbers, or put it into an event under the same name.
  [[nodiscard]] bool givesNumber(std::size_t index) const {
    const TraceLine& line = lines_[index];
    const auto handsOn = [&](const TraceLine::Change& change) {
      return !change.entity && numbers_.get<Value>(change.field) == change.after;
    };
    if (!line.isWorking) return std::ranges::any_of(line.changes, handsOn);
    const std::size_t parent = parents_[index];
    return std::ranges::count(numbers_, line.parts.back(), &Payload::Entry::value) != 0 &&
           (levels_.contains(parent) || std::ranges::any_of(lines_[parent].changes, handsOn));
  }

  /// How many lines of the same handler come between it and the target, counted up to a point.
  [[nodiscard]] std::size_t laterSiblings(std::size_t index) const {
    std::size_t count = 0;
    for (std::size_t next = index + 1; next <= last_ && next < index + 500 && lines_[next].depth >= lines_[index].depth;
         ++next) {
      if (lines_[next].depth != lines_[index].depth) continue;
      if (lines_[next].kind == LineKind::handler || levels_.contains(next)) break;
      ++count;
    }
    return count;
  }

  std::span<const TraceLine> lines_;
  std::vector<std::size_t> parents_;
  /// The lines on the way down, each with how many steps it is from the target.
  std::map<std::size_t, std::size_t> levels_;
  std::map<std::size_t, std::size_t> distances_;
  /// The last line that came before the write.
  std::size_t last_ = 0;
  /// Those that the target's event came with, and the one that it wrote.
  Payload numbers_;
};

}  // namespace

const Value* itemAt(const Value& value, std::span<const std::string> keys) {
  if (keys.empty()) return &value;
  const Value* item = value.kind() == Value::Kind::map ? value.find(keys.front()) : nullptr;
  const std::optional<std::size_t> index = parseExactly<std::size_t>(keys.front());
  if (value.kind() == Value::Kind::list && index && *index < value.items().size()) item = &value.items()[*index];
  return item != nullptr ? itemAt(*item, keys.subspan(1)) : nullptr;
}

std::vector<Cause> causesOf(std::span<const TraceLine> lines, std::span<const Sought> sought) {
  std::vector<Cause> causes;
  // Whether each dispatch around a line works on the first event's payload.
  std::vector<bool> isFirstEvent;
  std::size_t outermost = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const TraceLine& line = lines[index];
    if (line.kind == LineKind::dispatch) {
      isFirstEvent.resize(line.depth);
      isFirstEvent.push_back(line.depth == 0 ? outermost++ == 0 : line.isForward && isFirstEvent.back());
    }
    if (std::ranges::any_of(sought, [&](const Sought& one) { return tellsOf(line, one); }))
      causes.push_back({index, nullptr, line.number});
    for (const TraceLine::Change& change : line.changes) {
      if (!change.entity && !isFirstEvent[line.depth - 1]) continue;
      if (std::ranges::any_of(sought, [&](const Sought& one) { return changesSought(change, one); }))
        causes.push_back({index, &change, change.number});
    }
  }
  std::ranges::stable_sort(causes, {}, &Cause::number);
  // An attach that has replaced the value is there as a write too.
  const auto isRepeated = [&](const Cause& write, const Cause& next) {
    return write.change != nullptr && next.number == write.number + 1 &&
           lines[next.line].about == TraceEntry::Kind::attached;
  };
  causes.erase(std::unique(causes.begin(), causes.end(), isRepeated), causes.end());
  return causes;
}

std::optional<std::size_t> lastToReach(std::span<const TraceLine> lines, std::span<const Sought> sought) {
  const bool isOfEvent = std::ranges::none_of(sought, [](const Sought& one) { return static_cast<bool>(one.entity); });
  const auto isSought = [&](Handle entity) {
    return isOfEvent || std::ranges::count(sought, entity, &Sought::entity) != 0;
  };
  std::optional<std::size_t> reaching;
  std::optional<std::size_t> stopping;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const TraceLine& line = lines[index];
    if (line.kind == LineKind::dispatch && isSought(line.entity) && !(isOfEvent && reaching)) reaching = index;
    if (line.stops && isSought(line.subject) && !isOfEvent) stopping = index;
  }
  return stopping ? stopping : reaching;
}

std::vector<std::size_t> parentsOf(std::span<const TraceLine> lines) {
  std::vector<std::size_t> parents;
  // By depth: the latest dispatch, and the latest of its handlers or else that dispatch again.
  std::vector<std::pair<std::size_t, std::size_t>> open;
  for (const TraceLine& line : lines) {
    const std::size_t index = parents.size();
    const bool isStep = line.kind == LineKind::handler || line.kind == LineKind::skipped;
    open.resize(line.depth);
    parents.push_back(open.empty() ? index : isStep ? open.back().first : open.back().second);
    if (isStep) open.back().second = index;
    if (line.kind == LineKind::dispatch) open.emplace_back(index, index);
  }
  return parents;
}

Excerpt linesLeadingTo(std::span<const TraceLine> lines, const Cause& target, std::size_t most) {
  Relevance relevance(lines, target);
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (std::size_t index = relevance.first; index < relevance.end; ++index)
    ranked.emplace_back(relevance.of(index), index);
  std::ranges::sort(ranked);
  // What has no bearing is shown only if all fits.
  if (ranked.size() > most) std::erase_if(ranked, [](const auto& line) { return line.first >= noBearing; });
  std::set<std::size_t> chosen;
  for (const auto& [distance, index] : ranked) {
    // A line beside the way needs those above it. The way itself is cut at its top, if at all.
    std::vector<std::size_t> needed;
    for (std::size_t line = index;
         !chosen.contains(line) && (needed.empty() || (distance > longestWay && needed.back() != line));
         line = relevance.parentOf(line))
      needed.push_back(line);
    if (chosen.size() + needed.size() <= most) chosen.insert(needed.begin(), needed.end());
  }
  return {{chosen.begin(), chosen.end()}, ranked.size() > chosen.size()};
}

}  // namespace rondel::detail
