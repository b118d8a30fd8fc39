#include "balance/duel_scenario.hpp"

#include "format.hpp"

namespace rondel::detail {
namespace {

using List = Value::List;
using Map = Value::Map;

constexpr std::array names{"first", "second"};

/// The ring's Referee and Cue, as rules.
Value referee() {
  const Map entity{{"type", "entity"}};
  const Map sendFirst{{"if", "waiting"},
                      {"do", List{"waiting = false", "dispatch(first, 'attack', {target: second})"}}};
  const List both{"waiting = true", "dispatch(second, 'attack', {target: first})", sendFirst};
  const Map cue{
      {"on", "attack"},
      {"priority", 1},
      {"if", "world.DuelReferee.waiting"},
      {"do", List{"world.DuelReferee.waiting = false", "dispatch(world.DuelReferee.first, 'attack', {target: self})"}}};
  return Map{{"DuelReferee", Map{{"doc", "With DuelCue, has both attack at one instant, so that both attacks land."},
                                 {"fields", Map{{"first", entity}, {"second", entity}, {"waiting", false}}},
                                 {"rules", List{Map{{"on", "bothAttack"}, {"do", both}}}}}},
             {"DuelCue", Map{{"rules", List{cue}}}}};
}

bool isBoth(const Beat& beat) { return beat.due[0] && beat.due[1]; }

void addBeat(const Beat& beat, List& steps) {
  if (beat.dt) steps.emplace_back(Map{{"update", *beat.dt}});
  if (isBoth(beat)) {
    steps.emplace_back(Map{{"dispatch", "bothAttack"}, {"to", "world"}});
  } else if (beat.due[0] || beat.due[1]) {
    const std::size_t side = beat.due[0] ? 0 : 1;
    steps.emplace_back(
        Map{{"dispatch", "attack"}, {"to", names.at(side)}, {"data", Map{{"target", names.at(1 - side)}}}});
  }
}

Value expectations(const Ending& ending) {
  Map expected;
  // The first one's health then takes in an attack that no step can send.
  for (std::size_t side = ending.cutShort ? 1 : 0; side < 2; ++side) {
    const Fighter& fighter = ending.fighters.at(side);
    expected.emplace_back(names.at(side), !fighter.destroyed);
    if (!fighter.destroyed && (fighter.dead || fighter.health > 0))
      expected.emplace_back(formatted("{}.Life.health", names.at(side)), fighter.health);
  }
  return Map{{"expect", expected}};
}

std::string verdict(const Ending& ending) {
  const bool firstDead = ending.fighters[0].dead;
  const std::string outcome =
      firstDead == ending.fighters[1].dead ? "a draw" : formatted("the {} wins", names.at(firstDead ? 1 : 0));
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
    ending = Ring(library.registry()).fight(bout, &beats);
    outcome = verdict(*ending);
  } catch (const Error&) {
    outcome = "an error";
  }

  List steps{Map{{"spawn", plan.units[0]}, {"as", names[0]}}, Map{{"spawn", plan.units[1]}, {"as", names[1]}},
             Map{{"attach", "DuelReferee"}, {"to", "world"}, {"with", Map{{"first", names[0]}, {"second", names[1]}}}},
             Map{{"attach", "DuelCue"}, {"to", names[1]}}};
  for (const Beat& beat : beats) addBeat(beat, steps);
  if (ending) steps.push_back(expectations(*ending));
  return Map{{"doc", formatted("Run {} of {} against {}, with --seed {}: {}.", run, plan.units[0], plan.units[1],
                               plan.seed, outcome)},
             {"include", std::move(files)},
             {"components", referee()},
             {"seed", bout.seed},
             {"steps", std::move(steps)}};
}

}  // namespace rondel::detail
