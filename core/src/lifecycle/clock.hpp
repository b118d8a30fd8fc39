#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "dispatch/dispatcher.hpp"
#include "state/slab.hpp"

namespace rondel::detail {

/// When a period is over.
struct PeriodEnd {
  double time = 0;
  /// It counts as over from this time on, as ten updates of 0.1 s fall just short of a second.
  double earliest = 0;
};

/// The world's time, and one queue by time of all that is due later: durations, lifetimes and periods. So an update
/// costs by what is due.
///
/// The queue is no state. A timer only says where to look, and is passed over if it has gone stale.
class Clock {
 public:
  struct Expiry {
    double time = 0;
    Handle entity{};
    /// Null for a lifetime.
    Storage* storage = nullptr;
    /// Among those of the same time: durations by slot, and then lifetimes by age.
    std::uint64_t rank = 0;
  };
  /// One handler's periods on one entity.
  struct Counter {
    Storage* storage = nullptr;
    std::uint32_t handler = 0;
    std::uint32_t slot = 0;

    [[nodiscard]] const Every& every() const { return storage->type().handlers[handler].every; }
    [[nodiscard]] PackedTable<Period>& table() const { return *storage->periods[handler]; }
    /// Its count, with the seconds that it has now in `length`. If they have changed, it counts on from the end of the
    /// last period.
    [[nodiscard]] Period current() const {
      const Period& stored = table().at(slot);
      return every().field.empty() ? Period{stored.since, stored.done, every().seconds} : withFieldsLength(stored);
    }
    [[nodiscard]] Period withFieldsLength(const Period& stored) const;
    /// One that has no length needs its turn at once.
    [[nodiscard]] PeriodEnd end() const { return endOf(current()); }
  };

  /// Ten updates of 0.1 s fall just short of a second, and must still end a duration of one.
  static constexpr double tolerance = 1e-6;

  Clock(const WorldView& world, const Slots& slots, Store& store, TableName name)
      : lifetimes(name / 0),
        world_(&world),
        slots_(&slots),
        store_(&store),
        heap_(name / 1),
        open_(name / 2),
        timers_(name / 3) {}

  /// Inside a period or an expiry, its own time. A modifier always gets the update's end, as its result outlasts those.
  [[nodiscard]] double now() const { return world_->tracksReads ? end_ : now_; }
  /// The time up to which the world has been updated, or is being.
  [[nodiscard]] double end() const { return end_; }
  /// For a restore, and for the end of a preview.
  void reset(double now, double end) {
    now_ = now;
    end_ = end;
  }
  /// Sets `now` to a time within the running update.
  void lookBackTo(double time) { now_ = time; }

  /// Each throws `Error` unless these seconds may be used so.
  void checkUpdate(double dt) const;
  static void checkDuration(const Storage& storage, double seconds);

  void setExpiry(Storage& storage, std::uint32_t slot, double time);
  void setLifetime(std::uint32_t slot, double time) {
    lifetimes.add(slot) = time;
    push({time, slot});
  }

  /// Moves the time on, and wakes the periods that are due by then.
  void moveTo(double time);
  /// When the next update of an `advance` ends: at the first duration, period or wait that is due, or else at `end`.
  /// What is due already counts only if the update `mayBeEmpty`.
  double nextStop(double end, bool mayBeEmpty);
  /// Calls `take(expiry)` for each duration and lifetime that is up by `end`, perhaps twice, and then forgets it. The
  /// taker must end it, or `putBack` it.
  template <class Take>
  RONDEL_INLINE void takeExpired(Take take) {
    if (!heap_.empty() && isNear(heap_[0].first)) takeDue();
    if (expired_.empty()) return;
    for (const Expiry& expiry : expired_) {
      if (isCurrent(expiry)) take(expiry);
    }
    expired_.clear();
  }
  void putBack(const Expiry& expiry) { push(timerOf(expiry.time, {expiry.storage, 0, expiry.entity.slot}, false)); }
  /// False once the entity is gone, or the time has been set anew.
  [[nodiscard]] bool isCurrent(const Expiry& expiry) const {
    return world_->alive(expiry.entity) && endsAt(expiry.storage, expiry.entity.slot, expiry.time);
  }
  /// For when the store's types have changed. Periods that are new begin now.
  void learn(bool redefines);
  void trim();
  void validate() const;

  // periods.cpp

  static PeriodEnd endOf(const Period& period) {
    if (!(period.length > 0)) return {};
    const double time = period.since + (period.done + 1) * period.length;
    // The allowance must stay well below one period.
    return {time, time - std::min(tolerance, period.length * 0.001)};
  }
  /// Calls `visit(counter)` for each handler of a component that has periods.
  template <class Visit>
  static void forCounters(Storage& storage, std::uint32_t slot, Visit visit) {
    for (std::uint32_t handler = 0; handler < storage.periods.size(); ++handler) {
      if (storage.periods[handler]) visit(Counter{&storage, handler, slot});
    }
  }
  /// Gives it a count, and a timer for its next end. In an update, it is woken instead.
  void setPeriod(const Counter& counter, const Period& period);
  /// The periods that the running update has in hand. Any of them may be gone.
  [[nodiscard]] std::span<const Counter> woken() const { return woken_; }
  [[nodiscard]] const SlotSet& awake() const { return awake_; }
  /// Gives each of those its timer back.
  void putToSleep();

  /// The world time at which each entity that has a lifetime expires. Only `setLifetime` may add to them.
  SlotTable<double> lifetimes;

 private:
  struct Timer {
    double time = 0;
    std::uint32_t slot = 0;
    /// One more than the storage's number, or 0 for a lifetime; and one more than the handler's index, or 0 for a
    /// duration.
    std::uint16_t storage = 0;
    std::uint16_t handler = 0;

    friend auto operator<=>(const Timer&, const Timer&) = default;
  };
  /// Timers in the order of their times, as most are set. So the heap has a few items for each update, and not one for
  /// each timer.
  struct Batch {
    double first = 0;
    double last = 0;
    List timers{};
  };

  /// A little early, as periods are added up in another order than the updates, which rounds otherwise.
  [[nodiscard]] bool isNear(double time) const { return time * (1 - 1e-12) <= end_ + tolerance; }
  static Timer timerOf(double time, const Counter& counter, bool isPeriod) {
    return {time, counter.slot,
            static_cast<std::uint16_t>(counter.storage != nullptr ? counter.storage->number() + 1 : 0),
            static_cast<std::uint16_t>(isPeriod ? counter.handler + 1 : 0)};
  }
  [[nodiscard]] Counter counterOf(const Timer& timer) const {
    return {timer.storage != 0 ? &store_->numbered(timer.storage - 1U) : nullptr, timer.handler - 1U, timer.slot};
  }
  [[nodiscard]] bool endsAt(const Storage* storage, std::uint32_t slot, double time) const {
    if (storage != nullptr) return storage->expiry(slot) == time;
    const double* end = lifetimes.find(slot);
    return end != nullptr && *end == time;
  }
  [[nodiscard]] bool isCurrent(const Timer& timer) const;
  void push(const Timer& timer);
  void pushBatch(const Batch& batch);
  /// Drops the first timers of the heap's first batch.
  void dropTimers(std::uint32_t count);
  void closeBatches();
  void takeDue();
  void rebuild();
  void wake(const Counter& counter) {
    counter.table().edit(counter.slot).timer = NAN;
    woken_.push_back(counter);
    awake_.add(counter.slot);
  }
  void schedule(const Counter& counter);
  void pollPeriods();

  const WorldView* world_;
  const Slots* slots_;
  Store* store_;
  double now_ = 0;
  double end_ = 0;
  /// A heap with the earliest in front, and the few latest batches, which still take timers and are not in it yet.
  Table<Batch> heap_;
  Table<Batch> open_;
  Slab<Timer> timers_;
  /// The queue is made anew when it has about doubled, so stale timers do not pile up.
  std::int64_t pushesUntilRebuild_ = 1024;
  /// What has left the queue, until `takeExpired` hands it on or `putToSleep` puts it back.
  std::vector<Expiry> expired_;
  std::vector<Counter> woken_;
  SlotSet awake_;
  /// The storages whose periods are in a field, and those whose types have a `secondsToWait`.
  std::vector<Storage*> variable_;
  std::vector<const Storage*> waiting_;
};

}  // namespace rondel::detail
