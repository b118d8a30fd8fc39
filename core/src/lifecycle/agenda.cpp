#include "lifecycle/agenda.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

/// The world entity's slot wraps round, as its turn is the last.
std::uint32_t turnOf(Handle entity) { return entity.slot - 1; }

}  // namespace

bool Agenda::Booking::isOf(const Step& step) const {
  return step.handler == &counter.storage->type().handlers[counter.handler];
}

bool Agenda::Booking::operator<(const Booking& other) const {
  if (instant != other.instant) return instant > other.instant;
  if (round != other.round) return round > other.round;
  if (entity.slot != other.entity.slot) return turnOf(entity) > turnOf(other.entity);
  if (entity != other.entity) return other.entity < entity;
  const Storage* storage = counter.storage;
  return storage != other.counter.storage ? other.counter.storage->name < storage->name
                                          : counter.handler > other.counter.handler;
}

bool Agenda::Expiry::operator<(const Expiry& other) const {
  if (instant != other.instant) return instant > other.instant;
  if (rank != other.rank) return rank > other.rank;
  if (entity != other.entity) return other.entity < entity;
  return storage != other.storage ? other.storage->name < storage->name : time > other.time;
}

RONDEL_INLINE double Agenda::instantOf(double time) const {
  // With the usual half, times such as 1/128 s would lie just where two instants meet.
  constexpr double offset = 0.4142;
  const double microseconds = std::min(time, world_->clock.end()) * 1e6 + offset;
  return std::abs(microseconds) < 0x1p52 ? static_cast<double>(static_cast<std::int64_t>(microseconds)) : microseconds;
}

double Agenda::clockTimeOf(double time) const {
  return time >= world_->clock.end() - Clock::tolerance ? world_->clock.end() : std::max(time, start_);
}

RONDEL_INLINE bool Agenda::precedesExpiries(PeriodEnd end) const {
  return expiries_.empty() || end.earliest <= expiries_.front().time;
}

RONDEL_INLINE bool Agenda::mayRunNow(PeriodEnd end) const {
  return end.earliest <= world_->clock.end() && instantOf(end.time) <= front_ && precedesExpiries(end);
}

bool Agenda::isInsideTimedWork() const { return depth_ != 0 && world_->previews == previews_; }

void Agenda::open(double start, double dt, bool runsInChains) {
  channel_ = world_->dispatch.channels.find(events::update);
  start_ = start;
  // Nothing is due before the end of a span.
  from_ = runsInChains ? start : world_->clock.end();
  dt_ = dt;
  runsInChains_ = runsInChains;
  previews_ = world_->previews;
  nextDepth_ = 1;
  collectExpiries();
  front_ = -HUGE_VAL;
  if (!runsInChains) return;
  double first = HUGE_VAL;
  for (const Clock::Counter& counter : world_->clock.woken()) {
    if (counter.storage->has(counter.slot)) first = std::min(first, counter.end().time);
  }
  front_ = instantOf(first);
}

void Agenda::close() {
  beginChain();
  periods_.clear();
  while (!expiries_.empty()) world_->clock.putBack(expiries_.pop());
  for (const Expiry& expiry : waiting_) world_->clock.putBack(expiry);
  waiting_.clear();
  world_->clock.putToSleep();
}

/// Calls `visit(counter)` for each of the entity's handlers that has periods.
template <class Visit>
void Agenda::forPeriods(Handle entity, Visit visit) const {
  if (!world_->alive(entity)) return;
  world_->components.forComponents(entity.slot,
                                   [&](Storage& storage) { Clock::forCounters(storage, entity.slot, visit); });
}

void Agenda::book(const Clock::Counter& counter, PeriodEnd end) {
  if (!(end.earliest <= world_->clock.end())) return;
  const Handle entity = world_->handleAt(counter.slot);
  Booking period{instantOf(end.time), 0, end, entity, nextDepth_, counter};
  if (depth_ != 0) period.depth = depth_ + 1;
  if (depth_ != 0 && period.instant == front_)
    period.round = running_ && turnOf(entity) >= turnOf(running_) ? round_ : round_ + 1;
  periods_.push(period);
}

RONDEL_NOINLINE void Agenda::bookAll(Handle entity) {
  forPeriods(entity, [&](const Clock::Counter& counter) { book(counter, counter.end()); });
}

void Agenda::reschedule(Handle entity, Storage& storage) {
  if (!isInsideTimedWork()) return;
  Clock::forCounters(storage, entity.slot, [&](const Clock::Counter& counter) {
    const PeriodEnd end = counter.end();
    book(counter, end.time < time_ ? PeriodEnd{time_, time_ - (end.time - end.earliest)} : end);
  });
}

void Agenda::noteNewLifetime(Handle entity) {
  if (entity == expiring_ && isInsideTimedWork()) expiring_ = {};
}

int Agenda::beginPeriod(const Clock::Counter& counter, PeriodEnd end, bool mayRun) {
  if (!mayRun || !mayRunNow(end)) {
    book(counter, end);
    return 0;
  }
  time_ = clockTimeOf(end.time);
  from_ = std::max(from_, time_);
  world_->clock.lookBackTo(time_);
  if (world_->tracing) [[unlikely]] {
    world_->dispatch.tracers.tell({.kind = TraceEntry::Kind::periodBegan});
  }
  return depth_ = nextDepth_;
}

/// An expiry that sets another for the same moment gets that one follow-up, and not on its own entity. Any more wait
/// for the next update, as a game may well put an end off from frame to frame.
void Agenda::collectExpiries(const Expiry* cause) {
  world_->clock.takeExpired([&](const Clock::Expiry& due) {
    const Expiry expiry{due, instantOf(due.time), depth_ + 1, cause != nullptr && clockTimeOf(due.time) <= time_};
    if (expiry.isFollowUp && (cause->isFollowUp || cause->entity == due.entity)) return waiting_.push_back(expiry);
    expiries_.push(expiry);
  });
}

void Agenda::beginChain() {
  update_.dt = dt_;
  depth_ = round_ = 0;
  running_ = {};
  world_->clock.lookBackTo(world_->clock.end());
}

/// What a period has queued is of its time too.
void Agenda::endChain() {
  if (depth_ != 0) world_->clock.lookBackTo(time_);
}

/// Books the periods with which an entity's chain begins, for as long as those must wait. Returns whether that was all
/// of the chain. If not, the dispatch books them again, which changes nothing.
bool Agenda::bookWaiting(std::uint32_t slot) {
  const HandlerTable& table = *channel_->table;
  const Mask bits = table.bitsOf(slot);
  if ((bits & ~table.periodBits) != 0 || channel_->subscribers.rows.used.has(slot)) return false;
  for (Mask left = bits; left != 0; left &= left - 1) {
    const Clock::Counter counter = counterOf(table.steps[firstPlace(left)], slot);
    const PeriodEnd end = counter.end();
    if (mayRunNow(end)) return false;
    book(counter, end);
  }
  return true;
}

RONDEL_FLATTEN void Agenda::takeTurn(Handle entity) {
  beginChain();
  if (bookWaiting(entity.slot)) return;
  try {
    world_->entity(entity).dispatchEvent(events::update, update_);
  } catch (...) {
    bookAll(entity);  // One rule's error must not stop the time of those after it.
    endChain();
    throw;
  }
  endChain();
}

void Agenda::takeTurns() {
  WorldData& world = *world_;
  std::uint64_t layout = 0;
  const auto listens = [&](std::uint32_t page) {
    if (std::exchange(layout, channel_->layout) != layout) {
      continuous_.clear();
      const HandlerTable& table = *channel_->table;
      forSlots(0, table.bits & ~table.passBits & ~table.periodBits,
               [&](std::uint32_t bit) { continuous_.push_back(table.steps[bit].storage); });
    }
    Mask mask = channel_->subscribers.rows.used.page(page) | world.clock.awake().page(page);
    for (const StorageView* storage : continuous_) mask |= storage->present(page);
    return page == 0 ? mask & placesAfter(0) : mask;  // The world entity's turn is the passes.
  };
  listens(0);
  if (continuous_.empty() && channel_->subscribers.rows.used.pageCount() == 0 && world.clock.woken().empty()) return;
  forSelected(world, listens, [&](Handle entity) {
    // Without the agenda, a turn of seven fused handlers takes a fifth less time.
    if (world.clock.awake().has(entity.slot)) return takeTurn(entity);
    world.clock.lookBackTo(world.clock.end());
    depth_ = 0;
    world.entity(entity).dispatchEvent(events::update, {dt_});
  });
}

void Agenda::takeWorldsTurn(ChainErrors& errors) {
  collectExpiries();
  const auto worldsInstant = [&] {
    double first = HUGE_VAL;
    if (world_->clock.awake().has(0))
      forPeriods(world_->handleAt(0),
                 [&](const Clock::Counter& counter) { first = std::min(first, counter.end().time); });
    return instantOf(first);
  };
  while (runsInChains_ && !periods_.empty() && precedesExpiries(periods_.front().end) &&
         std::pair(periods_.front().instant, periods_.front().round) <= std::pair(worldsInstant(), 0))
    runPeriods(errors);
  beginChain();
  nextDepth_ = 1;
  front_ = runsInChains_ ? worldsInstant() : -HUGE_VAL;
  errors.run([&] { updateWorldEntity(*world_, update_, [this] { endChain(); }); });
  collectExpiries();
}

void Agenda::runTheRest(ChainErrors& errors) {
  while (!periods_.empty() || !expiries_.empty()) {
    if (!periods_.empty() && precedesExpiries(periods_.front().end)) {
      runPeriods(errors);
    } else {
      runExpiry(errors);
    }
  }
  beginChain();
}

/// Takes in what is booked for the running chain, which its earlier steps may have added to.
RONDEL_INLINE void Agenda::gatherChain() {
  while (!periods_.empty() && periods_.front().entity == running_ && periods_.front().instant == front_ &&
         periods_.front().round == round_)
    chain_.push_back(periods_.pop());
}

bool Agenda::takeFromChain(const Step& step) {
  gatherChain();
  bool isBooked = false;
  for (std::size_t index = chain_.size(); index-- > 0;) {
    if (!chain_[index].isOf(step)) continue;
    nextDepth_ = chain_[index].depth;
    isBooked = true;
    chain_.erase(chain_.begin() + static_cast<std::ptrdiff_t>(index));
  }
  if (isBooked && nextDepth_ > mostInLine) ++world_->dispatch.longRunaways;
  return isBooked;
}

RONDEL_FLATTEN void Agenda::runPeriods(ChainErrors& errors) {
  const Booking first = periods_.pop();
  beginChain();
  running_ = first.entity;
  front_ = first.instant;
  round_ = first.round;
  chain_.assign(1, first);
  gatherChain();
  // Its component may be gone.
  std::erase_if(chain_, [&](const Booking& period) { return !period.counter.storage->has(period.counter.slot); });
  if (chain_.empty() || !world_->alive(running_)) return;
  from_ = std::max(from_, clockTimeOf(first.end.time));
  world_->clock.lookBackTo(from_);
  errors.run([&] {
    updateSome(*world_, first.entity, *channel_->table, channel_->table->periodBits, update_,
               [this](const Step& step) { return takeFromChain(step); });
  });
  // These came too late for their place, or after an error or a stop.
  gatherChain();
  for (Booking period : chain_) {
    ++period.round;
    periods_.push(period);
  }
  collectExpiries();
}

RONDEL_FLATTEN void Agenda::runExpiry(ChainErrors& errors) {
  const Expiry due = expiries_.pop();
  if (const Expiry* soon = expiries_.ahead(2)) world_->families.prefetchRelatives(soon->entity.slot);
  if (!world_->clock.isCurrent(due)) return;
  beginChain();
  front_ = due.instant;
  depth_ = due.depth;
  time_ = clockTimeOf(due.time);
  from_ = std::max(from_, time_);
  world_->clock.lookBackTo(time_);
  // If this throws, the update is given up, and the clock must have the expiry back.
  waiting_.push_back(due);
  errors.run([&] { end(due); });
  if (due.depth <= mostInLine) waiting_.pop_back();
  collectExpiries(&due);
}

void Agenda::end(const Expiry& due) {
  WorldData& world = *world_;
  if (due.depth > mostInLine) {
    ++world.dispatch.longRunaways;
    return refuseLongUpdate(world, formatted("the time of {} is up more than {} times in one update: give it a longer "
                                             "duration, or update by less",
                                             world.slots.label(due.entity), mostInLine));
  }
  if (due.storage != nullptr) return expireComponent(world, due.entity, *due.storage);
  expiring_ = due.entity;
  FirstException exception;
  exception.attempt([&] { expire(world.entity(due.entity)); });
  // One that has refused to go has no lifetime any more, unless it was given another.
  if (std::exchange(expiring_, {}) && world.clock.isCurrent(due))
    exception.attempt([&] { clearLifetime(world.entity(due.entity)); });
  exception.rethrow();
}

}  // namespace rondel::detail
