#pragma once

#include <rondel/core/events.hpp>
#include <vector>

#include "lifecycle/clock.hpp"
#include "lifecycle/time_queue.hpp"

namespace rondel::detail {

struct WorldData;

inline Clock::Counter counterOf(const Step& step, std::uint32_t slot) {
  Storage& storage = wholeStorage(*step.storage);
  return {&storage, static_cast<std::uint32_t>(step.handler - storage.type().handlers.data()), slot};
}

/// The periods and expiries of the running update, in the order of their times. Each runs with the clock set to its
/// own, so one long update does what many short ones would.
///
/// Periods of one instant go by entity, as `update` does, and come before the expiries of that instant. The earliest
/// may run in their place in the chain of `update`. The others are *booked*: those of one entity and instant are a
/// dispatch of their own.
class Agenda {
 public:
  /// How many periods and expiries may lead to one another in one update.
  static constexpr int mostInLine = 1'000'000;

  explicit Agenda(WorldData& world) : world_(&world) {}

  /// The clock has just moved on from `start`. Unless `runsInChains`, all periods are booked.
  void open(double start, double dt, bool runsInChains);
  /// Hands back to the clock what has not run.
  void close();

  /// Dispatches `update` on each entity that listens, but for those whose chain holds nothing but periods that must
  /// wait.
  void takeTurns();
  /// Runs the periods that come before any expiry and before the world entity's own, and then that entity's `update`.
  void takeWorldsTurn(ChainErrors& errors);
  void runTheRest(ChainErrors& errors);

  [[nodiscard]] bool runsInChains() const { return runsInChains_; }
  /// Whether this payload is that of an `update` which the agenda has dispatched.
  [[nodiscard]] bool owns(const void* payload) const { return payload == &update_; }
  /// The time before which nothing may begin any more.
  [[nodiscard]] double from() const { return from_; }
  /// Sets the clock to the end of a period, if that may run now, and returns its number in its line of causes.
  /// Otherwise it returns 0, and books the period if that ends within the update.
  int beginPeriod(const Clock::Counter& counter, PeriodEnd end, bool mayRun);
  /// Books the periods of a component anew, if a period or an expiry is running.
  void reschedule(Handle entity, Storage& storage);
  void noteNewLifetime(Handle entity);

 private:
  struct Booking {
    /// Its end in whole microseconds, so that sums which round otherwise still tie.
    double instant = 0;
    /// Above 0 if another period has made it due at this instant, when its own entity's turn was over.
    int round = 0;
    PeriodEnd end{};
    Handle entity{};
    /// How many periods and expiries of this update have led to it, with itself.
    int depth = 0;
    Clock::Counter counter{};

    [[nodiscard]] bool isOf(const Step& step) const;
    /// For a queue with the earliest in front.
    bool operator<(const Booking& other) const;
  };
  struct Expiry : Clock::Expiry {
    double instant = 0;
    int depth = 0;
    /// Whether another expiry has set it for that very moment.
    bool isFollowUp = false;

    bool operator<(const Expiry& other) const;
  };

  [[nodiscard]] double instantOf(double time) const;
  [[nodiscard]] double clockTimeOf(double time) const;
  [[nodiscard]] bool precedesExpiries(PeriodEnd end) const;
  [[nodiscard]] bool mayRunNow(PeriodEnd end) const;
  [[nodiscard]] bool isInsideTimedWork() const;
  bool bookWaiting(std::uint32_t slot);
  template <class Visit>
  void forPeriods(Handle entity, Visit visit) const;
  void takeTurn(Handle entity);
  void book(const Clock::Counter& counter, PeriodEnd end);
  void bookAll(Handle entity);
  void collectExpiries(const Expiry* cause = nullptr);
  void beginChain();
  void endChain();
  void gatherChain();
  bool takeFromChain(const Step& step);
  void runPeriods(ChainErrors& errors);
  void runExpiry(ChainErrors& errors);
  void end(const Expiry& due);

  WorldData* world_;
  const Channel* channel_ = nullptr;
  double start_ = 0;
  double dt_ = 0;
  bool runsInChains_ = false;
  std::uint64_t previews_ = 0;
  /// The booked periods that the running chain has not come to yet.
  std::vector<Booking> chain_;
  TimeQueue<Booking> periods_;
  TimeQueue<Expiry> expiries_;
  /// The storages whose handlers of `update` run in each.
  std::vector<const StorageView*> continuous_;
  /// Expiries that are left for the next update.
  std::vector<Expiry> waiting_;

  /// The payload of the running chain, and the latest instant whose periods may run in it.
  Update update_;
  double front_ = 0;
  double from_ = 0;
  /// For a chain of booked periods, their entity and their round.
  Handle running_{};
  int round_ = 0;
  /// The `depth` of what has last begun in this chain, or 0 if nothing has, and its time.
  int depth_ = 0;
  double time_ = 0;
  /// The `depth` of a period that begins in this chain.
  int nextDepth_ = 1;
  /// The entity whose lifetime is ending, until it is given a new one.
  Handle expiring_{};
};

}  // namespace rondel::detail
