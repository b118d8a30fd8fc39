// What becomes of a world when a file defines one of its components anew.

#include "support/files.hpp"

using namespace rondel;
using namespace test;

TEST_CASE("a moved priority goes with its rule in a reload, so the world can still be saved") {
  const Library before = load(R"json({"components": {"Ward": {"rules": [{"on": "damaged", "do": "stop()"}]}}})json");
  const Library after = load(R"json({"components": {"Ward": {"rules": [{"on": "healed", "do": "stop()"}]}}})json");
  World world(before.registry());
  const Entity unit = world.spawn();
  unit.attachComponent(Instance(before.registry().findComponent("Ward")));
  unit.setPriorities("Ward", {{events::damaged, 5}});
  const Snapshot earlier = world.save();
  refreshEntities(world, before, after);
  world.restore(world.image());
  CHECK(unit.priorities("Ward").empty());
  world.restore(earlier);
  CHECK(unit.priorities("Ward").empty());
}

TEST_CASE("a library that a dispatch refused does not come back to fail a later call") {
  const Library first = load(R"({"components": {"Ward": {"fields": {"n": 1}}}})");
  Registry clashing = first.registry();
  clashing.addEvent(Keyword<Healing>("odd"));
  const Library second = load(
      R"({"components": {"Ward": {"fields": {"n": 2}}}, "prefabs": {"imp": {"components": {"Ward": {}}}}})", clashing);
  World world(first.registry());
  const Entity unit = world.spawn();
  std::string error;
  unit.attachEvent(Keyword<Damage>("odd"),
                   [&](const Damage&) { error = errorOf([&] { world.spawn(second.prefab("imp")); }); });
  unit.dispatchEvent(Keyword<Damage>("odd"), {});
  expectParts(error, {"odd"});
  CHECK(world.spawn(Life{}).alive());
  CHECK(world.size() == 2);
}
