#include <rondel/catch2.hpp>
#include <rondel/tools.hpp>
#include <sstream>

#include "ships.hpp"

using namespace rondel;
using namespace harbour;

namespace {

struct Harbour {
  Registry all = registry();
  Library library = loadLibrary(all, {"fleet"});
  World world{all};
  Entity sloop = world.spawn(library.prefab("sloop"));
  Entity brig = world.spawn(library.prefab("brig"));
};

/// What the command line prints, if it ends with that status.
std::string printed(const std::vector<std::string>& arguments, int status = 0) {
  std::ostringstream out;
  std::ostringstream err;
  const int ended = runCli(registry(), arguments, out, err);
  INFO(err.str());
  CHECK(ended == status);
  return out.str();
}

}  // namespace

TEST_CASE("the battles replay") {
  CHECK_THAT(replay(registry(), "battles/leaks.json"), Passes());
  CHECK_THAT(replay(registry(), "battles/fire.json", {.checkRestore = true}), Passes());
}

TEST_CASE_METHOD(Harbour, "a salvo uses shot, and a listener hears the hit") {
  CHECK(library.prefabs().size() == 10);
  double heard = 0;
  const Listener lookout =
      brig.attachEvent(events::damaged, [&](Event<Damage>& hit) { heard += hit->dealt; }, {.priority = -5});
  Salvo salvo{.target = brig};
  CHECK_FALSE(sloop.dispatchEvent(fire, salvo).stopped());
  CHECK(salvo.fired);
  CHECK(heard == 8);
  CHECK(brig.removeEvent(events::damaged, lookout));
  CHECK(sloop.getComponent<Magazine>()->stock.at("round") == 1);
  CHECK(sloop.dispatchEvent(fire, {.target = brig, .shot = "grape"}).stoppedBy() == "Magazine");
}

TEST_CASE_METHOD(Harbour, "a hook runs, a duration ends, and a snapshot takes both back") {
  brig.dispatchEvent(events::damaged, {.amount = 52});
  const Snapshot wrecked = world.save();
  brig.removeComponent<Bilge>();
  brig.attachComponent(Bilge{.leaks = 1}, 2);
  CHECK(brig.read(&Life::health) == 100);
  for (int second = 0; second < 5; ++second) world.update(1);
  CHECK(brig.read(&Life::health) == 96);
  CHECK_FALSE(brig.hasComponent<Bilge>());
  world.restore(wrecked);
  CHECK(brig.read(&Life::health) == 50);
  CHECK(world.time() == 0);
}

TEST_CASE_METHOD(Harbour, "a battle goes on from a save") {
  brig.dispatchEvent("damaged", {{"amount", 12}, {"element", "hot"}});
  world.update(1);
  saveWorld(world, SCRATCH "/harbour.save.json", {{"brig", brig}});
  for (const char* file : {SCRATCH "/harbour.save.json", "ablaze.save.json"}) {
    World later(all);
    const Entity same = later.entity(loadWorld(later, file).at("brig"));
    CHECK(same.prefabName() == "brig");
    CHECK(same.read("Ablaze", "heat") == 3);
    later.update(10);
    CHECK(same.read(&Life::health) == 78);
  }
}

TEST_CASE("the balance commands know the game's components") {
  CHECK(printed({"matrix", "fleet", "--csv", "--attackers", "sloop", "--defenders", "brig,ironclad"})
            .find("sloop,brig,13,24,") != std::string::npos);
  printed({"diff", "fleet", "fleet"});
  printed({"duel", "sloop", "brig", "fleet", "--runs", "4", "--shard", "2/2", "--json", "-o", SCRATCH "/2.json"});
  printed({"merge", SCRATCH "/2.json"}, 2);
  printed({"merge", "shards/1.json", "shards/2.json", "--json", "-o", SCRATCH "/all.json"});
  CHECK(toJson(*readJson(SCRATCH "/all.json").find("wins")) == "[0, 4]");
  printed({"report", "fleet", "battles", "-o", SCRATCH "/report.html"});
}
