#include <rondel/catch2.hpp>
#include <rondel/tools.hpp>

#include "game.hpp"

using namespace rondel;

TEST_CASE("rage feeds the next attack") { CHECK_THAT(replay(gameRegistry(), "rage.json"), Passes()); }

TEST_CASE("rage survives a save") { CHECK_THAT(replay(gameRegistry(), "rage.json", {.checkRestore = true}), Passes()); }

TEST_CASE("a hit, from C++") {
  Registry registry = gameRegistry();
  const Library library = loadLibrary(registry, {"units.json"});
  World world(registry);
  const Entity knight = world.spawn(library.prefab("knight"), Rage{.gain = 2});
  const Entity orc = world.spawn(library.prefab("orc"));

  Damage hit{.amount = 50, .source = orc};
  knight.dispatchEvent(events::damaged, hit);
  CHECK(hit.dealt == 30);
  CHECK(knight.getComponent<Rage>()->stored == 2);
}

TEST_CASE("mana burn holds back regeneration while it lasts") {
  World world(gameRegistry());
  const Entity mage = world.spawn(Mana{.value = 0}, ManaRegeneration{.rate = 10});
  mage.attachComponent(ManaBurn{}, 2);
  for (int second = 0; second < 5; ++second) world.update(1);
  CHECK(mage.read(&Mana::value) == 30);

  world.each<Mana>(without<ManaBurn>, [](Mana& mana) { mana.value = mana.max; });
  CHECK(mage.read(&Mana::value) == 100);
}

TEST_CASE("looking ahead, and recording") {
  World world(gameRegistry());
  const Entity hero = world.spawn(Life{});

  const Snapshot before = world.save();
  hero.dispatchEvent(events::damaged, {.amount = 99});
  world.restore(before);
  CHECK(hero.read(&Life::health) == 100);

  Recorder recorder(world);
  hero.dispatchEvent(events::damaged, {.amount = 30});
  const Scenario fight = parseScenario(gameRegistry(), recorder.str(), "fight.json");
  CHECK(replay(fight).hash == world.hash());
}
