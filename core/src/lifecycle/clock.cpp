#include "lifecycle/clock.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "format.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

void Clock::checkUpdate(double dt) const {
  if (!(dt >= 0) || !std::isfinite(dt))
    throw Error(formatted("cannot update by {} seconds: dt must be finite and not negative", dt));
  if (!std::isfinite(now_ + dt)) throw Error(formatted("cannot update by {} seconds: the time would overflow", dt));
}

void Clock::checkDuration(const Storage& storage, double seconds) {
  if (seconds >= 0 && std::isfinite(seconds)) return;
  throw Error(formatted(
      "cannot attach {} for {} seconds: a duration must be finite and not negative, or left out to make it last",
      storage.name.view(), seconds));
}

void Clock::setExpiry(Storage& storage, std::uint32_t slot, double time) {
  storage.expiries.add(slot) = time;
  storage.isTimed = store_->hasSlotExtras = true;
  push(time, timerOf({&storage, 0, slot}, false));
}

void Clock::push(double time, Timer timer) {
  constexpr std::uint32_t mostOpen = 4;
  // What it is for has been noted already, so a new queue has it too.
  if (--pushesUntilRebuild_ < 0 && !world_->dispatcher->isUpdating && woken_.empty() && world_->previews == 0)
    return rebuild();
  for (std::uint32_t index = 0; index < open_.size(); ++index) {
    if (open_[index].time != time) continue;
    List& timers = open_.edit(index).timers;
    timers = timers_.insert(timers, timers.size, timer);
    return;
  }
  const SameTime batch{time, timers_.insert({}, 0, timer)};
  if (world_->dispatcher->isUpdating && isNear(time)) return pushBatch(batch);
  if (open_.size() == mostOpen) closeBatches();
  open_.push(batch);
}

void Clock::closeBatches() {
  for (const SameTime& batch : open_) pushBatch(batch);
  open_.clear();
}

void Clock::pushBatch(const SameTime& batch) {
  std::uint32_t place = heap_.push(batch);
  for (; place != 0 && heap_[(place - 1) / 2].time > batch.time; place = (place - 1) / 2)
    heap_.edit(place) = heap_[(place - 1) / 2];
  heap_.edit(place) = batch;
}

Clock::SameTime Clock::popBatch() {
  const SameTime first = heap_[0];
  const SameTime last = heap_[heap_.size() - 1];
  heap_.truncate(heap_.size() - 1);
  std::uint32_t place = 0;
  for (std::uint32_t child = 1; child < heap_.size(); child = 2 * place + 1) {
    child += child + 1 < heap_.size() && heap_[child + 1].time < heap_[child].time ? 1U : 0U;
    if (last.time <= heap_[child].time) break;
    heap_.edit(std::exchange(place, child)) = heap_[child];
  }
  if (!heap_.empty()) heap_.edit(place) = last;
  return first;
}

bool Clock::isCurrent(const Timer& timer, double time) const {
  const Counter counter = counterOf(timer);
  if (timer.handler == 0) return endsAt(counter.storage, timer.slot, time);
  return counter.table().used.has(timer.slot) && counter.table()[timer.slot].timer == time;
}

void Clock::takeDue() {
  while (!heap_.empty() && isNear(heap_[0].time)) {
    const SameTime batch = popBatch();
    pushesUntilRebuild_ += batch.timers.size;
    for (const Timer& timer : timers_[batch.timers]) {
      if (!isCurrent(timer, batch.time)) continue;
      const Counter counter = counterOf(timer);
      if (timer.handler != 0) {
        wake(counter);
      } else {
        expired_.push_back(
            {batch.time, world_->handleAt(timer.slot), counter.storage,
             counter.storage != nullptr ? timer.slot : std::uint64_t{1} << 32U | slots_->birthOf(timer.slot)});
      }
    }
    timers_.release(batch.timers);
  }
}

void Clock::rebuild() {
  heap_.clear();
  open_.clear();
  timers_.clear();
  constexpr std::int64_t never = std::int64_t{1} << 40U;
  pushesUntilRebuild_ = never;
  lifetimes.forEach([&](std::uint32_t slot, double time) { push(time, {slot}); });
  for (Storage& storage : store_->storages()) {
    storage.expiries.forEach([&](std::uint32_t slot, double time) { push(time, timerOf({&storage, 0, slot}, false)); });
    if (!storage.hasPeriods()) continue;
    storage.forEach([&](std::uint32_t slot) {
      forCounters(storage, slot, [&](const Counter& counter) {
        if (!counter.table().used.has(slot)) counter.table().add(slot) = {now_};
        schedule(counter);
      });
    });
  }
  // Counting the pages that it has looked at keeps its cost constant for each timer.
  pushesUntilRebuild_ = 1024 + (never - pushesUntilRebuild_) + static_cast<std::int64_t>(world_->pageCount() / 8);
}

void Clock::learn(bool redefines) {
  variable_.clear();
  waiting_.clear();
  for (Storage& storage : store_->storages()) {
    if (storage.type().secondsToWait != nullptr) waiting_.push_back(&storage);
    if (std::ranges::any_of(storage.type().fields, &Field::isPeriod)) variable_.push_back(&storage);
  }
  if (redefines) rebuild();
}

void Clock::trim() {
  lifetimes.trim();
  timers_.trim();
  heap_.shrink();
}

void Clock::moveTo(double time) {
  pollPeriods();
  now_ = end_ = time;
  closeBatches();
  takeDue();
}

double Clock::nextStop(double end, bool mayBeEmpty) {
  const auto stopsAt = [&](double time) {
    if (time > now_ || mayBeEmpty) end = std::min(end, std::max(time, now_));
    return time > now_ || mayBeEmpty;
  };
  for (const Storage* storage : waiting_) {
    storage->forEach([&, last = end](std::uint32_t slot) {
      // What ends with the advance is left to whatever comes next.
      const double time = now_ + storage->type().secondsToWait(storage->address(slot));
      if (time < last - tolerance || time == now_) stopsAt(time);
    });
  }
  pollPeriods();
  closeBatches();
  std::vector<SameTime> overdue;
  while (!heap_.empty()) {
    // A stale timer must not cut the time, as a loaded world would not have it.
    const SameTime first = heap_[0];
    const bool isAny =
        std::ranges::any_of(timers_[first.timers], [&](const Timer& one) { return isCurrent(one, first.time); });
    if (isAny && stopsAt(first.time)) break;
    popBatch();
    if (isAny) overdue.push_back(first);
    if (!isAny) timers_.release(first.timers);
  }
  for (const SameTime& batch : overdue) pushBatch(batch);
  return end;
}

void Clock::validate() const {
  requireInvariant(std::ranges::is_heap(heap_, std::greater{}, &SameTime::time), "the queue by time is in order");
  std::set<std::tuple<std::uint32_t, int, int, double>> known;
  for (const Table<SameTime>* batches : {&heap_, &open_}) {
    for (const SameTime& batch : *batches) {
      for (const Timer& timer : timers_[batch.timers])
        known.emplace(timer.slot, timer.storage, timer.handler, batch.time);
    }
  }
  const auto require = [&](Timer timer, double time) {
    requireInvariant((world_->dispatcher->isUpdating && (isNear(time) || std::isnan(time))) ||
                         known.contains({timer.slot, timer.storage, timer.handler, time}),
                     "all that is due later has a timer");
  };
  lifetimes.forEach([&](std::uint32_t slot, double time) {
    const SlotWord needed = aliveBit | Concern::lifetime;
    requireInvariant((world_->slotWords[slot] & needed) == needed, "each lifetime is a live entity's");
    require({slot}, time);
  });
  for (Storage& storage : store_->storages()) {
    storage.expiries.forEach(
        [&](std::uint32_t slot, double time) { require(timerOf({&storage, 0, slot}, false), time); });
    storage.forEach([&](std::uint32_t slot) {
      forCounters(storage, slot,
                  [&](const Counter& counter) { require(timerOf(counter, true), counter.table()[slot].timer); });
    });
  }
}

}  // namespace rondel::detail
