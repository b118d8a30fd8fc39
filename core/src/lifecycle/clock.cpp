#include "lifecycle/clock.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/error.hpp>
#include <tuple>

#include "format.hpp"
#include "lifecycle/lifecycle.hpp"
#include "lifecycle/state.hpp"

namespace rondel::detail {
namespace {

/// Ten updates of 0.1 s fall just short of a second, and must still end a duration of one.
constexpr double tolerance = 1e-6;

}  // namespace

void Clock::update(State& state, double dt) {
  if (std::isfinite(dt) && !std::isfinite(now_ + dt))
    throw Error(formatted("cannot update by {} seconds: the time would overflow", dt));
  if (!(dt >= 0) || !std::isfinite(dt)) {
    throw Error(formatted("cannot update by {} seconds: dt must be finite and not negative", dt));
  }
  state.requireIdle("update the world");
  state.traceCall({.kind = TraceEntry::Kind::callsUpdate, .seconds = dt});
  const OwnWork work(state);
  now_ += dt;
  state.owner->broadcast(events::update, {dt});
  state.owner->worldEntity().dispatchEvent(events::update, Update{dt});
  if (earliest_ <= now_ + tolerance) expire(state);
}

void Clock::checkDuration(const Storage& storage, double seconds) {
  if (seconds >= 0 && std::isfinite(seconds)) return;
  throw Error(formatted(
      "cannot attach {} for {} seconds: a duration must be finite and not negative, or left out to make it last",
      storage.type().name.view(), seconds));
}

void Clock::setExpiry(Storage& storage, std::uint32_t slot, double expiry) {
  storage.timers.set(slot, expiry);
  storage.everTimed = hasTimers_ = true;
  earliest_ = std::min(earliest_, expiry);
}

void Clock::expire(State& state) {
  due_.clear();
  double next = std::numeric_limits<double>::infinity();
  for (Storage& storage : state.vocabulary.storages()) {
    storage.timers.forEach([&](std::uint32_t slot, double expiry) {
      if (expiry <= now_ + tolerance) {
        due_.push_back({expiry, state.handleAt(slot), &storage});
      } else {
        next = std::min(next, expiry);
      }
    });
  }
  std::ranges::sort(due_, {}, [](const Due& due) {
    return std::tuple(due.expiry, due.entity.slot, due.storage->type().name.view());
  });

  earliest_ = next;
  try {
    for (const Due& due : due_) {
      // An earlier removal's handlers may have destroyed the entity, or renewed the component.
      if (state.alive(due.entity) && due.storage->timers.expiry(due.entity.slot) == due.expiry) {
        removeComponent(state, due.entity, *due.storage, "expired");
      }
    }
  } catch (...) {
    earliest_ = now_;  // The next update removes the rest.
    throw;
  }
}

}  // namespace rondel::detail
