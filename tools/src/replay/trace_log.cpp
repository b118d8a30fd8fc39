#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/values.hpp>
#include <rondel/effects.hpp>
#include <rondel/tools/trace_log.hpp>
#include <tuple>

#include "format.hpp"
#include "replay/value_watch.hpp"
#include "sheet.hpp"
#include "text.hpp"

namespace rondel {
namespace {

using Kind = TraceLine::Kind;
using Key = std::tuple<Handle, Symbol, Symbol>;

bool isBlank(const Value& value) {
  return value.isNull() || value == 0 || value == false || value == Symbol() || value == Handle{};
}

Key keyOf(const TraceLine::Change& change) { return {change.entity, change.component, change.field}; }

/// The slots that an entity and its descendants have on a page.
detail::Mask familyIn(std::uint32_t page, const detail::WorldView& world, Handle entity) {
  detail::Mask mask = detail::bitIn(page, entity.slot);
  for (Handle child = detail::firstChild(world, entity); child; child = detail::nextSibling(world, child))
    mask |= familyIn(page, world, child);
  return mask;
}

}  // namespace

struct TraceLog::Dispatch {
  Event<> event;
  std::size_t firstLine = 0;
  /// The line of the handler that is running.
  std::optional<std::size_t> handler{};
  bool wasStopped = false;
  std::vector<Handle> watched{};
  /// How many of those are not just the running handler's holder.
  std::size_t alwaysWatched = 0;
};

TraceLog::TraceLog(World& world) : world_(&world), watch_(std::make_unique<detail::ValueWatch>()) {
  world.addTracer(*this);
}

TraceLog::~TraceLog() { stop(); }

void TraceLog::stop() {
  world_->removeTracer(*this);
  if (std::exchange(explains_, false)) --detail::viewOf(*world_).explainers;
}

void TraceLog::explain() {
  if (!cut_ && !std::exchange(explains_, true)) ++detail::viewOf(*world_).explainers;
}

void TraceLog::focus(Handle entity) {
  focus_.push_back(entity);
  narrow();
}

void TraceLog::keepOnly(std::vector<Symbol> keywords) {
  keywords_ = std::move(keywords);
  narrow();
}

void TraceLog::narrow() {
  detail::narrowTracer(*world_, *this, [this](std::uint32_t page, Name keyword) {
    if (!keywords_.empty() && std::ranges::count(keywords_, keyword.view()) == 0) return detail::Mask{0};
    detail::Mask mask = focus_.empty() ? detail::fullPage : 0;
    for (const Handle entity : focus_) mask |= familyIn(page, detail::viewOf(*world_), entity);
    return mask;
  });
}

/// Each entity's turn in a pass counts as an outermost dispatch, though it stands inside the world's `update`.
bool TraceLog::isBetweenTurns() const {
  return running_.empty() || (running_.size() == 1 && running_.front().event.subject() == world_->worldEntity());
}

void TraceLog::clear() {
  lines_.clear();
  running_.clear();
}

void TraceLog::remember(Entity entity) {
  if (!entity.alive() || labels_.contains(entity)) return;
  // A child that goes by its role loses that name when it is destroyed.
  const std::string name = name_ && !entity.role().empty() ? name_(entity) : "";
  labels_[entity] = name.empty() ? detail::labelOf(entity) : name;
}

void TraceLog::record(const TraceEntry& entry) {
  const bool isWanted =
      entry.kind == TraceEntry::Kind::dispatchBegan && std::ranges::count(keywords_, entry.keyword) != 0;
  if (!keywords_.empty() && running_.empty() && !isWanted) return;
  writeDown(entry);
  // With a focus, a turn that is under way may yet be dropped, so it gets some room of its own.
  constexpr std::size_t roomForTurn = 50'000;
  if (lines_.size() <= limit_ + (focus_.empty() || isBetweenTurns() ? 0 : roomForTurn)) return;
  cut_ = true;
  lines_.resize(limit_);
  running_.clear();
  stop();
}

void TraceLog::writeDown(const TraceEntry& entry) {
  using Entry = TraceEntry::Kind;
  // A log that began inside a dispatch has nowhere to put the rest of that one.
  if (entry.event != nullptr && entry.kind != Entry::dispatchBegan && running_.empty()) return;
  remember(entry.entity);
  switch (entry.kind) {
    case Entry::dispatchBegan:
      return beginDispatch(entry);
    case Entry::dispatchEnded:
      return endDispatch(entry);
    case Entry::handlerBegan:
      return beginHandler(entry);
    case Entry::handlerEnded:
      return endHandler();
    case Entry::handlerSkipped:
      lines_.push_back({.kind = Kind::skipped,
                        .depth = running_.size(),
                        .entity = entry.entity,
                        .name = entry.component,
                        .priority = entry.priority,
                        .text = std::string(entry.text),
                        .hearsAnother = entry.entity != entry.event->subject()});
      return;
    case Entry::queued:
      return note(entry, formatted("queued {} -> ", entry.keyword));
    case Entry::spawned:
      return note(entry, "spawned ");
    case Entry::destroyed:
      return note(entry, "destroyed ");
    case Entry::attached:
      if (entry.text == "uncovered") return note(entry, formatted("the lasting {} is back on ", entry.component));
      return note(entry, formatted("attached {} to ", entry.component), entry.text.empty() ? "" : " again");
    case Entry::removed:
      return note(entry, formatted("removed {} from ", entry.component), entry.text.empty() ? "" : ": its time was up");
    case Entry::note:
      if (!explains_ || entry.parts.empty())
        return entry.parts.empty() || !entry.text.empty() ? note(entry, std::string(entry.text)) : void();
      return note(Entity(), std::vector<Value>(entry.parts.begin(), entry.parts.end()));
    case Entry::statChanged:
      return noteStat(entry);
    case Entry::parentChanged:
      if (!entry.entity.parent()) return note(entry, "", " has no parent now");
      return note(entry.entity, {"", entry.entity, " is now a child of ", entry.entity.parent()});
    case Entry::timed:
      return note(entry, "", formatted(" expires in {} s", detail::rounded(entry.seconds.value_or(0))));
    default:
      return;
  }
}

void TraceLog::note(const TraceEntry& entry, std::string text, std::string tail) {
  lines_.push_back(
      {.depth = running_.size(), .entity = entry.entity, .text = std::move(text), .tail = std::move(tail)});
  keepIfFocused();
}

void TraceLog::note(Entity about, std::vector<Value> parts) {
  for (const Value& part : parts) {
    detail::mapItems(part, [&](const Value& item) {
      if (item.kind() == Value::Kind::entity) remember(world_->entity(item.as<Handle>()));
      return item;
    });
  }
  lines_.push_back({.depth = running_.size(), .entity = about, .parts = std::move(parts)});
  keepIfFocused();
}

void TraceLog::keepIfFocused() {
  if (running_.empty() && lines_.back().entity && !concernsFocus(lines_.size() - 1)) lines_.pop_back();
}

void TraceLog::noteStat(const TraceEntry& entry) {
  std::vector<Value> parts{"",     entry.entity,  formatted(".{}.{} ", entry.component, entry.text), entry.parts[0],
                           " -> ", entry.parts[1]};
  const char* joint = ": ";
  for (std::vector<Value>& sentence : detail::explainStat(entry.entity, entry.component, entry.text)) {
    sentence.front() = std::exchange(joint, "; ") + sentence.front().as<std::string>();
    parts.insert(parts.end(), sentence.begin(), sentence.end());
  }
  note(entry.entity, std::move(parts));
}

void TraceLog::beginDispatch(const TraceEntry& entry) {
  collectChanges();
  TraceLine line{.kind = Kind::dispatch, .depth = running_.size(), .entity = entry.entity, .name = entry.keyword};
  Dispatch dispatch{*entry.event, lines_.size()};
  dispatch.watched = focus_;
  dispatch.watched.push_back(entry.entity);
  for (const auto& [name, value] : entry.event->values()) {
    if (!isBlank(value)) line.values.set(name, value);
    if (value.kind() == Value::Kind::entity) dispatch.watched.push_back(value.as<Handle>());
  }
  std::sort(dispatch.watched.begin(), dispatch.watched.end());
  dispatch.watched.erase(std::unique(dispatch.watched.begin(), dispatch.watched.end()), dispatch.watched.end());
  dispatch.alwaysWatched = dispatch.watched.size();
  for (const Handle handle : dispatch.watched) remember(world_->entity(handle));
  lines_.push_back(std::move(line));
  running_.push_back(std::move(dispatch));
}

void TraceLog::endDispatch(const TraceEntry& entry) {
  if (!entry.text.empty() && running_.back().handler) {
    collectChanges();
    lines_[running_.back().handler.value_or(0)].text = entry.text;
  }
  const std::size_t first = running_.back().firstLine;
  running_.pop_back();

  // What the runtime sends by itself is worth a line only if someone hears it.
  const Name keyword = entry.keyword;
  const bool routine = keyword == events::update || keyword == events::spawned || keyword == events::destroyed ||
                       keyword == events::componentAttached || keyword == events::componentRemoved ||
                       keyword == events::expiring || keyword == events::parentChanged ||
                       keyword == events::statChanged || keyword == events::applying || keyword == events::applied;
  if (lines_.size() == first + 1) lines_[first].text = "nobody listens";
  if ((routine && lines_.size() == first + 1) || (isBetweenTurns() && !concernsFocus(first))) lines_.resize(first);
  lookAround();
}

void TraceLog::beginHandler(const TraceEntry& entry) {
  running_.back().handler = lines_.size();
  running_.back().wasStopped = entry.event->stopped();
  lines_.push_back({.kind = Kind::handler,
                    .depth = running_.size(),
                    .entity = entry.entity,
                    .name = entry.component,
                    .priority = entry.priority,
                    .origin = std::string(entry.text),
                    .hearsAnother = entry.entity != entry.event->subject()});
  std::vector<Handle>& watched = running_.back().watched;
  watched.resize(running_.back().alwaysWatched);
  if (std::ranges::count(watched, entry.entity.handle()) == 0) watched.push_back(entry.entity);
  lookAround();
}

void TraceLog::endHandler() {
  Dispatch& dispatch = running_.back();
  if (!dispatch.handler) return;
  collectChanges();
  const std::size_t index = *std::exchange(dispatch.handler, std::nullopt);
  TraceLine& line = lines_[index];
  line.stops = dispatch.event.stopped() && !dispatch.wasStopped;
  // Every pass runs in every update, mostly over nothing that is of interest here.
  const bool isPass =
      dispatch.event.subject() == world_->worldEntity() && dispatch.event.keyword() == events::update.view();
  if (isPass && index + 1 == lines_.size() && line.changes.empty() && !line.stops) lines_.pop_back();
}

void TraceLog::lookAround() {
  if (!running_.empty()) watch_->look(running_.back().event, running_.back().watched);
}

void TraceLog::collectChanges() {
  if (running_.empty()) return;
  const Dispatch& dispatch = running_.back();
  if (!dispatch.handler) return;
  std::vector<TraceLine::Change>& changes = lines_[*dispatch.handler].changes;
  for (const TraceLine::Change& change : watch_->changes(dispatch.event, dispatch.watched)) {
    const auto continued = std::ranges::find_if(
        changes, [&](const auto& old) { return keyOf(old) == keyOf(change) && old.after == change.before; });
    if (continued != changes.end()) {
      continued->after = change.after;
    } else {
      changes.push_back(change);
    }
  }
}

bool TraceLog::concernsFocus(std::size_t firstLine) const {
  // What happens to an entity's items and effects concerns it too.
  const auto focused = [&](Handle entity) {
    while (entity && std::ranges::count(focus_, entity) == 0) entity = world_->entity(entity).parent();
    return static_cast<bool>(entity);
  };
  return focus_.empty() ||
         std::any_of(lines_.begin() + static_cast<std::ptrdiff_t>(firstLine), lines_.end(), [&](const TraceLine& line) {
           return focused(line.entity) || std::ranges::any_of(line.changes, focused, &TraceLine::Change::entity);
         });
}

}  // namespace rondel
