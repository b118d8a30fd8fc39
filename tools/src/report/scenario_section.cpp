#include <algorithm>
#include <rondel/core/detail/first_exception.hpp>

#include "report/charts.hpp"
#include "report/event_tree.hpp"
#include "report/sections.hpp"
#include "trace/gatherer.hpp"

namespace rondel::detail {
namespace {

// What keeps the page of a very long scenario small enough to open. The moments behind its failures are there anyway.
constexpr std::size_t mostRows = 750'000;
constexpr std::size_t mostRowsWithWorking = 200'000;
constexpr std::int64_t mostTracedRounds = 200'000;
constexpr std::size_t mostLinesOfLateRound = 20'000;

/// Plays a scenario, and gathers what the page shows of it.
class Playback {
 public:
  Playback(const Scenario& scenario, const ReplayOptions& options, std::span<const Blame> blames)
      : player_(scenario, options), charts_(player_), blames_(blames), places_(blames.size()) {}

  void play() {
    const std::vector<Scenario::Step>& steps = player_.scenario().steps;
    for (std::size_t index = 0, taken = 0; index < steps.size(); index = player_.after(index), ++taken) {
      for (std::size_t one = 0; one < blames_.size(); ++one) {
        if (blames_[one].taken == taken) places_[one].found = round_;
      }
      if (!Player::acts(steps[index])) player_.perform(steps[index]);
      for (std::int64_t round = 0; Player::acts(steps[index]) && round < Player::rounds(steps[index]); ++round)
        playRound(steps[index], {taken, round, index});
    }
  }

  [[nodiscard]] Value data(const Replay& result) const {
    return Value::Map{{"file", player_.scenario().file},
                      {"doc", player_.scenario().doc},
                      {"problems", problems(result)},
                      {"problemsLeftOut", result.failures.size() - blames_.size()},
                      {"last", round_.data()},
                      {"jumps", jumps_},
                      {"units", charts_.data(tree_)},
                      {"unitsCut", charts_.isCut()},
                      {"fight", tree_.data()},
                      {"occasions", occasions_},
                      {"fightCut", isCut_}};
  }

 private:
  /// Where a failure showed, and the row that is behind it.
  struct Place {
    Round found{};
    Value row{};
  };

  void playRound(const Scenario::Step& step, Moment moment) {
    const double began = player_.world().time();
    round_ = round_.next(step);
    isCut_ = isCut_ || tree_.weight() >= mostRows || round_.number > mostTracedRounds;
    const auto* spawn = std::get_if<Scenario::Spawn>(&step.action);
    const bool isBlamed = std::ranges::count(blames_, moment, &Blame::moment) != 0;
    std::optional<TraceLog> log;
    if (isBlamed || (!isCut_ && (spawn == nullptr || spawn->count <= 1))) {
      player_.introduce(log.emplace(player_.world()));
      log->limit(isCut_ ? mostLinesOfLateRound : mostRows - tree_.weight());
      if (isBlamed || tree_.rows() < mostRowsWithWorking) log->explain();
    }
    charts_.beginRound(step, log ? &gathererOf(*log) : nullptr);
    FirstException exception;
    exception.attempt([&] { player_.perform(step); });
    if (log) keep(*log, step, moment);
    charts_.endRound(round_);
    exception.rethrow();
    const bool restores = std::holds_alternative<Scenario::Restore>(step.action);
    if (restores || std::holds_alternative<Scenario::Load>(step.action)) {
      jumps_.emplace_back(Value::Map{{"action", restores ? "restore" : "load"},
                                     {"round", round_.data()},
                                     {"from", began},
                                     {"to", player_.world().time()},
                                     {"line", step.where.line()}});
    }
  }

  void keep(const TraceLog& log, const Scenario::Step& step, Moment moment) {
    isCut_ = isCut_ || log.cut();
    const std::vector<std::size_t> rows = tree_.add(log, player_.world().registry());
    if (rows.empty()) return;
    occasions_.emplace_back(Value::List{rows.front(), step.where.line(), round_.number, round_.played, round_.dt});
    const auto threw = std::ranges::find(log.lines().rbegin(), log.lines().rend(), "threw", &TraceLine::text);
    if (threw != log.lines().rend()) threw_ = rows[static_cast<std::size_t>(log.lines().rend() - threw - 1)];
    for (std::size_t one = 0; one < blames_.size(); ++one) {
      const std::optional<Cause> cause =
          blames_[one].moment == moment ? blames_[one].causeIn(log.lines()) : std::nullopt;
      if (cause) places_[one].row = rows[cause->line];
    }
  }

  [[nodiscard]] Value::List problems(const Replay& result) const {
    Value::List all;
    for (const Place& place : places_) {
      const Failure& failure = result.failures[all.size()];
      all.emplace_back(Value::Map{{"message", failure.where.str() + ": " + failure.message()},
                                  {"explanation", failure.where.excerpt() + failure.trace},
                                  {"found", place.found.data()},
                                  {"row", place.row}});
    }
    if (const std::optional<Diagnostic>& error = result.error) {
      all.emplace_back(Value::Map{{"message", error->where.str() + ": " + error->message},
                                  {"explanation", error->where.excerpt()},
                                  {"found", round_.data()},
                                  {"row", threw_}});
    }
    return all;
  }

  Player player_;
  Charts charts_;
  EventTree tree_;
  std::span<const Blame> blames_;
  std::vector<Place> places_;
  Round round_;
  Value::List occasions_;
  Value::List jumps_;
  Value threw_;
  bool isCut_ = false;
};

}  // namespace

Value scenarioSection(const Scenario& scenario, const ReplayOptions& options, const Replay& result,
                      std::span<const Blame> blames) {
  Playback playback(scenario, options, blames);
  try {
    playback.play();
  } catch (const std::exception&) {
    if (!result.error) throw;
  }
  return playback.data(result);
}

Value scenarioSection(const std::string& file, const LoadError& error) {
  const Value::Map problem{
      {"message", "It cannot be loaded."}, {"explanation", error.what()}, {"found", Round{}.data()}, {"row", Value()}};
  return Value::Map{{"file", file},
                    {"problems", Value::List{problem}},
                    {"last", Round{}.data()},
                    {"jumps", Value::List()},
                    {"units", Value::List()},
                    {"fight", EventTree().data()},
                    {"occasions", Value::List()}};
}

}  // namespace rondel::detail
