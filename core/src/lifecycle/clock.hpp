#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "store/storage.hpp"

namespace rondel::detail {

struct State;

/// The world's time, and the durations of its components.
class Clock {
 public:
  /// It may also say so when the last has gone.
  [[nodiscard]] bool hasTimers() const { return hasTimers_; }
  [[nodiscard]] double now() const { return now_; }

  /// For a restore, which sets the durations afresh.
  void reset(double now) {
    now_ = now;
    earliest_ = std::numeric_limits<double>::infinity();
  }

  /// The four steps of `World::update`.
  void update(State& state, double dt);

  /// Throws `Error` unless `seconds` may be a duration.
  static void checkDuration(const Storage& storage, double seconds);
  void setExpiry(Storage& storage, std::uint32_t slot, double expiry);

 private:
  struct Due {
    double expiry = 0;
    Handle entity{};
    Storage* storage = nullptr;
  };

  void expire(State& state);

  bool hasTimers_ = false;
  double now_ = 0;
  /// Nothing expires before this, so a world with no timed components never looks for any.
  double earliest_ = std::numeric_limits<double>::infinity();
  std::vector<Due> due_;
};

}  // namespace rondel::detail
