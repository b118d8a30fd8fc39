#include "long_games.hpp"

#include <fmt/core.h>

#include <rondel/prefabs.hpp>

#include "with_file.hpp"

namespace bench {
namespace {

using namespace rondel;

/// With the prefabs unit1000, unit1001 and so on.
Library version(int number, int prefabs) {
  std::string text;
  for (int index = 0; index < prefabs; ++index) {
    text += fmt::format(
        R"({}"unit{}": {{"components": {{"Life": {{"max": {}}}, "HealthRegeneration": {{}}, "Poison": {{}}}}}})",
        index == 0 ? "" : ",", 1000 + index, 1000 + number + index);
  }
  const TemporaryFile file(fmt::format(R"({{
    "components": {{"Poison": {{"fields": {{"ticks": 0}}, "rules": [{{"on": "update", "do": "ticks += {}"}}]}}}},
    "prefabs": {{{}}}
  }})",
                                       1000 + number, text));
  Registry registry = standardRegistry();
  return loadLibrary(registry, {file.file});
}

}  // namespace

ChangingBuffs::ChangingBuffs(int earlierRuns) : Army(buffedArmy) {
  for (const BuffChange& change : changes.first) apply(world.entity(units[change.entity]), change);
  for (int done = 0; done < earlierRuns; ++done) ChangingBuffs::run();
}

void ChangingBuffs::run() {
  for (const BuffChange& change : changes.round) apply(world.entity(units[change.entity]), change);
}

Veterans::Veterans(Past past, int count) {
  Library library = version(0, past == Past::waves ? 1000 : 1);
  for (int number = 0; number < count; ++number) {
    if (past == Past::reloads && number > 0) {
      const Library next = version(number, 1);
      refreshEntities(world, std::exchange(library, next), next);
    } else {
      for (const Entity unit : world.entities()) unit.destroy();
      const Prefab prefab = library.prefab(fmt::format("unit{}", 1000 + number));
      for (int made = 0; made < 1000; ++made) world.spawn(prefab);
    }
    world.update(dt);
  }
}

}  // namespace bench
