#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/save_file.hpp>
#include <rondel/tools/replay.hpp>
#include <set>
#include <sstream>

#include "format.hpp"
#include "replay/blame.hpp"
#include "replay/checks.hpp"
#include "replay/restore_check.hpp"
#include "text.hpp"

namespace rondel {
namespace {

using detail::checkRestore;
using detail::Finding;
using detail::Player;

/// Explaining a failure costs a look at its value after every step.
constexpr std::size_t mostExplained = 100;
/// Past this many lines, the rest of a step runs untraced.
constexpr std::size_t usualStepLines = 2000;
/// Past this many bytes for each of those lines, the rest of a `repeat` runs untraced.
constexpr std::size_t repeatBytesForLine = 500;
/// An update's trace keeps to the named entities, unless there are more than this.
constexpr std::size_t mostFocused = 32;

std::vector<std::string> keywordsOf(const Scenario& scenario) {
  std::vector<std::string> all;
  for (const EventInfo& event : scenario.library.registry().events()) all.push_back(event.keyword.str());
  for (const Scenario::Step& step : scenario.steps) {
    if (const auto* dispatch = std::get_if<Scenario::Dispatch>(&step.action)) all.push_back(dispatch->keyword.str());
  }
  return all;
}

Scenario::NameIndex placeAmong(const std::vector<std::string>& known, const std::string& word, const char* noun) {
  const auto found = std::ranges::find(known, word);
  if (found != known.end()) return static_cast<Scenario::NameIndex>(found - known.begin());
  const std::vector<std::string_view> words(known.begin(), known.end());
  throw Error(formatted("cannot narrow the trace to {}, as the scenario has no such {}{}", detail::quote(word), noun,
                        detail::spellingHint(word, words)));
}

class Run {
 public:
  Run(const Scenario& scenario, const ReplayOptions& options)
      : scenario_(&scenario), options_(options), player_(scenario, options) {
    options_.trace = detail::wantsTrace(options);
    for (const std::string& path : options.follow) {
      const std::size_t slash =
          std::ranges::count(scenario.names, path) != 0 ? path.size() : std::min(path.find('/'), path.size());
      followed_.emplace_back(placeAmong(scenario.names, path.substr(0, slash), "name"), path.substr(slash));
    }
    for (const std::string& keyword : options.only) placeAmong(keywordsOf(scenario), keyword, "keyword");
  }

  Replay toEnd(std::vector<detail::Blame>& blames) {
    result_.file = scenario_->file;
    result_.warnings.assign(scenario_->library.warnings().begin(), scenario_->library.warnings().end());
    for (std::size_t index = 0; index < scenario_->steps.size() && !result_.error;
         index = player_.after(index), ++taken_)
      take(index);
    result_.warnings.insert(result_.warnings.end(), player_.notes().begin(), player_.notes().end());

    blames = blame(*scenario_, options_, failed_);
    for (std::size_t index = 0; index < blames.size(); ++index) result_.failures[index].trace += blames[index].text;
    if (options_.checkRestore && !result_.error) result_.error = checkRestore(*scenario_, options_);
    if (!options_.save.empty() && !result_.error) saveWorld(player_.world(), options_.save, boundNames());
    result_.time = player_.world().time();
    result_.hash = player_.world().hash();
    result_.entities = player_.entities();
    if (!result_.error) takeMeasures();
    return std::move(result_);
  }

 private:
  /// A name, and the roles that lead on from it: "/weapon/gem".
  using Followed = std::pair<Scenario::NameIndex, std::string>;

  [[nodiscard]] Entity entityOf(const Followed& followed) const {
    Entity entity = player_.entity(followed.first);
    std::istringstream roles(followed.second);
    for (std::string role; std::getline(roles, role, '/');) entity = role.empty() ? entity : entity.child(role);
    return entity;
  }

  [[nodiscard]] NamedHandles boundNames() const {
    NamedHandles names;
    for (Scenario::NameIndex name = 1; name < scenario_->names.size(); ++name) {
      if (!scenario_->children.contains(name)) names[scenario_->names[name]] = player_.entity(name);
    }
    return names;
  }

  void take(std::size_t index) {
    const Scenario::Step& step = scenario_->steps[index];
    try {
      noteRepeat();
      if (const auto* expect = std::get_if<Scenario::Expect>(&step.action)) {
        for (const Scenario::Expectation& expectation : expect->expectations) {
          verified(expectation, check(player_, expectation),
                   traces() ? shown(player_, observe(player_, expectation)) : "");
        }
        return;
      }
      std::int64_t round = traces() && Player::acts(step) ? takeTraced(step) : 0;
      for (; round < Player::rounds(step); ++round) player_.perform(step);
      if (const auto* checked = std::get_if<Scenario::Check>(&step.action))
        verified(checked->expectation, check(player_, *checked), "true");
    } catch (const std::exception& error) {
      result_.error = detail::errorOfStep(error, step.where);
    }
  }

  void takeMeasures() {
    Value::Map values;
    for (const Scenario::Measure& measure : scenario_->measures) {
      try {
        values.emplace_back(measure.name, player_.measure(measure));
      } catch (const std::exception& error) {
        result_.error = detail::errorOfStep(error, measure.where);
        return;
      }
    }
    result_.measures = std::move(values);
  }

  [[nodiscard]] bool traces() const { return options_.trace && !isRepeatCut_; }

  [[nodiscard]] std::size_t stepLines() const { return options_.lines.value_or(usualStepLines); }

  void noteRepeat() {
    if (!player_.isRepeating()) {
      repeatTraceStart_ = result_.trace.size();
      isRepeatCut_ = false;
    } else if (traces() && result_.trace.size() - repeatTraceStart_ > stepLines() * repeatBytesForLine) {
      result_.trace += "... the trace of this repeat ends here: see --lines, --only and --follow\n";
      isRepeatCut_ = true;
    }
  }

  void verified(const Scenario::Expectation& expectation, std::optional<Finding> finding, std::string_view value) {
    ++result_.expectations;
    if (traces()) {
      result_.trace += finding ? formatted("FAILED: {}\n", finding->failure.message())
                               : formatted("ok: {} is {}\n", detail::plain(expectation.path), value);
    }
    if (!finding || !everFailed_.insert(&expectation).second) return;
    result_.failures.push_back(finding->failure);
    finding->taken = taken_;
    if (failed_.size() < mostExplained) failed_.push_back(*std::move(finding));
  }

  /// Returns how many rounds it took.
  std::int64_t takeTraced(const Scenario::Step& step) {
    const auto* spawn = std::get_if<Scenario::Spawn>(&step.action);
    const bool updates = std::holds_alternative<Scenario::Update>(step.action);
    const bool isNarrowed = !options_.only.empty() || !followed_.empty();
    if (spawn != nullptr && spawn->count != 1) {
      if (isNarrowed) return 0;
      result_.trace += formatted("spawned {} of {}\n", spawn->count,
                                 spawn->prefab.name().empty() ? "a kind" : detail::plain(spawn->prefab.name()));
      return 0;
    }
    TraceLog log(player_.world());
    player_.introduce(log);
    log.limit(stepLines());
    log.keepOnly({options_.only.begin(), options_.only.end()});
    // What a step is about to spawn has no handle yet, and all of that step concerns it.
    if (spawn == nullptr || std::ranges::count(followed_, spawn->as, &Followed::first) == 0) {
      for (const Followed& one : followed_) log.focus(entityOf(one));
    }
    if (options_.explain) log.explain();
    if (updates && !isNarrowed && player_.names().size() <= mostFocused) {
      for (const auto& name : player_.names()) log.focus(name.first);
    }
    std::int64_t round = 0;
    try {
      for (; round < Player::rounds(step) && !log.cut(); ++round) player_.perform(step);
    } catch (...) {
      result_.trace += log.str();
      throw;
    }
    result_.trace += log.str();
    if (log.cut())
      result_.trace += formatted("... the trace of this step ends here, at {}: see --lines, --only and --follow\n",
                                 detail::counted(stepLines(), "line"));
    if (round < Player::rounds(step))
      result_.trace += formatted("... and {} more times\n", Player::rounds(step) - round);
    if (updates && !isNarrowed && log.lines().empty())
      result_.trace += formatted("time is {}\n", detail::rounded(player_.world().time()));
    return round;
  }

  const Scenario* scenario_;
  ReplayOptions options_;
  Player player_;
  Replay result_;
  std::vector<Followed> followed_;
  std::vector<Finding> failed_;
  std::set<const Scenario::Expectation*> everFailed_;
  /// How many steps have been taken, counting each time that a `repeat` comes to one.
  std::size_t taken_ = 0;
  std::size_t repeatTraceStart_ = 0;
  bool isRepeatCut_ = false;
};

}  // namespace

Replay detail::replayAndBlame(const Scenario& scenario, const ReplayOptions& options, std::vector<Blame>& blames) {
  return Run(scenario, options).toEnd(blames);
}

Replay replay(const Scenario& scenario, const ReplayOptions& options) {
  std::vector<detail::Blame> blames;
  return replayAndBlame(scenario, options, blames);
}

Replay replay(const Registry& registry, const std::filesystem::path& file, const ReplayOptions& options) {
  return replay(loadScenario(registry, file), options);
}

}  // namespace rondel
