#pragma once

#include <optional>
#include <vector>

#include "store/slots.hpp"
#include "store/store.hpp"

namespace rondel::detail {

/// The world's time, and one queue by time of all that is due later: components whose duration ends, entities whose
/// lifetime does, and components that sleep until their next period. So an update costs by what is due.
///
/// The queue is no state. An entry only says where to look, and is passed over if it has gone stale.
class Clock {
 public:
  struct Expiry {
    double time = 0;
    Handle entity{};
    /// Null for a lifetime, here and in an `Entry`.
    Storage* storage = nullptr;
    /// Among those of the same time: durations by slot, and then lifetimes by age.
    std::uint64_t rank = 0;
  };

  Clock(const WorldView& world, const Slots& slots, Store& store) : world_(&world), slots_(&slots), store_(&store) {}

  [[nodiscard]] double now() const { return now_; }
  /// Whether any component has ever had a duration.
  [[nodiscard]] bool hasTimers() const { return hasTimers_; }

  /// Each throws `Error` unless these seconds may be used so.
  void checkUpdate(double dt) const;
  static void checkDuration(const Storage& storage, double seconds);

  void setExpiry(Storage& storage, std::uint32_t slot, double time);
  void setLifetime(std::uint32_t slot, double time);
  /// For a restore, which sets the durations afresh.
  void reset(double now);

  /// For the end of a preview, which sets afresh the durations that it has changed.
  void goBackTo(double time);

  /// Moves the time on, and wakes the components whose period has come.
  void moveTo(double time);
  /// When the next update of an `advance` ends: at the first duration or period that is due, or else at `end`. What is
  /// due already counts only if the update `mayBeEmpty`.
  double nextStop(double end, bool mayBeEmpty);
  /// Lets each component that only counts periods sleep until its next.
  void putToSleep();
  /// Calls `remove(expiry)` for each component and each entity whose time is up, the earliest first. Among equals the
  /// components come first, and then the entities by age.
  template <class Remove>
  void expire(Remove remove) {
    // If one throws, the others stay here for the next update.
    sortExpired();
    for (const Expiry& expiry : expired_) {
      if (isCurrent(expiry)) remove(expiry);
    }
    expired_.clear();
  }
  /// For when the store's types have changed.
  void learn();

  void validate() const;

  /// The world time at which each entity that has a lifetime expires. Only `setLifetime` may add to them.
  PagedArray<double> lifetimes;

 private:
  struct Entry {
    double time = 0;
    Storage* storage = nullptr;
    std::uint32_t slot = 0;
    /// Whether it wakes the component. Otherwise it ends it.
    bool wakes = false;

    bool operator<(const Entry& other) const { return time > other.time; }
  };

  void push(const Entry& entry);
  void rebuild();
  void takeDue();
  void sortExpired();
  [[nodiscard]] bool isCurrent(const Expiry& expiry) const;
  [[nodiscard]] bool isCurrent(const Entry& entry) const;
  [[nodiscard]] bool endsAt(const Storage* storage, std::uint32_t slot, double time) const;

  const WorldView* world_;
  const Slots* slots_;
  Store* store_;
  double now_ = 0;
  bool hasTimers_ = false;
  /// A heap with the earliest in front. It is made anew when it has doubled, so stale entries do not pile up.
  std::vector<Entry> queue_;
  std::size_t rebuildAt_ = 1024;
  std::vector<Expiry> expired_;
  /// The storages whose components count periods.
  std::vector<Storage*> periodic_;
};

}  // namespace rondel::detail
