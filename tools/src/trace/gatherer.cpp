// Dispatches and handlers, and which of their lines are kept.

#include "trace/gatherer.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/effects.hpp>

namespace rondel::detail {
namespace {

bool isBlank(const Value& value) {
  return value.isNull() || value == 0 || value == false || value == Symbol() || value == Handle{};
}

/// What the runtime sends by itself is worth a line only if someone hears it.
bool isRoutine(Name keyword) {
  return keyword == events::update || keyword == events::spawned || keyword == events::destroyed ||
         keyword == events::componentAttached || keyword == events::componentRemoved || keyword == events::expiring ||
         keyword == events::parentChanged || keyword == events::statChanged || keyword == events::applying ||
         keyword == events::applied;
}

bool runsPasses(const TraceLine& dispatch, const World& world) {
  return dispatch.entity == world.worldEntity().handle() && dispatch.name == events::update.view();
}

}  // namespace

TraceGatherer::TraceGatherer(World& world)
    : startTime(world.time()),
      world_(&world),
      watch_(world, [this](std::size_t scope, TraceLine::Change change) { credit(scope, std::move(change)); }) {
  world.addTracer(*this);
  narrowTracer(world, *this,
               [this](std::uint32_t page, Name keyword) { return filter.slotsOn(viewOf(*world_), page, keyword); });
  followWrites(world, *this, [this](Handle entity) { willWrite(entity); });
}

void TraceGatherer::stop() {
  world_->removeTracer(*this);
  if (std::exchange(explains_, false)) --viewOf(*world_).explainers;
}

void TraceGatherer::explain() {
  if (!isCut && !std::exchange(explains_, true)) ++viewOf(*world_).explainers;
}

void TraceGatherer::clear() {
  lines_.clear();
  running_.clear();
  watch_.reset();
  labels.forgetBefore(number_ + 2);
  startTime = world_->time();
}

const std::vector<TraceLine>& TraceGatherer::lines() {
  time_ = world_->time();
  if (running_.empty()) watch_.compareRecent();
  tellOfChanges();
  return lines_;
}

bool TraceGatherer::isFocused(Handle entity) const { return filter.isFocused(viewOf(*world_), entity); }

/// Whether the innermost dispatch is the world's own `update`, in which each entity's turn counts as outermost.
bool TraceGatherer::isInPass() const { return !running_.empty() && runsPasses(lines_[running_.back().line], *world_); }

double TraceGatherer::passSeconds() const {
  if (running_.empty()) return 0;
  const TraceLine& outermost = lines_[running_.front().line];
  return runsPasses(outermost, *world_) ? outermost.values.get<double>("dt") : 0;
}

void TraceGatherer::markAsWay(std::size_t levels) {
  for (Running& dispatch : std::span(running_).first(running_.size() - levels))
    dispatch.leadsToWanted = dispatch.handlerLeadsToWanted = true;
}

TraceLine& TraceGatherer::add(TraceLine line) {
  line.depth = running_.size();
  line.number = number_;
  line.time = time_;
  return lines_.emplace_back(std::move(line));
}

void TraceGatherer::record(const TraceEntry& entry) {
  const bool begins = entry.kind == TraceEntry::Kind::dispatchBegan;
  const bool isWanted = !running_.empty() || filter.only.empty() || (begins && filter.startsWith(entry.keyword));
  number_ = 2 * entry.number - 2;
  time_ = world_->time();
  if (isWanted || entry.kind == TraceEntry::Kind::restoring) writeDown(entry);
  number_ = 2 * entry.number;
  gameIsDispatching_ = entry.kind == TraceEntry::Kind::callsDispatch;
  tellOfChanges();
  trim();
}

void TraceGatherer::trim() {
  // With a focus, what is under way may yet be dropped, so it gets some room of its own.
  constexpr std::size_t roomForTurn = 50'000;
  const bool mayShrink = !filter.focus.empty() && !running_.empty() && !isInPass();
  isCut = lines_.size() > limit + (mayShrink ? roomForTurn : running_.size());
  // It lets lines go between dispatches if it can.
  if (!isCut && lines_.size() <= latest + (running_.empty() ? latest / 2 : latest)) return;
  // The dispatches that are running get no further lines, and those inside them count as outermost.
  if (!running_.empty()) watch_.reset();
  running_.clear();
  if (isCut) {
    lines_.resize(limit);
    return stop();
  }
  auto first =
      std::ranges::find(lines_.end() - static_cast<std::ptrdiff_t>(latest), lines_.end(), 0U, &TraceLine::depth);
  // Of one dispatch that is longer than all that is kept, the start is.
  while (first != lines_.begin() && (first == lines_.end() || first->depth != 0)) --first;
  lines_.erase(lines_.begin(), first);
  lines_.resize(std::min(lines_.size(), latest));
  labels.forgetBefore(lines_.empty() ? number_ : lines_.front().number - 2);
  startTime = -1;
}

void TraceGatherer::writeDown(const TraceEntry& entry) {
  using Kind = TraceEntry::Kind;
  const bool isCall = entry.kind >= Kind::callsDispatch && entry.kind <= Kind::callsFunction;
  // The game may be in a loop over entities, which has lent it some for its later turns.
  if (isCall && running_.empty() && viewOf(*world_).top == nullptr) watch_.closeScope();
  // A log that began inside a dispatch has nowhere to put the rest of that one.
  if (isCall || (entry.event != nullptr && entry.kind != Kind::dispatchBegan && running_.empty())) return;
  if (entry.kind == Kind::periodBegan) return dateBack();
  if (entry.kind == Kind::spawned) labels.forget(entry.entity);
  labels.remember(entry.entity, number_);
  if (entry.kind == Kind::spawned) watch_.accept(entry.entity);
  if (entry.kind == Kind::attached) watch_.claim(entry.entity);
  if (entry.kind == Kind::handlerEnded) return endHandler();
  if (entry.kind == Kind::dispatchEnded) return endDispatch(entry);
  if (entry.kind == Kind::handlerBegan) endHandler();  // A pass that throws does not end the update.
  if (entry.kind != Kind::note || !entry.keyword.empty()) collectWrites();
  number_ += 2;
  if (entry.kind == Kind::dispatchBegan) return beginDispatch(entry);
  if (entry.kind == Kind::handlerBegan) return beginHandler(entry);
  if (entry.kind != Kind::handlerSkipped) return note(entry);
  if (running_.back().isWanted) addHandler(entry, TraceLine::Kind::skipped).text = entry.text;
}

void TraceGatherer::beginDispatch(const TraceEntry& entry) {
  Running dispatch{
      .event = *entry.event,
      .line = lines_.size(),
      .values = entry.event->values(),
      .isWanted = filter.focus.empty() || isFocused(entry.entity) || (!running_.empty() && running_.back().isWanted),
      .isPassedOver = filter.passesOver(entry.keyword),
      .isGamesCall = gameIsDispatching_};
  // Or what it writes to its subject would be taken for the game's own doing.
  if (dispatch.isPassedOver && running_.empty()) watch_.reset();
  TraceLine& line = add({.kind = TraceLine::Kind::dispatch, .entity = entry.entity, .name = entry.keyword});
  line.isForward = !running_.empty() && sharePayload(running_.back().event, *entry.event);
  for (const auto& [name, value] : dispatch.values) {
    if (!isBlank(value)) line.values.set(name, value);
    remember(value);
    dispatch.isWanted = dispatch.isWanted || (value.kind() == Value::Kind::entity && isFocused(value.as<Handle>()));
  }
  running_.push_back(std::move(dispatch));
  if (running_.back().isPassedOver || (isInPass() && !filter.focus.empty())) running_.back().isWanted = false;
}

void TraceGatherer::endDispatch(const TraceEntry& entry) {
  if (const std::optional<std::size_t> handler = running_.back().handlerLine) {
    lines_[*handler].text = entry.text;
    markAsWay();
  }
  endHandler();
  const Running ended = std::move(running_.back());
  running_.pop_back();
  if (!running_.empty()) running_.back().values = running_.back().event.values();

  const bool isHeard = lines_.size() != ended.line + 1;
  const bool isAskedFor = explains_ || ended.isGamesCall || (running_.empty() && !filter.only.empty());
  if (!(ended.isWanted || ended.leadsToWanted) || (!isHeard && (isRoutine(entry.keyword) || !isAskedFor)))
    return lines_.resize(ended.line);
  if (!isHeard) lines_.back().text = "nobody listens";
  markAsWay();
}

TraceLine& TraceGatherer::addHandler(const TraceEntry& entry, TraceLine::Kind kind) {
  const Handle subject = lines_[running_.back().line].entity;
  return add({.kind = kind,
              .entity = entry.entity,
              .name = entry.component,
              .priority = entry.priority,
              .hearsAnother = entry.entity.handle() != subject,
              .subject = subject});
}

void TraceGatherer::beginHandler(const TraceEntry& entry) {
  Running& dispatch = running_.back();
  dispatch.handlerLine = lines_.size();
  dispatch.wasStopped = entry.event->stopped();
  dispatch.handlerLeadsToWanted = dispatch.metFalseCondition = false;
  TraceLine& line = addHandler(entry, TraceLine::Kind::handler);
  line.origin = entry.text;
  const std::array lent{line.entity, line.subject};
  watch_.openScope();
  for (const Handle entity : lent) willWrite(entity);
}

void TraceGatherer::dateBack() {
  if (running_.empty() || !running_.back().handlerLine) return;
  const std::size_t handler = running_.back().handlerLine.value_or(0);
  lines_[handler].time = std::min(lines_[handler].time, time_);
  lines_[running_.back().line].time = std::min(lines_[running_.back().line].time, time_);
}

void TraceGatherer::endHandler() {
  Running& dispatch = running_.back();
  if (!dispatch.handlerLine) return;
  const std::size_t index = *dispatch.handlerLine;
  watch_.closeScope();
  collectEventValues();
  dispatch.handlerLine.reset();
  TraceLine& line = lines_[index];
  line.stops = dispatch.event.stopped() && !dispatch.wasStopped;
  const bool isIdle = index + 1 == lines_.size() && line.changes.empty() && !line.stops && line.text.empty();
  if (!isIdle && !dispatch.isPassedOver && !isInPass() && isFocused(line.entity)) markAsWay();
  // In an update every pass has its turn, and so has a rule whose period is not yet full.
  const bool isRoutineTurn = dispatch.metFalseCondition || lines_[dispatch.line].name == events::update.view();
  if (!(dispatch.isWanted || dispatch.handlerLeadsToWanted) || (isIdle && isRoutineTurn)) lines_.resize(index);
}

}  // namespace rondel::detail
