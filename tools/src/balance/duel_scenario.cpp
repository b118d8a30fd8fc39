#include "balance/duel_scenario.hpp"

#include <rondel/prefabs/detail/explanation.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

using List = Value::List;
using Map = Value::Map;

constexpr std::array sideNames{"first", "second"};

bool isBoth(const Beat& beat) { return beat.due[0] && beat.due[1]; }

/// Joins a run of like advances into one step.
void addAdvance(double dt, List& steps) {
  const Value* last = steps.back().find("advance");
  if (last == nullptr || *last != dt) return steps.push_back(Map{{"advance", dt}});
  const Value* times = steps.back().find("times");
  steps.back() = Map{{"advance", dt}, {"times", (times != nullptr ? times->as<int>() : 1) + 1}};
}

void addBeat(const Beat& beat, List& steps) {
  if (beat.dt) addAdvance(*beat.dt, steps);
  if (isBoth(beat)) {
    steps.emplace_back(Map{{"dispatch", bothAttack.view()}, {"to", sideNames[1]}});
  } else if (beat.due[0] || beat.due[1]) {
    const std::size_t side = beat.due[0] ? 0 : 1;
    steps.emplace_back(
        Map{{"dispatch", "attack"}, {"to", sideNames.at(side)}, {"data", Map{{"target", sideNames.at(1 - side)}}}});
  }
}

Value expectations(const Ending& ending) {
  Map expected;
  // The first one's health then takes in an attack that no step can send.
  for (std::size_t side = ending.cutShort ? 1 : 0; side < 2; ++side) {
    const Fighter& fighter = ending.fighters.at(side);
    expected.emplace_back(sideNames.at(side), !fighter.destroyed);
    if (!fighter.destroyed && (fighter.dead || fighter.health > 0))
      expected.emplace_back(formatted("{}.Life.health", sideNames.at(side)), fighter.health);
  }
  return Map{{"expect", expected}};
}

std::string verdict(const Ending& ending) {
  const bool firstDead = ending.fighters[0].dead;
  const std::string outcome =
      firstDead == ending.fighters[1].dead ? "a draw" : formatted("the {} wins", sideNames.at(firstDead ? 1 : 0));
  return ending.cutShort ? "the second is destroyed in mid-attack, and the duel counts that attack too, so " + outcome
                         : outcome;
}

}  // namespace

Value duelScenario(const DuelPlan& plan, std::uint64_t run, const Library& library, Value::List files) {
  const std::array prefabs{library.prefab(plan.units[0]), library.prefab(plan.units[1])};
  const Bout bout{&prefabs.front(), &prefabs.back(), true, seedOfRun(plan.seed, run), plan.tick};
  std::vector<Beat> beats;
  std::optional<Ending> ending;
  std::string outcome;
  try {
    ending = Ring(library, plan.maxEntities).fight(bout, &beats);
    outcome = verdict(*ending);
  } catch (const Error&) {
    outcome = "an error";
  }

  const std::string referee = refereeType()->name.str();
  List steps{
      Map{{"spawn", plan.units[0]}, {"as", sideNames[0]}},
      Map{{"spawn", plan.units[1]}, {"as", sideNames[1]}, {"with", Map{{referee, Map{{"rival", sideNames[0]}}}}}}};
  for (const Beat& beat : beats) addBeat(beat, steps);
  if (ending) steps.push_back(expectations(*ending));
  Map scenario{{"doc", formatted("Run {} of {} against {}, with --seed {}: {}.", run, plan.units[0], plan.units[1],
                                 plan.seed, outcome)},
               {"include", std::move(files)},
               {"components", Map{{referee, refereeType()->definition}}},
               {"seed", bout.seed},
               {"steps", std::move(steps)}};
  const Map& patches = settingsOf(library).patches;
  scenario.insert(scenario.begin() + 2, patches.begin(), patches.end());
  return scenario;
}

}  // namespace rondel::detail
