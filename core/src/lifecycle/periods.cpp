// Counts and runs the periods of `Spec::every`, and of the rules that have "every".

#include <algorithm>
#include <cmath>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {

Period Clock::Counter::withFieldsLength(const Period& stored) const {
  const Field& field = storage->type().fields[every().fieldIndex];
  const double length = numberAt(*field.type, storage->address(slot) + field.offset);
  return length == stored.length ? stored : Period{stored.since + stored.done * stored.length, 0, length};
}

RONDEL_NOINLINE void Clock::setPeriod(const Counter& counter, const Period& period) {
  const bool isAwake = std::isnan(counter.table()[counter.slot].timer);
  counter.table().add(counter.slot) = {period.since, period.done, period.length, isAwake ? NAN : 0};
  if (isAwake) return;
  if (world_->dispatcher->isUpdating) return wake(counter);
  schedule(counter);
}

void Clock::schedule(const Counter& counter) {
  const double time = counter.end().time;
  push(timerOf(counter.table().edit(counter.slot).timer = std::isnan(time) ? HUGE_VAL : time, counter, true));
}

RONDEL_FLATTEN void Clock::putToSleep() {
  for (const Counter& counter : woken_) {
    awake_.remove(counter.slot);
    if (std::isnan(counter.table()[counter.slot].timer)) schedule(counter);
  }
  woken_.clear();
  for (const Expiry& expiry : expired_) putBack(expiry);
  expired_.clear();
  if (pushesUntilRebuild_ < 0 && world_->previews == 0) rebuild();
}

/// Finds the periods that have been changed through a pointer.
void Clock::pollPeriods() {
  for (Storage* storage : variable_) {
    for (std::uint32_t page = 0; page < storage->pages.size(); ++page) {
      forSlots(page, storage->present(page) & storage->mayBeHeld(page), [&](std::uint32_t slot) {
        forCounters(*storage, slot, [&](const Counter& counter) {
          if (counter.end().time != counter.table()[slot].timer) schedule(counter);
        });
      });
    }
  }
}

RONDEL_NOINLINE void startPeriods(WorldData& world, std::uint32_t slot, Storage& storage) {
  Clock::forCounters(storage, slot,
                     [&](const Clock::Counter& counter) { world.clock.setPeriod(counter, {world.clock.now()}); });
  world.agenda.reschedule(world.handleAt(slot), storage);
}

void notePeriodChange(WorldView& view, std::uint32_t slot, const StorageView& storage) {
  WorldData& world = dataOf(view);
  // The change must show at the next turn even if the field has its old value again by then.
  Clock::forCounters(wholeStorage(storage), slot, [&](const Clock::Counter& counter) {
    const Period period = counter.current();
    const Period stored = counter.table().at(slot);
    if (!counter.every().field.empty())
      world.clock.setPeriod(counter, period.length != stored.length ? Period{period.since} : stored);
  });
  world.agenda.reschedule(world.handleAt(slot), wholeStorage(storage));
  world.disturb();
}

/// An update lets it run at most one period, and gives it another turn for each later one, so that the periods and
/// expiries of all entities come in the order of their times. If the game dispatches `update` by hand, all that is due
/// runs.
RONDEL_FLATTEN void runPeriods(void* component, void* payload, Frame& frame) {
  WorldData& world = dataOf(*frame.world);
  const Step& step = *frame.step;
  const Handle self = frame.subject;
  const Clock::Counter counter = counterOf(step, self.slot);
  const Every& every = step.handler->every;
  const bool isUpdates = world.agenda.owns(payload);
  const double time = world.clock.now();
  const double from = isUpdates ? world.agenda.from() : time;
  FirstException exception;
  for (int count = 0; world.alive(self) && step.storage->has(self.slot);) {
    Period period = counter.current();
    if (!(period.length > 0)) {
      exception.attempt(
          [&] { every.fail(frame, formatted(R"("every" must be above zero, and its field is {})", period.length)); });
      break;
    }
    // A period that has been cut to less than it has lasted ends once, and not once for each time that it now fits.
    if (!every.field.empty() && period.length != counter.table()[self.slot].length) {
      if (Clock::endOf(period).time < from - Clock::tolerance) period.since = from - period.length;
      world.clock.setPeriod(counter, period);
    }
    const PeriodEnd end = Clock::endOf(period);
    if (isUpdates) count = world.agenda.beginPeriod(counter, end, count == 0);
    if (isUpdates ? count == 0 : exception.happened() || !(end.earliest <= time)) break;
    if ((isUpdates ? count : ++count) > Agenda::mostInLine) {
      exception.attempt([&] {
        every.fail(frame, formatted(R"("every" is due more than {} times in one update)", Agenda::mostInLine));
      });
      break;
    }
    ++counter.table().edit(self.slot).done;
    if (!isUpdates) world.clock.setPeriod(counter, Period(counter.table()[self.slot]));
    // An error costs only its own period, as the next is booked all the same.
    exception.attempt([&] { every.tick(component, payload, frame); });
  }
  world.clock.lookBackTo(time);
  exception.rethrow();
}

}  // namespace rondel::detail
