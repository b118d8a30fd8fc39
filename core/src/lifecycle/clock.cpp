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
  push(timerOf(time, {&storage, 0, slot}, false));
}

void Clock::push(const Timer& timer) {
  constexpr std::uint32_t mostOpen = 4;
  // What it is for has been noted already, so a new queue has it too.
  if (--pushesUntilRebuild_ < 0 && !world_->dispatcher->isUpdating && woken_.empty() && world_->previews == 0)
    return rebuild();
  // Each open batch ends earlier than the one before, so the first that can take the timer ends nearest to it.
  for (std::uint32_t index = 0; index < open_.size(); ++index) {
    if (open_[index].last > timer.time) continue;
    Batch& batch = open_.edit(index);
    batch.last = timer.time;
    batch.timers = timers_.insert(batch.timers, batch.timers.size, timer);
    return;
  }
  const Batch batch{timer.time, timer.time, timers_.insert({}, 0, timer)};
  if (world_->dispatcher->isUpdating && isNear(timer.time)) return pushBatch(batch);
  if (open_.size() == mostOpen) closeBatches();
  open_.push(batch);
}

void Clock::closeBatches() {
  for (const Batch& batch : open_) pushBatch(batch);
  open_.clear();
}

void Clock::pushBatch(const Batch& batch) {
  std::uint32_t place = heap_.push(batch);
  for (; place != 0 && heap_[(place - 1) / 2].first > batch.first; place = (place - 1) / 2)
    heap_.edit(place) = heap_[(place - 1) / 2];
  heap_.edit(place) = batch;
}

void Clock::dropTimers(std::uint32_t count) {
  pushesUntilRebuild_ += count;
  Batch sinking = heap_[0];
  sinking.timers = timers_.eraseFirst(sinking.timers, count);
  if (sinking.timers.size != 0) {
    sinking.first = timers_[sinking.timers].front().time;
  } else {
    sinking = heap_[heap_.size() - 1];
    heap_.truncate(heap_.size() - 1);
  }
  std::uint32_t place = 0;
  for (std::uint32_t child = 1; child < heap_.size(); child = 2 * place + 1) {
    child += child + 1 < heap_.size() && heap_[child + 1].first < heap_[child].first ? 1U : 0U;
    if (sinking.first <= heap_[child].first) break;
    heap_.edit(std::exchange(place, child)) = heap_[child];
  }
  if (!heap_.empty()) heap_.edit(place) = sinking;
}

RONDEL_INLINE bool Clock::isCurrent(const Timer& timer) const {
  const Counter counter = counterOf(timer);
  if (timer.handler == 0) return endsAt(counter.storage, timer.slot, timer.time);
  return counter.table().used.has(timer.slot) && counter.table().at(timer.slot).timer == timer.time;
}

RONDEL_NOINLINE RONDEL_FLATTEN void Clock::takeDue() {
  while (!heap_.empty() && isNear(heap_[0].first)) {
    std::uint32_t count = 0;
    for (const Timer& timer : timers_[heap_[0].timers]) {
      if (!isNear(timer.time)) break;
      ++count;
      if (!isCurrent(timer)) continue;
      const Counter counter = counterOf(timer);
      if (timer.handler != 0) {
        wake(counter);
      } else {
        expired_.push_back(
            {timer.time, world_->handleAt(timer.slot), counter.storage,
             counter.storage != nullptr ? timer.slot : std::uint64_t{1} << 32U | slots_->birthOf(timer.slot)});
      }
    }
    dropTimers(count);
  }
}

RONDEL_NOINLINE void Clock::rebuild() {
  heap_.clear();
  open_.clear();
  timers_.clear();
  constexpr std::int64_t never = std::int64_t{1} << 40U;
  pushesUntilRebuild_ = never;
  lifetimes.forEach([&](std::uint32_t slot, double time) { push({time, slot}); });
  for (Storage& storage : store_->storages()) {
    storage.expiries.forEach([&](std::uint32_t slot, double time) { push(timerOf(time, {&storage, 0, slot}, false)); });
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
  std::vector<Timer> passed;
  while (!heap_.empty()) {
    // Neither a stale timer nor a local component's may cut the time, as a loaded world would not have it.
    const Timer first = timers_[heap_[0].timers].front();
    const bool isLocal = first.storage != 0 && counterOf(first).storage->type().isLocal;
    if (isCurrent(first) && (isLocal ? first.time >= end : stopsAt(first.time))) break;
    if (isCurrent(first)) passed.push_back(first);
    dropTimers(1);
  }
  for (const Timer& timer : passed) push(timer);
  return end;
}

void Clock::validate() const {
  requireInvariant(std::ranges::is_heap(heap_, std::greater{}, &Batch::first), "the queue by time is in order");
  std::set<Timer> known;
  for (const Table<Batch>* batches : {&heap_, &open_}) {
    for (const Batch& batch : *batches) {
      const std::span<const Timer> timers = timers_[batch.timers];
      requireInvariant(timers.front().time == batch.first && std::ranges::is_sorted(timers, {}, &Timer::time),
                       "a batch of timers is in order");
      known.insert(timers.begin(), timers.end());
    }
  }
  const auto require = [&](const Timer& timer) {
    const bool isInHand = world_->dispatcher->isUpdating && (isNear(timer.time) || std::isnan(timer.time));
    requireInvariant(isInHand || known.contains(timer), "all that is due later has a timer");
  };
  lifetimes.forEach([&](std::uint32_t slot, double time) {
    const SlotWord needed = aliveBit | Concern::lifetime;
    requireInvariant((world_->slotWords[slot] & needed) == needed, "each lifetime is a live entity's");
    require({time, slot});
  });
  for (Storage& storage : store_->storages()) {
    storage.expiries.forEach(
        [&](std::uint32_t slot, double time) { require(timerOf(time, {&storage, 0, slot}, false)); });
    storage.forEach([&](std::uint32_t slot) {
      forCounters(storage, slot,
                  [&](const Counter& counter) { require(timerOf(counter.table()[slot].timer, counter, true)); });
    });
  }
}

}  // namespace rondel::detail
