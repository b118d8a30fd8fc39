#include <algorithm>
#include <rondel/components.hpp>

#include "replay/player.hpp"
#include "report/sections.hpp"
#include "report/trace_data.hpp"

namespace rondel::detail {
namespace {

// What keeps the page of a very long scenario small enough to open.
constexpr std::size_t mostUnits = 24;
constexpr std::size_t mostPoints = 2000;
constexpr std::size_t mostLines = 100'000;
constexpr std::int64_t mostTracedRounds = 200'000;

/// The health and shield of the named entities, after each round of each step.
class Chart {
 public:
  void sample(const Player& player, std::int64_t moment) {
    for (auto named = player.names().begin(); named != player.names().end() && !isCut_; ++named) {
      const Handle handle = named->first;
      const Scenario::NameIndex name = named->second;
      const Entity entity = player.world().entity(handle);
      if (!entity.hasComponent<Life>() && !entity.hasComponent<Shield>()) continue;
      const auto isOwn = [&](const Unit& unit) { return unit.name == name && unit.entity == handle; };
      if (std::ranges::any_of(units_, isOwn)) continue;
      isCut_ = units_.size() == mostUnits;
      if (isCut_) break;
      units_.push_back({name, handle});
    }
    for (Unit& unit : units_) {
      const Entity entity = player.entity(unit.name);
      if (entity.handle() != unit.entity) continue;  // Its name has gone to another.
      unit.hasShield = unit.hasShield || entity.hasComponent<Shield>();
      add(unit, {moment, player.world().time(), entity.read(&Life::health), entity.read(&Shield::value)});
    }
  }

  [[nodiscard]] Value data(const Scenario& scenario) const {
    Value::List all;
    std::map<Scenario::NameIndex, int> uses;
    for (const Unit& unit : units_) {
      const int use = ++uses[unit.name];
      const std::string name = scenario.names[unit.name] + (use > 1 ? " (" + std::to_string(use) + ')' : "");
      Value::List points;
      for (const Point& point : unit.points)
        points.emplace_back(Value::List{point.moment, point.time, point.health, point.shield});
      all.emplace_back(Value::Map{{"name", name}, {"hasShield", unit.hasShield}, {"points", points}});
    }
    return all;
  }
  [[nodiscard]] bool isCut() const { return isCut_; }

 private:
  struct Point {
    std::int64_t moment = 0;
    double time = 0;
    double health = 0;
    double shield = 0;

    [[nodiscard]] bool isLevelWith(const Point& other) const {
      return health == other.health && shield == other.shield;
    }
  };
  struct Unit {
    Scenario::NameIndex name = 0;
    Handle entity{};
    std::vector<Point> points{};
    bool hasShield = false;
    /// The fewest moments between two points that are kept.
    std::int64_t stride = 1;
  };

  static void add(Unit& unit, Point point) {
    std::vector<Point>& points = unit.points;
    if (points.size() >= 2) {
      const Point& before = points[points.size() - 2];
      const bool isFlat = before.isLevelWith(points.back()) && before.isLevelWith(point);
      if (isFlat || points.back().moment - before.moment < unit.stride) points.pop_back();
    }
    points.push_back(point);
    if (points.size() <= mostPoints) return;
    for (std::size_t index = 0; index <= mostPoints / 2; ++index) points[index] = points[2 * index];
    points.resize(mostPoints / 2 + 1);
    unit.stride = std::max(unit.stride * 2, point.moment / std::ssize(points));
  }

  std::vector<Unit> units_;
  bool isCut_ = false;
};

/// The dispatches that are worth a waterfall: all that a step sends, and the hits and healing within an update.
class Hits {
 public:
  void perform(Player& player, const Scenario::Step& step, std::int64_t moment) {
    isCut_ = isCut_ || lines_ >= mostLines || moment > mostTracedRounds;
    const auto* spawn = std::get_if<Scenario::Spawn>(&step.action);
    if (isCut_ || (spawn != nullptr && spawn->count > 1)) return player.perform(step);
    TraceLog log(player.world());
    player.introduce(log);
    const auto collect = [&] {
      add(log, std::holds_alternative<Scenario::Dispatch>(step.action),
          {{"moment", moment}, {"time", player.world().time()}, {"line", step.where.line()}});
    };
    try {
      player.perform(step);
    } catch (...) {
      collect();
      throw;
    }
    collect();
  }

  [[nodiscard]] const Value::List& data() const { return hits_; }
  [[nodiscard]] bool isCut() const { return isCut_; }

 private:
  void add(const TraceLog& log, bool takesAll, const Value::Map& when) {
    const std::vector<TraceLine>& lines = log.lines();
    for (auto first = lines.begin(); first != lines.end() && !isCut_;) {
      const bool counts = takesAll || first->name == Symbol(events::damaged) || first->name == Symbol(events::healed);
      if (first->kind != TraceLine::Kind::dispatch || !counts) {
        ++first;
        continue;
      }
      const auto end =
          std::find_if(first + 1, lines.end(), [&](const TraceLine& line) { return line.depth <= first->depth; });
      isCut_ = lines_ >= mostLines;
      if (isCut_) return;
      Value::Map hit = when;
      hit.emplace_back("trace", traceData(log, {first, end}));
      hits_.emplace_back(std::move(hit));
      lines_ += static_cast<std::size_t>(end - std::exchange(first, end));
    }
  }

  Value::List hits_;
  std::size_t lines_ = 0;
  bool isCut_ = false;
};

}  // namespace

Value scenarioSection(const Scenario& scenario, const Replay& result) {
  Value::List problems;
  for (const Failure& failure : result.failures) problems.emplace_back(failure.where.str() + ": " + failure.message());
  if (result.error) problems.emplace_back(result.error->where.str() + ": " + result.error->message);

  Player player(scenario, ReplayOptions{});
  Chart chart;
  Hits hits;
  std::int64_t moment = 0;
  try {
    for (const Scenario::Step& step : scenario.steps) {
      if (std::holds_alternative<Scenario::Expect>(step.action)) continue;
      for (std::int64_t round = 0; round < Player::rounds(step); ++round) {
        hits.perform(player, step, ++moment);
        chart.sample(player, moment);
      }
    }
  } catch (const std::exception&) {
    if (!result.error) throw;
  }
  return Value::Map{{"file", scenario.file},         {"doc", scenario.doc},       {"problems", problems},
                    {"units", chart.data(scenario)}, {"unitsCut", chart.isCut()}, {"hits", hits.data()},
                    {"hitsCut", hits.isCut()}};
}

}  // namespace rondel::detail
