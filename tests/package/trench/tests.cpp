#include <filesystem>
#include <rondel/catch2.hpp>
#include <rondel/prefabs.hpp>
#include <rondel/tools.hpp>
#include <vector>

#include "game.hpp"

using namespace rondel;
using namespace trench;

namespace {

struct Sea {
  Registry registry = gameRegistry();
  Library library = loadLibrary(registry, {"units"});
  World world{registry};

  Entity launch(const char* prefab) { return world.spawn(library.prefab(prefab)); }
};

void fire(Entity attacker, Entity target) { attacker.dispatchEvent(events::attack, {.target = target}); }

double health(Entity vessel) { return vessel.read(&Life::health); }

}  // namespace

TEST_CASE("scenarios pass, also through saves") {
  for (const char* file : {"scenarios/sonar.json", "scenarios/breach.json"}) {
    CHECK_THAT(replay(gameRegistry(), file), Passes());
    CHECK_THAT(replay(gameRegistry(), file, {.checkRestore = true}), Passes());
  }
}

TEST_CASE_METHOD(Sea, "a prefab inherits from both parents") {
  const Entity flagship = launch("flagship");
  CHECK(health(flagship) == 200);
  CHECK(flagship.read(&Attack::damage) == 30);
  CHECK(flagship.read(&Armor::reduction) == 5);
  CHECK(flagship.read("Breacher", "seconds").as<double>() == 3);
}

TEST_CASE_METHOD(Sea, "a listener hears the echoes that a JSON rule makes, until it is removed") {
  const Entity scout = launch("scout");
  const Entity freighter = launch("freighter");
  std::vector<double> echoes;
  const Listener listener =
      freighter.attachEvent(pinged, [&](Event<Ping>& ping) { echoes.push_back(ping->echo); }, {.priority = -1});

  fire(scout, freighter);
  CHECK(freighter.removeEvent(pinged, listener));
  fire(scout, freighter);
  CHECK(echoes == std::vector<double>{10});
  CHECK(health(freighter) == 100);
}

TEST_CASE_METHOD(Sea, "flooding halts repairs for its duration") {
  const Entity tender = launch("tender");
  tender.attachComponent(Flooding{.rate = 10}, 2);
  world.update(1);
  CHECK(tender.timeLeft<Flooding>() == 1.0);
  world.update(1);
  CHECK(health(tender) == 80);
  CHECK_FALSE(tender.hasComponent<Flooding>());
  world.update(1);
  CHECK(health(tender) == 82);
}

TEST_CASE_METHOD(Sea, "a snapshot raises a sunken buoy") {
  const Entity scout = launch("scout");
  const Entity buoy = launch("buoy");
  const Snapshot before = world.save();
  fire(scout, buoy);
  CHECK_FALSE(buoy.alive());
  CHECK(scout.read(&Sonar::contacts).size() == 1);

  world.restore(before);
  CHECK(health(buoy) == 10);
  CHECK(scout.read(&Sonar::contacts).empty());
}

TEST_CASE_METHOD(Sea, "a save file keeps an enum, a list of handles and a duration") {
  const Entity scout = launch("scout");
  const Entity tender = launch("tender");
  fire(scout, tender);
  fire(launch("hunter"), tender);
  world.update(1);
  const auto file = std::filesystem::path(OUTPUT_DIR) / "patrol.save.json";
  saveWorld(world, file, {{"scout", scout}, {"tender", tender}});

  World loaded(registry);
  const NamedHandles names = loadWorld(loaded, file);
  CHECK(compareWorlds(world, loaded).empty());
  const Entity loadedScout = loaded.entity(names.at("scout"));
  const Entity loadedTender = loaded.entity(names.at("tender"));
  CHECK(loadedScout.read(&Sonar::mode) == Sonar::Mode::active);
  CHECK(loadedScout.read(&Sonar::contacts) == std::vector<Handle>{loadedTender});
  CHECK(loadedTender.timeLeft<Flooding>() == 2.0);
  loaded.update(2);
  CHECK(health(loadedTender) == 33);
  CHECK_FALSE(loadedTender.hasComponent<StopRegeneration>());
}
