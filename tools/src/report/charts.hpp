#pragma once

#include <deque>

#include "replay/player.hpp"
#include "report/curve.hpp"
#include "report/event_tree.hpp"
#include "report/round.hpp"

namespace rondel::detail {

/// How a scenario's named entities change: their health and shield, the fields that it names, and their effects.
class Charts {
 public:
  explicit Charts(Player& player) : player_(&player) {}

  /// With the round's record, it sees each change, such as each tick of a poison. Without, only what the round leaves.
  void beginRound(const Scenario::Step& step, TraceGatherer* record);
  void endRound(const Round& round);

  /// The page's `Unit`s.
  [[nodiscard]] Value data(const EventTree& tree) const;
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
    /// The world's, and the seconds of the pass that it came in, if any.
    double time = 0;
    double pass = 0;
  };

  void findUnits();
  /// At one unit and its effects, or at all for a null handle.
  void look(Handle changed);
  void lookAtEffects(Unit& unit, Entity entity);
  void note(Series& series, std::optional<double> value);

  Player* player_;
  std::deque<Unit> units_;
  bool isCut_ = false;
  /// Of the round that is running: its changes, and how many looks have found any.
  std::vector<Change> changes_;
  std::size_t looks_ = 0;
  /// Whether it is an `advance`, and when it began.
  bool advances_ = false;
  double began_ = 0;
  double pass_ = 0;
};

}  // namespace rondel::detail
