#pragma once

#include <functional>

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// What a restore to another time does to their durations and periods. A rollback will soon be at the same time again.
enum class LocalTimers : std::uint8_t { keepTimeLeft, keepEnds };

/// Carries a world's local components across a restore. They stay in their storages, but what the tables say of them is
/// overwritten.
class LocalComponents {
 public:
  /// Removes them from each entity but those that `stays(slot)`, and notes the rest. It needs a `DeferScope`.
  LocalComponents(WorldData& world, const std::function<bool(std::uint32_t)>& stays);

  /// Whether the snapshot's handler bits and subscribers may be wrong about them.
  [[nodiscard]] bool haveHandlers() const { return haveHandlers_; }
  /// For when the tables have been restored.
  void putBack(LocalTimers timers) const;

 private:
  struct Kept {
    Storage* storage = nullptr;
    std::vector<Mask> hooked{};
    std::vector<std::pair<std::uint32_t, double>> expiries{};
    std::vector<std::pair<Clock::Counter, Period>> periods{};
    std::vector<std::pair<std::uint32_t, std::vector<Priority>>> priorities{};
  };

  void note(Kept& kept) const;
  void forgetSnapshots(Storage& storage) const;

  WorldData* world_;
  double time_ = world_->clock.now();
  std::vector<Kept> kept_;
  bool haveHandlers_ = false;
};

}  // namespace rondel::detail
