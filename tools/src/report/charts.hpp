#pragma once

#include <vector>

#include "replay/player.hpp"
#include "report/curve.hpp"
#include "report/round.hpp"

namespace rondel::detail {

/// The health and shield of a scenario's named entities.
class Charts final : private Tracer {
 public:
  explicit Charts(Player& player) : player_(&player) {}
  ~Charts() override { lookWithinRounds(false); }

  /// Whether to see each change, such as each tick of a poison, or only what a round leaves. Looking needs a traced
  /// world, which is slow.
  void lookWithinRounds(bool look);
  void endRound(const Round& round);

  /// The page's `Unit`s.
  [[nodiscard]] Value data(const Scenario& scenario) const;
  /// Whether there were more units than get a chart.
  [[nodiscard]] bool isCut() const { return isCut_; }

 private:
  struct Series {
    std::optional<double> latest{};
    Curve curve{};
  };
  struct Unit {
    Scenario::NameIndex name = 0;
    Handle entity{};
    Series health{};
    Series shield{};
    bool isDestroyed = false;
  };
  struct Change {
    std::size_t unit = 0;
    Series Unit::* series = nullptr;
    std::optional<double> value{};
    /// Which of the round's `looks_` saw it.
    std::size_t look = 0;
  };

  void record(const TraceEntry& entry) override;
  void findUnits();
  void look();

  Player* player_;
  std::vector<Unit> units_;
  bool isCut_ = false;
  /// Of the round that is running: its changes, and how many looks have found any.
  std::vector<Change> changes_;
  std::size_t looks_ = 0;
};

}  // namespace rondel::detail
