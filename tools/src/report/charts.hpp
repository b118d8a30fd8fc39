#pragma once

#include <deque>

#include "replay/player.hpp"
#include "report/curve.hpp"
#include "report/round.hpp"

namespace rondel::detail {

/// How a scenario's named entities change: their health and shield, the fields that it names, and their effects.
class Charts final : private Tracer {
 public:
  explicit Charts(Player& player) : player_(&player) {}
  ~Charts() override { lookWithinRounds(false); }

  /// Whether to see each change, such as each tick of a poison, or only what a round leaves. Looking needs a traced
  /// world, which is slow.
  void lookWithinRounds(bool look);
  void beginRound(const Scenario::Step& step);
  void endRound(const Round& round);

  /// The page's `Unit`s.
  [[nodiscard]] Value data(const Scenario& scenario) const;
  /// Whether there were more units, fields or effects than get a chart.
  [[nodiscard]] bool isCut() const { return isCut_; }

 private:
  struct Series {
    /// A component and its field; or just an effect's prefab, whose stacks are counted.
    Symbol name{};
    Symbol field{};
    std::optional<double> latest{};
    Curve curve{};
  };
  struct Unit {
    Scenario::NameIndex name = 0;
    Handle entity{};
    /// Health and shield come first.
    std::deque<Series> fields{};
    std::deque<Series> effects{};
    bool isDestroyed = false;
  };
  struct Change {
    Series* series = nullptr;
    std::optional<double> value{};
    /// Which of the round's `looks_` saw it.
    std::size_t look = 0;
    /// When the update that it came in began and ended, in the world's time.
    double from = 0;
    double to = 0;
  };

  void record(const TraceEntry& entry) override;
  void findUnits();
  void look();
  void lookAtEffects(Unit& unit, Entity entity);
  void note(Series& series, std::optional<double> value);

  Player* player_;
  std::deque<Unit> units_;
  bool isCut_ = false;
  /// Of the round that is running: its changes, and how many looks have found any.
  std::vector<Change> changes_;
  std::size_t looks_ = 0;
  /// Whether it is an `advance`; and when it began, and its latest update began and ended.
  bool advances_ = false;
  double began_ = 0;
  double from_ = 0;
  double to_ = 0;
};

}  // namespace rondel::detail
