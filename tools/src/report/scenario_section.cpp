#include <algorithm>
#include <rondel/components/events.hpp>

#include "replay/player.hpp"
#include "report/charts.hpp"
#include "report/problems.hpp"
#include "report/sections.hpp"
#include "report/waterfall_log.hpp"

namespace rondel::detail {
namespace {

// What keeps the page of a very long scenario small enough to open.
constexpr std::size_t mostLines = 100'000;
constexpr std::int64_t mostTracedRounds = 200'000;

/// The dispatches that are worth a waterfall: all that a step sends, and the attacks, hits, healing and deaths within
/// any other step.
class Hits {
 public:
  [[nodiscard]] bool traces(const Scenario::Step& step, const Round& round) {
    isCut_ = isCut_ || lines_ >= mostLines || round.number > mostTracedRounds;
    const auto* spawn = std::get_if<Scenario::Spawn>(&step.action);
    return !isCut_ && (spawn == nullptr || spawn->count <= 1);
  }

  void performTraced(Player& player, const Scenario::Step& step, const Round& round) {
    WaterfallLog log(player.world());
    player.introduce(log.log());
    log.log().limit(mostLines - lines_);
    if (!std::holds_alternative<Scenario::Dispatch>(step.action))
      log.log().keepOnly({events::attack, events::damaged, events::died, events::heal, events::healed});
    const double began = player.world().time();
    const auto collect = [&] {
      if (log.lines().empty()) return;
      add(log, {{"round", round.data()}, {"from", began}, {"to", player.world().time()}, {"line", step.where.line()}});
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
  void add(WaterfallLog& log, const Value::Map& when) {
    const std::vector<TraceLine>& lines = log.lines();
    isCut_ = log.log().cut();
    for (std::size_t first = 0; first < lines.size();) {
      if (lines[first].kind != TraceLine::Kind::dispatch) {
        ++first;
        continue;
      }
      std::size_t end = first + 1;
      while (end < lines.size() && lines[end].depth > lines[first].depth) ++end;
      if (isCut_ && end == lines.size()) return;  // Its figures are incomplete.
      Value::Map hit = when;
      hit.emplace_back("trace", log.data(first, end));
      hits_.emplace_back(std::move(hit));
      lines_ += end - std::exchange(first, end);
    }
  }

  Value::List hits_;
  std::size_t lines_ = 0;
  bool isCut_ = false;
};

/// Plays a scenario, and gathers what the page shows of it.
class Playback {
 public:
  Playback(const Scenario& scenario, const ReplayOptions& options, const Replay& result)
      : scenario_(&scenario), player_(scenario, options), charts_(player_), problems_(player_, scenario, result) {}

  void play() {
    for (std::size_t index = 0; index < scenario_->steps.size(); index = player_.after(index)) {
      const Scenario::Step& step = scenario_->steps[index];
      if (Player::acts(step)) {
        for (std::int64_t round = 0; round < Player::rounds(step); ++round) playRound(step);
      } else {
        player_.perform(step);
        problems_.passBy(step);
      }
    }
  }

  void playRound(const Scenario::Step& step) {
    const double began = player_.world().time();
    round_ = round_.next(step);
    const bool isTraced = hits_.traces(step, round_);
    charts_.lookWithinRounds(isTraced);
    charts_.beginRound(step);
    try {
      isTraced ? hits_.performTraced(player_, step, round_) : player_.perform(step);
    } catch (...) {
      charts_.endRound(round_);
      throw;
    }
    charts_.endRound(round_);
    problems_.endRound(step, round_);
    const bool restores = std::holds_alternative<Scenario::Restore>(step.action);
    if (restores || std::holds_alternative<Scenario::Load>(step.action)) {
      jumps_.emplace_back(Value::Map{{"action", restores ? "restore" : "load"},
                                     {"round", round_.data()},
                                     {"from", began},
                                     {"to", player_.world().time()},
                                     {"line", step.where.line()}});
    }
  }

  [[nodiscard]] Value data() const {
    return Value::Map{{"file", scenario_->file},
                      {"doc", scenario_->doc},
                      {"problems", problems_.data(round_)},
                      {"problemsLeftOut", problems_.leftOut()},
                      {"last", round_.data()},
                      {"time", player_.world().time()},
                      {"jumps", jumps_},
                      {"units", charts_.data(*scenario_)},
                      {"unitsCut", charts_.isCut()},
                      {"hits", hits_.data()},
                      {"hitsCut", hits_.isCut()}};
  }

 private:
  const Scenario* scenario_;
  Player player_;
  Charts charts_;
  Problems problems_;
  Hits hits_;
  Round round_;
  Value::List jumps_;
};

}  // namespace

Value scenarioSection(const Scenario& scenario, const ReplayOptions& options, const Replay& result) {
  Playback playback(scenario, options, result);
  try {
    playback.play();
  } catch (const std::exception&) {
    if (!result.error) throw;
  }
  return playback.data();
}

}  // namespace rondel::detail
