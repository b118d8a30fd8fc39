#include <rondel/effects.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

struct LiveGame {
  static void saveKnight(const std::string& components) {
    write("units/knight.json", R"({"prefabs": {"knight": {"components": {)" + components + "}}}}");
  }

  Library loadUnits() {
    watch.clear();
    return loadLibrary(registry, {"units"}, {.watch = &watch});
  }
  Library start() {
    saveKnight(
        R"("Life": {"max": 100}, "Armor": {"reduction": 5}, "SpikedArmor": {}, "Resistance": {"factors": {"ice": 0.5}})");
    return loadUnits();
  }

  Folder folder;
  Registry registry = standardRegistry();
  FileWatch watch;
  Library library = start();
  World world{registry};
  Entity well = world.spawn(library.prefab("knight"));
  Entity wounded = world.spawn(library.prefab("knight"), Life{.max = 100, .health = 70});
};

}  // namespace

TEST_CASE_METHOD(LiveGame, "reload: new spawns use the new library, and live entities change only on request") {
  saveKnight(R"("Life": {"max": 200})");
  const Library next = loadUnits();
  CHECK(world.spawn(next.prefab("knight")).read(&Life::max) == 200);
  CHECK(world.spawn(library.prefab("knight")).read(&Life::max) == 100);
  CHECK(world.spawn(world.prefab("knight")).read(&Life::max) == 200);
  CHECK(well.read(&Life::max) == 100);
}

TEST_CASE_METHOD(LiveGame,
                 "reload: entities take what changed, gain and lose components, and keep their running state") {
  wounded.attachComponent(Vulnerable{}, 3);
  wounded.write("Resistance", "factors", Value::Map{{"acid", 3}, {"ice", 0.5}});
  const Entity stranger = world.spawn(Life{});
  saveKnight(
      R"("Life": {"max": 150}, "Armor": {"reduction": 9, "$priority": {"damaged": 250}}, "Shield": {}, "Resistance": {"factors": {"ice": 0}})");
  CHECK(refreshEntities(world, library, loadUnits()) == 2);

  CHECK(well.read(&Life::health) == 150);
  CHECK(wounded.read(&Life::max) == 150);
  CHECK(wounded.read(&Life::health) == 70);
  CHECK(wounded.read(&Armor::reduction) == 9);
  CHECK(wounded.read("Resistance", "factors") == Value::Map{{"acid", 3}, {"ice", 0}});
  CHECK(wounded.timeLeft<Vulnerable>() == 3);
  CHECK(chainOf(well, events::damaged) == Strings{"Resistance", "Armor", "Shield", "Life"});
  CHECK(stranger.read(&Life::max) == 100);
}

TEST_CASE_METHOD(LiveGame, "reload: a wounded knight stays within his new max") {
  saveKnight(R"("Life": {"max": 50})");
  refreshEntities(world, library, loadUnits());
  CHECK(wounded.read(&Life::health) == 50);
}

TEST_CASE_METHOD(LiveGame,
                 "reload: a broken or half-written file leaves the world and the old library untouched, and says why") {
  const std::uint64_t before = world.hash();
  const std::string whole = read("units/knight.json");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    write("units/knight.json", whole.substr(0, size));
    expectParts(errorOf<LoadError>([&] { loadUnits(); }), {"knight.json:1:", size == 0 ? "empty" : "cut off"});
  }
  CHECK(world.hash() == before);
  CHECK(library.prefab("knight").getComponent<Life>()->max == 100);
  CHECK(registry.findPrefab("knight"));
}

TEST_CASE_METHOD(LiveGame, "a watch sees files saved, added and deleted, also after a failed load") {
  write("units/notes.txt", "");
  CHECK_FALSE(watch.changed());
  write("units/more/orc.json", R"({"include": "../../base.json"})");
  CHECK(watch.changed());
  CHECK_THROWS_AS(loadUnits(), LoadError);
  CHECK_FALSE(watch.changed());
  write("base.json", "{}");
  CHECK(watch.changed());
  loadUnits();
  saveKnight("");
  CHECK(watch.changed());
  loadUnits();
  std::filesystem::remove("units/knight.json");
  CHECK(watch.changed());
}

TEST_CASE_METHOD(LiveGame, "reload: entities follow it however they came to be older than the last library") {
  const auto reloadWith = [&](const std::string& components) {
    saveKnight(components);
    const Library next = loadUnits();
    refreshEntities(world, std::exchange(library, next), next);
  };
  SECTION("a snapshot from before a reload") {
    const Snapshot snapshot = world.save();
    reloadWith(R"("Life": {"max": 150})");
    world.restore(snapshot);
    CHECK(well.read(&Life::max) == 100);
  }
  SECTION("the same, where the reload has changed the types") {
    const Snapshot snapshot = world.save();
    write("units/more.json", R"({"stats": {"Life.max": {"carry": "clamp"}}})");
    reloadWith(R"("Life": {"max": 150})");
    world.restore(snapshot);
  }
  SECTION("a prefab that was missing for one reload") {
    write("units/knight.json", "{}");
    const Library next = loadUnits();
    refreshEntities(world, std::exchange(library, next), next);
  }
  SECTION("a reload that only new spawns were given") {
    saveKnight(R"("Life": {"max": 150})");
    library = loadUnits();
    world.spawn(library.prefab("knight"));
  }
  SECTION("the same, where the first spawn is in a preview") {
    saveKnight(R"("Life": {"max": 150})");
    library = loadUnits();
    world.preview([&] { world.spawn(library.prefab("knight")); });
  }
  SECTION("a spawn from the old library, after the new") {
    saveKnight(R"("Life": {"max": 150})");
    world.adopt(loadUnits().registry());
    well = world.spawn(library.prefab("knight"));
  }
  SECTION("a reload that was undone") {
    const Library first = library;
    reloadWith(R"("Life": {"max": 150})");
    refreshEntities(world, std::exchange(library, first), first);
    CHECK(well.read(&Life::max) == 100);
    CHECK(world.spawn(world.prefab("knight")).read(&Life::max) == 100);
  }
  SECTION("a twin from a world that had no reload") {
    World other(library.registry());
    const Entity original = other.spawn(library.prefab("knight"));
    reloadWith(R"("Life": {"max": 150})");
    well = world.copy(original);
  }
  const std::string saved = formatWorld(world);
  reloadWith(R"("Life": {"max": 200})");
  World loaded(registry);
  parseWorld(loaded, saved, "old.save.json", {.rebase = true});
  for (World* either : {&world, &loaded}) {
    CHECK(either->entity(well).read(&Life::health) == 200);
    CHECK_FALSE(either->entity(well).hasComponent<Armor>());
    CHECK(either->entity(wounded).read(&Life::max) == 200);
    CHECK(either->entity(wounded).read(&Life::health) == 70);
  }
}

TEST_CASE_METHOD(LiveGame, "reload: the world's components go with the files' world, and come back with it") {
  const auto armorAfter = [&](const std::string& file) {
    write("units/world.json", file);
    const Library next = loadUnits();
    refreshEntities(world, std::exchange(library, next), next);
    return world.worldEntity().read(&Armor::reduction);
  };
  CHECK(armorAfter(R"({"world": {"Armor": {"reduction": 1}}})") == 1);
  CHECK(armorAfter("{}") == 0);
  CHECK(armorAfter("{}") == 0);
  parseWorld(world, formatWorld(world), "a.save.json", {.rebase = true});
  CHECK_FALSE(world.worldEntity().hasComponent<Armor>());
  CHECK(armorAfter(R"({"world": {"Armor": {"reduction": 3}}})") == 3);
}

TEST_CASE_METHOD(LiveGame, "reload: a unit that is spawned from the new library gets its changes only once") {
  write("units/knight.json",
        R"({"prefabs": {"sword": {}, "knight": {"components": {"Life": {"max": 150}}, "children": ["sword"]}}})");
  const Library next = loadUnits();
  const Entity young = world.spawn(next.prefab("knight"), Life{.max = 100});
  CHECK(refreshEntities(world, library, next) == 2);
  CHECK(young.children().size() == 1);
  CHECK(young.read(&Life::max) == 100);
  CHECK(well.children().size() == 1);
}

TEST_CASE_METHOD(LiveGame, "reload: a stat works as usual again once the files say nothing of it") {
  const bool isFresh = GENERATE(false, true);
  const auto armorAfter = [&](const std::string& file) {
    write("units/stats.json", file);
    if (isFresh) registry = standardRegistry();
    const Library next = loadUnits();
    refreshEntities(world, std::exchange(library, next), next);
    return well.read(&Armor::reduction);
  };
  well.spawnChild(Prefab(registry, "ring", {{Bonus{.add = {{"Armor.reduction", 1}}}}}));
  for (const int factor : {7, 8}) {
    const std::string formula = "base * " + std::to_string(factor);
    CHECK(armorAfter(R"({"stats": {"Armor.reduction": {"formula": ")" + formula + R"("}}})") == 5 * factor);
    CHECK(armorAfter("{}") == 6);
    CHECK(armorAfter("{}") == 6);
  }
}

TEST_CASE("reload: a renamed component keeps its values, and older saves follow was and retired") {
  const auto units = [](const std::string& rest) { return R"({"prefabs": {"orc": {"components": {)" + rest; };
  const Library before = load(units(
      R"("Rage": {}, "Luck": {}}}, "bat": {}}, "components": {"Rage": {"fields": {"n": 0, "gain": 1}}, "Luck": {}}})"));
  const Library after = load(units(R"("Fury": {"gain": 5, "calm": 3}}}}, "retired": ["Luck", "bat"],
                                      "components": {"Fury": {"was": "Rage", "fields": {"heat": {"default": 0, "was": "n"}, "gain": 1, "calm": 0}}}})"));
  World world(before.registry());
  const Entity orc = world.spawn(before.prefab("orc"));
  world.spawn(before.prefab("bat"));
  orc.write("Rage", "n", 4);
  const std::string saved = formatWorld(world);
  const auto expectRenamed = [&] {
    CHECK(orc.components().size() == 1);
    CHECK(orc.read("Fury", "heat") == 4);
  };
  refreshEntities(world, before, after);
  expectRenamed();
  CHECK(orc.read("Fury", "gain") == 5);
  CHECK(orc.read("Fury", "calm") == 3);
  parseWorld(world, saved, "old.save.json");
  expectRenamed();
  CHECK(world.size() == 1);
}

TEST_CASE("reload: a spawn from a fresh registry has its new fields at once") {
  const Library before = load(R"({"components": {"Rage": {}}, "prefabs": {"orc": {"components": {"Rage": {}}}}})");
  const Library after = load(
      R"({"components": {"Rage": {"fields": {"heat": 0}}}, "prefabs": {"orc": {"components": {"Rage": {"heat": 7}}}}})");
  World world(before.registry());
  const Entity old = world.spawn(before.prefab("orc"));
  const Entity young = world.spawn(after.prefab("orc"));
  CHECK(young.read("Rage", "heat") == 7);
  refreshEntities(world, before, after);
  CHECK(old.read("Rage", "heat") == 7);
  CHECK(young.read("Rage", "heat") == 7);
}

TEST_CASE("reload: each of several libraries changes only its own part of the world entity") {
  const Library armored = load(R"({"world": {"Armor": {"reduction": 1}}})");
  const Library living = load(R"({"world": {"Life": {"max": 9}}, "prefabs": {"bat": {}}})");
  World world(armored.registry());
  armored.setUpWorld(world);
  living.setUpWorld(world);
  world.spawn(living.prefab("bat"));
  refreshEntities(world, load("{}"), load("{}"));
  refreshEntities(world, living, load(R"({"world": {"Life": {"max": 10}}})"));
  refreshEntities(world, armored, load(R"({"world": {"Armor": {"reduction": 2}}})"));
  CHECK(world.worldEntity().read(&Life::max) == 10);
  CHECK(world.worldEntity().read(&Armor::reduction) == 2);
}
