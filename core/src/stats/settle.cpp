// Works out the dirty stats.

#include <algorithm>
#include <cmath>

#include "format.hpp"
#include "registry/access.hpp"
#include "stats/stats.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t deepestPull = 8;
/// What is read loosely, and what limits carry, is known only afterwards, so a stat may need several turns.
constexpr std::uint32_t mostTurns = 1000;

}  // namespace

Stats::Task& Stats::addTask(Id id) {
  Task& task = tasks_.emplace_back(Task{id, &fieldOf(id)});
  watches_.edit(id).task = static_cast<std::uint32_t>(tasks_.size());
  return task;
}

Stats::Task& Stats::markDirty(Id stat) {
  Task& task = taskOf(stat);
  if (!std::exchange(task.dirty, true)) queue_.push_back(stat);
  return task;
}

/// For a stat whose terms have changed and none is stale. If nothing reads it or hears of it, it needs no settling.
bool Stats::foldInPlace(Id stat, const FieldInfo& field) {
  const Watch& watch = watches_[stat];
  if (watch.task != 0 || watch.firstEdge != 0 || isLoading_ || !field.isInert || field.rule->formula || !watch.isStat ||
      statChanged_->isHandled || world_->tracing || world_->keepsGrid || world_->previews != 0 ||
      records_[watch.slot].isReadLoosely || !watch.isListed || !field.storage->has(watch.slot))
    return false;
  std::byte* component = field.storage->address(watch.slot);
  const Totals totals = terms_.totalsOf(stat, watch.terms);
  const double result = totals.terms != 0 ? totals.resultFor(watch.base) : watch.base;
  if (field.digest(component) != watch.seen || !(result >= field.field->min && result <= field.field->max) ||
      std::isinf(result))
    return false;
  field.setNumber(component, result);
  watches_.edit(stat).seen = digestOf(result);
  return true;
}

RONDEL_NOINLINE void Stats::fail(Id stat, std::optional<std::pair<std::uint32_t, std::uint32_t>> pair) {
  failures_.push_back({stat, pair, std::current_exception()});
}

void Stats::clearFailure(Id stat, std::optional<std::pair<std::uint32_t, std::uint32_t>> pair) {
  if (!failures_.empty())
    std::erase_if(failures_, [&](const Failure& one) { return one.stat == stat && one.pair == pair; });
}

RONDEL_NOINLINE RONDEL_FLATTEN void Stats::settleNow(const Undo* undo, bool tells, bool keepsFields) {
  if (std::exchange(isSettling_, true)) return;
  // A modifier may loop over entities, and the end of that must not be taken for the end of all.
  std::optional<DeferScope> scope;
  if (idle(*world_)) scope.emplace(*world_);
  workOutAll();
  const auto firstFailure = [&] { return !failures_.empty() ? failures_.front().error : nullptr; };
  std::exception_ptr failure = firstFailure();
  if (failure && undo != nullptr && *undo && !dispatcher_->onError) {
    FirstException().attempt(*undo);  // The first error says more.
    workOutAll();
  }
  if (std::exchange(hasVitalMoved_, false) && tells && !mutesPools) {
    zeroEmptiedVitalBases();
    if (!failure) failure = firstFailure();
  }
  for (const Task& task : keepsFields || (failure && !tells) ? std::span(tasks_) : std::span<Task>()) {
    std::byte* component = task.moved ? componentOf(watches_[task.watch]) : nullptr;
    if (component == nullptr) continue;
    task.field->setNumber(
        component, task.from != FieldInfo::absent ? std::optional(task.field->numberOf(task.from)) : std::nullopt);
    watches_.edit(task.watch).seen = task.from;
  }
  failures_.clear();
  finish(tells);
  if (scope) scope->leave();
  if (!failure || !tells) return;
  try {
    std::rethrow_exception(failure);
  } catch (const Error&) {
    reportOrRethrow(*world_);
  }
}

RONDEL_NOINLINE RONDEL_FLATTEN void Stats::workOutAll() {
  while (!queue_.empty() || !changed_.empty() || !moved_.empty() || !staleParts_.empty()) {
    for (const auto& [slot, field] : moved_) {
      if (field != nullptr) ownFieldChanged(slot, *field);
      compareAll(slot);
    }
    moved_.clear();
    for (const Id id : changed_) markReaders(id);
    changed_.clear();
    // All that may change is marked first, so that nothing reads a value that is yet to move.
    for (std::size_t marked = 0; marked < queue_.size();) markReaders(queue_[marked++]);
    const std::size_t count = queue_.size();
    for (std::size_t index = 0; index < count; ++index) {
      if (taskOf(queue_[index]).dirty && open(queue_[index])) workOutOpen();
    }
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(count));
    // A shared part marks its subjects only if its value changes, which is why it comes last.
    workOutStaleParts();
  }
}

/// Health that its own modifiers have emptied must not come back when they go.
RONDEL_NOINLINE void Stats::zeroEmptiedVitalBases() {
  for (const Task& task : tasks_) {
    if (!task.field->field->isVital || !task.moved || task.start != Start::running) continue;
    const Watch& watch = watches_[task.watch];
    if (!watch.isStat || !(watch.base > 0) || !isEmptied(task.field->numberOf(watch.seen)) ||
        isEmptied(task.field->numberOf(task.from)))
      continue;
    watches_.edit(task.watch).base = 0;
    markDirty(task.watch);
  }
  if (!queue_.empty()) workOutAll();
}

void Stats::workOutStaleParts() {
  while (!staleParts_.empty()) {
    const Watch& part = watches_[staleParts_.back()];
    try {
      depth_ = 0;
      if (part.isListed && part.firstEdge != 0 && part.knowledge != Watch::Knowledge::known)
        workOutShared(staleParts_.back());
    } catch (const TooDeep&) {
      workOutOpen();
      continue;
    } catch (...) {  // NOLINT(bugprone-empty-catch): its readers will meet the error themselves.
    }
    staleParts_.pop_back();
  }
}

void Stats::workOutOpen() {
  while (!open_.empty()) {
    depth_ = 0;
    try {
      workOut(open_.back());
    } catch (const TooDeep&) {
      continue;
    }
  }
}

void Stats::noteMove(Id id) {
  Task& task = taskOf(id);
  if (std::exchange(task.moved, true)) return;
  const std::uint32_t slot = watches_[id].slot;
  willWrite(*world_, slot);
  task.from = watches_[id].seen;
  if (!task.field->field->isVital) return;
  hasVitalMoved_ = true;
  if (task.start == Start::running) lookAtVitals(slot);
}

bool Stats::open(Id stat) {
  if (componentOf(watches_[stat]) == nullptr) {
    taskOf(stat).dirty = false;
    return false;
  }
  compare(stat);
  noteMove(stat);
  taskOf(stat).open = true;
  open_.push_back(stat);
  // A pool stays as it was written, and moves only by what its terms do from now on.
  if (const Task& task = taskOf(stat); task.wasWritten && task.turns == 0 && task.field->limit != nullptr) {
    std::optional<double> result;
    FirstException().attempt([&] { result = combine(stat, *task.field); });
    watches_.edit(stat).result = result.value_or(0);
    watches_.edit(stat).isSpent = result.has_value();
  }
  return true;
}

RONDEL_NOINLINE void Stats::pull(Id stat) {
  // Only its own modifiers see a stat at its base.
  const Id reader = !open_.empty() ? open_.back() : 0;
  const auto show = [&](bool showsBase) {
    if (reader == 0) return;
    const Watch& watch = watches_[reader];
    const FieldInfo& field = fieldOf(reader);
    const bool isAbsent = showsBase ? watch.lacksBase : watch.seen == FieldInfo::absent;
    field.setNumber(componentOf(watch),
                    isAbsent ? std::nullopt : std::optional(showsBase ? watch.base : field.numberOf(watch.seen)));
  };
  show(false);
  open(stat);
  if (++depth_ > deepestPull) throw TooDeep();
  workOut(stat);
  --depth_;
  show(true);
}

/// Returns the index after the pair.
std::uint32_t Stats::workOutPair(Id stat, const FieldInfo& field, std::uint32_t index) {
  List list = watches_[stat].terms;
  const Term first = terms_[list][index];
  const std::pair<std::uint32_t, std::uint32_t> pair(first.holder, first.modifier);
  const Scope scope = catalog.modifier(first.modifier).info->of;
  const bool isWide = scope != Scope::self && scope != Scope::parent;
  clearFailure(stat, pair);
  Contribution& given = contributions_[depth_];
  try {
    evaluate({stat, first.holder, watches_[stat].slot, first.modifier, 0, isWide}, field, given);
  } catch (const TooDeep&) {
    throw;
  } catch (...) {
    given.terms.clear();
    fail(stat, pair);
  }

  std::uint32_t end = terms_.endOf(list, index, first.holder, first.modifier);
  Term term{.key = given.key.isNull() ? 0 : digestOfKey(given.key), .holder = first.holder, .modifier = first.modifier};
  if (given.terms.empty()) terms_.replace(stat, list, index++, term);
  for (const Contribution::Term& one : given.terms) {
    term.term = one.term & 0xffU;
    term.amount = one.amount;
    if (index < end) terms_.replace(stat, list, index, term);
    if (index++ >= end) list = terms_.insert(stat, list, end++, term);
  }
  while (end > index) list = terms_.erase(stat, list, --end);
  watches_.edit(stat).terms = list;
  return index;
}

/// Empty if it has no term.
std::optional<double> Stats::combine(Id stat, const FieldInfo& field) {
  const Watch& watch = watches_[stat];
  const StatRule& rule = *field.rule;
  if (watch.terms.size == 0) return std::nullopt;
  const Totals totals = terms_.totalsOf(stat, watch.terms);
  if (totals.terms == 0) return std::nullopt;
  if (!rule.formula) return totals.resultFor(watch.base);
  if (amounts_.size() < rule.terms.size()) amounts_.resize(rule.terms.size());
  for (std::vector<double>& amounts : amounts_) amounts.clear();
  for (const Term& term : terms_[watch.terms]) {
    if (term.counts) amounts_[term.term].push_back(term.amount);
  }
  return rule.formula(*world_, watch.base, std::span(amounts_).first(rule.terms.size()));
}

/// Empty for an entry that leaves its map.
std::optional<double> Stats::valueOf(Id stat, const FieldInfo& field, const std::byte* component) {
  clearFailure(stat);
  try {
    if (const std::optional<double> result = combine(stat, field)) {
      if (!std::isfinite(*result))
        throw Error(formatted("the modifiers of {} of {} make it {}, which is not a finite number", field.name.view(),
                              dispatcher_->slots.label(world_->handleAt(watches_[stat].slot)), *result));
      return field.limit != nullptr ? poolValue(stat, field, component, *result) : field.fitted(*result);
    }
    // While it was modified, writes through a pointer may have spent more than the base had, or its limit have fallen.
    Watch& watch = watches_.edit(stat);
    if (field.numberOf(watch.seen) != watch.base && !taskOf(stat).wasAssigned && std::isfinite(watch.base)) {
      watch.base = std::clamp(watch.base, field.field->min, field.field->max);
      if (field.limit != nullptr) watch.base = std::min(watch.base, field.limit->number(component));
    }
  } catch (...) {
    fail(stat);
  }
  watches_.edit(stat).isSpent = false;
  return watches_[stat].lacksBase ? std::nullopt : std::optional(watches_[stat].base);
}

RONDEL_NOINLINE RONDEL_FLATTEN void Stats::workOut(Id stat) {
  const FieldInfo& field = *taskOf(stat).field;
  std::byte* component = field.storage->address(watches_[stat].slot);
  if (taskOf(stat).firstStale < watches_[stat].terms.size) {
    // A C++ function may look at it, and must see the same each time.
    field.setNumber(component, watches_[stat].lacksBase ? std::nullopt : std::optional(watches_[stat].base));
    for (std::uint32_t index = taskOf(stat).firstStale; index < watches_[stat].terms.size;)
      index = terms_[watches_[stat].terms][index].isStale ? workOutPair(stat, field, index) : index + 1;
  }
  std::optional<double> value = valueOf(stat, field, component);
  open_.pop_back();
  Task& task = taskOf(stat);
  task.open = task.dirty = false;
  task.firstStale = Task::nothingStale;
  if (++task.turns > mostTurns) {
    value = field.numberOf(watches_[stat].seen);
    const std::string owner = dispatcher_->slots.label(world_->handleAt(watches_[stat].slot));
    failures_.push_back({.error = std::make_exception_ptr(Error(formatted(
                             "{} of {} depends on itself, through a limit or a C++ function, and never comes to rest",
                             field.name.view(), owner)))});
  }
  move(stat, component, value);
}

void Stats::move(Id id, std::byte* component, std::optional<double> value) {
  const Task& task = taskOf(id);
  const FieldInfo& field = *task.field;
  field.setNumber(component, value);
  Watch& watch = watches_.edit(id);
  const bool differs = std::exchange(watch.seen, field.digest(component)) != watch.seen;
  if (records_[watch.slot].isReadLoosely || (differs && (field.storage->modifies() || world_->keepsGrid)))
    moved_.emplace_back(watch.slot, differs ? &field : nullptr);
  if (!field.limited.empty() && task.turns <= mostTurns) carry(id, component);
}

RONDEL_NOINLINE void Stats::throwCycle(Id stat) {
  const auto labelOf = [&](Id one) { return dispatcher_->slots.label(world_->handleAt(watches_[one].slot)); };
  const auto nameOf = [&](Id one) {
    const std::string_view name = fieldOf(one).name.view();
    return watches_[one].slot == watches_[stat].slot ? std::string(name) : formatted("{} of {}", name, labelOf(one));
  };
  std::string loop;
  const auto first = std::ranges::find(open_, stat);
  for (auto one = first; one != open_.end() && one - first < 20; ++one) {
    // The pair that is being worked out is the first that is still stale.
    const Term& term = *std::ranges::find_if(terms_[watches_[*one].terms], [](const Term& own) { return own.isStale; });
    loop += formatted("{}{}'s modifier of {} reads {}", one != first ? "; " : "",
                      catalog.modifier(term.modifier).storage->name.view(), nameOf(*one),
                      nameOf(one + 1 != open_.end() ? *(one + 1) : stat));
  }
  throw Error(formatted("{} of {} depends on itself: {}{}. To read a stat without its modifiers, write base(...)",
                        fieldOf(stat).name.view(), labelOf(stat), loop, open_.end() - first > 20 ? "; and so on" : ""));
}

}  // namespace rondel::detail
