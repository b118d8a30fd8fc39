// What a patch does to the things that play has made: by a rebase, and by a live reload.

#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

Library withPrefabs(const std::string& prefabs, const std::string& world = "{}") {
  return load(R"x({"components": {
    "Purse": {"fields": {"gold": {"default": 10, "playOwns": true}, "size": 1}},
    "Touchy": {"rules": [{"on": "destroyed", "do": "world.Purse.size += 1"}, {"on": "parentChanged", "do": "self.Purse.size += 1"}]}},
    "world": )x" +
              world + R"x(, "prefabs": {"gem": {"components": {"Touchy": {}, "Purse": {}}}, "potion": {},
    "bag": {"components": {"Purse": {}, "Touchy": {}}, "children": ["potion"]},
    "sack": {"extends": "bag", "components": {"Purse": {"size": 9}}}, )x" +
              prefabs + "}}");
}

/// A hero who has played, and then a patch that comes in one of three ways.
struct Patched {
  enum class Way : std::uint8_t { rebase, laterRebase, reload };

  explicit Patched(const std::string& prefabs, const std::string& worldComponents = "{}")
      : before(withPrefabs(prefabs, worldComponents)), world(before.registry()) {
    before.setUpWorld(world);
    hero = world.spawn(before.prefab("hero"));
  }

  void patch(Way way, const std::string& prefabs, const std::string& worldComponents = "{}") {
    const Library after = withPrefabs(prefabs, worldComponents);
    if (way == Way::reload) {
      refreshEntities(world, before, after, notes);
    } else {
      std::string save = formatWorld(world);
      world = World(after.registry());
      if (way == Way::laterRebase) {
        parseWorld(world, save, "slot");
        save = formatWorld(world);
      }
      REQUIRE(tryParseWorld(world, save, "slot", notes, {.rebase = true}));
    }
    before = after;
    hero = world.entity(hero);
    detail::validate(world);
  }

  [[nodiscard]] Entity now(Handle handle) { return world.entity(handle); }
  [[nodiscard]] std::string said() const {
    std::string all;
    for (const Diagnostic& note : notes) all += note.str();
    return all;
  }

  Library before;
  World world;
  Entity hero;
  std::vector<Diagnostic> notes;
};

constexpr std::array allWays{Patched::Way::rebase, Patched::Way::laterRebase, Patched::Way::reload};
constexpr const char* heroWithBag = R"("hero": {"children": [{"extends": "bag", "as": "bag"}]})";

std::string treeOf(Entity entity) {
  std::string text(entity.prefabName());
  for (const Entity child : entity.children()) text += '(' + treeOf(child) + ')';
  return text;
}

}  // namespace

TEST_CASE("rebase: the pairs of a save and a patch") {
  const Folder folder;
  for (const std::string name : {"bag", "clock", "kills", "looted", "range", "world"}) {
    const std::string path = source("tests/saves/rebase/" + name).string();
    CHECK(cli({"run", path + ".before.json", "--save", name + ".save.json"}).status == 0);
    const Ran ran = cli({"run", path + ".json", "--load", name + ".save.json", "--rebase"});
    CHECK(ran.status == 0);
    CHECK((ran.err.find("is removed") != std::string::npos) == (name == "bag" || name == "kills"));
  }
}

TEST_CASE("rebase: a successor gets the old child's place, its things and what play changed in it") {
  for (const Patched::Way way : allWays) {
    Patched game(heroWithBag, R"({"Purse": {}})");
    const Entity bag = game.hero.child("bag");
    const Handle potion = bag.children().front();
    const Handle gem = bag.spawnChild(game.before.prefab("gem"));
    game.hero.spawnChild(game.before.prefab("potion"));
    bag.write("Purse", "gold", 500);
    bag.attachComponent(Armor{.reduction = 3});
    game.patch(way, R"("hero": {"children": [{"extends": "sack", "as": "bag"}]})", R"({"Purse": {}})");

    CHECK(treeOf(game.hero) == "hero(sack(potion)(gem))(potion)");
    const Entity sack = game.hero.child("bag");
    CHECK(sack.children() == std::vector{game.now(potion), game.now(gem)});
    CHECK(sack.read("Purse", "gold") == 500);
    CHECK(sack.read("Purse", "size") == 9);
    CHECK(sack.read(&Armor::reduction) == 3);
    CHECK(game.now(gem).read("Purse", "size") == 1);
    CHECK(game.world.worldEntity().read("Purse", "size") == 1);
    CHECK(game.notes.size() == 1);
    expectParts(game.said(), {"note: bag#", "is removed", "sack#", "takes its place"});

    game.patch(way, R"("hero": {})", R"({"Purse": {}})");
    CHECK(treeOf(game.hero) == "hero(potion)(gem)");
    CHECK(game.notes.size() == 3);
  }
}

TEST_CASE("rebase: a child whose role has changed stays, with all that is in it") {
  for (const Patched::Way way : allWays) {
    Patched game(heroWithBag);
    const Handle bag = game.hero.child("bag");
    game.now(bag).spawnChild(game.before.prefab("gem"));
    game.patch(way, R"("hero": {"children": ["potion", {"extends": "bag", "as": "pack"}]})");
    CHECK(game.hero.child("pack") == game.now(bag));
    CHECK(treeOf(game.hero) == "hero(bag(potion)(gem))(potion)");
    CHECK(game.notes.empty());
  }
}

TEST_CASE("rebase: what has changed hands is never removed, and follows the entry that it came from") {
  const auto hero = [](int add) {
    return R"("hero": {"children": [{"extends": "bag", "as": "bag", "components": {"Purse": {"size": {"$add": )" +
           std::to_string(add) + "}}}}]}";
  };
  for (const Patched::Way way : allWays) {
    Patched game(hero(2));
    const Entity giver = game.world.spawn(game.before.prefab("hero"));
    const Handle gift = giver.child("bag");
    game.now(gift).removeComponent("Touchy");
    game.now(gift).setParent(game.hero, 0);
    giver.destroy();
    game.patch(way, hero(5));
    CHECK(game.now(gift).read("Purse", "size") == 6);
    game.patch(way, R"("hero": {})");
    CHECK(game.hero.children() == std::vector{game.now(gift)});
    CHECK(treeOf(game.hero) == "hero(bag(potion))");
    CHECK(game.now(gift).read("Purse", "size") == 6);
  }
}

TEST_CASE("rebase: a field that play owns stays, and the world entity follows its files") {
  for (const Patched::Way way : allWays) {
    Patched game(R"("hero": {"components": {"Purse": {}}})", R"({"Purse": {}, "Armor": {}, "Life": {}})");
    game.world.worldEntity().removeComponent<Life>();
    game.patch(way, R"("hero": {"components": {"Purse": {"gold": 1, "size": 2}}})",
               R"({"Purse": {"size": 3}, "Shield": {}, "Life": {}})");
    CHECK(game.hero.read("Purse", "gold") == 10);
    CHECK(game.hero.read("Purse", "size") == 2);
    const Entity all = game.world.worldEntity();
    CHECK(all.read("Purse", "size") == 3);
    CHECK(all.hasComponent<Shield>());
    CHECK(!all.hasComponent<Armor>());
    CHECK(!all.hasComponent<Life>());
    game.patch(way, R"("hero": {})");
    CHECK(game.hero.read("Purse", "gold") == 10);
  }
}

TEST_CASE("rebase: entities of several versions of a prefab each go by their own") {
  const auto hero = [](int size) {
    return R"("hero": {"components": {"Purse": {"size": )" + std::to_string(size) + "}}}";
  };
  Patched game(hero(1));
  const std::string first = formatWorld(game.world);
  const Library second = withPrefabs(hero(2));
  game.world = World(second.registry());
  parseWorld(game.world, first, "slot");
  const Handle fresh = game.world.spawn(second.prefab("hero"));
  const Handle changed = game.world.spawn(second.prefab("hero"));
  game.now(changed).write("Purse", "size", 1);
  game.world.restore(game.world.save());
  game.world.restore(game.world.image());
  game.patch(Patched::Way::laterRebase, hero(3));
  CHECK(game.hero.read("Purse", "size") == 3);
  CHECK(game.now(fresh).read("Purse", "size") == 3);
  CHECK(game.now(changed).read("Purse", "size") == 1);
}

TEST_CASE("rebase: a save of version 2 cannot tell loot from what came with its owner, and so keeps both") {
  const std::string save = read(source("tests/saves/version2.save.json"));
  for (const bool isSavedAgain : {false, true}) {
    World world(load(R"({"prefabs": {"ring": {"components": {"Armor": {"reduction": 2}}}, "hero": {}}})").registry());
    const NamedHandles saved = parseWorld(world, save, "slot");
    std::vector<Diagnostic> notes;
    const auto names =
        tryParseWorld(world, isSavedAgain ? formatWorld(world, saved) : save, "slot", notes, {.rebase = true});
    REQUIRE(names);
    const Entity hero = world.entity(names.value().at("hero"));
    CHECK(treeOf(hero) == "hero(ring)");
    CHECK(hero.children().front().read(&Armor::reduction) == 2);
    REQUIRE(notes.size() == 1);
    expectParts(notes.front().str(), {"note: ring#", "stays with hero#"});
  }
}

TEST_CASE("rebase: a reload brings numbers within a lowered range, in lists and maps too") {
  const auto gauge = [](const std::string& most) {
    const std::string range = R"(, "max": )" + most + '}';
    return load(R"({"components": {"G": {"fields": {"v": {"default": 0)" + range + R"(, "all": {"type": "numbers")" +
                range + R"(, "by": {"default": {})" + range + "}}}}");
  };
  const Library before = gauge("100");
  World world(before.registry());
  const Entity unit = world.spawn();
  unit.attachComponent(Instance(before.registry().findComponent("G")));
  unit.write("G", "v", 80);
  unit.write("G", "all", Value::List{1, 80});
  unit.write("G", "by", Value::Map{{"a", 80}});
  refreshEntities(world, before, gauge("50"));
  CHECK(unit.read("G", "v") == 50);
  CHECK(unit.read("G", "all") == Value(Value::List{1, 50}));
  CHECK(unit.read("G", "by") == Value(Value::Map{{"a", 50}}));
}

TEST_CASE("rebase: health goes by the max after the whole patch, whatever it is in between") {
  const std::string items = R"("amulet": {"components": {"Bonus": {"add": {"Life.max": 50}}}},
    "curse": {"components": {"Bonus": {"add": {"Life.max": -60}}}}, )";
  for (const Patched::Way way : allWays) {
    Patched game(items + R"("hero": {"components": {"Life": {}, "DestroyOnDeath": {}}})");
    game.hero.spawnChild(game.before.prefab("curse"));
    game.hero.dispatchEvent(events::damaged, {.amount = 5});
    game.patch(
        way, items + R"("hero": {"components": {"Life": {"max": 50}, "DestroyOnDeath": {}}, "children": ["amulet"]})");
    CHECK(game.hero.read(&Life::health) == 35);
    game.patch(way, items + R"("hero": {"components": {"Life": {"max": 50}, "DestroyOnDeath": {}}})");
    CHECK(!game.hero.alive());
  }
}

TEST_CASE("rebase: a component that a timed one covers takes the patch, and the timed one does not") {
  for (const Patched::Way way : allWays) {
    Patched game(R"("hero": {"components": {"Life": {}, "Armor": {"reduction": 5}, "Shield": {}}})");
    game.hero.dispatchEvent(events::damaged, {.amount = 30, .piercing = true});
    game.hero.attachComponent(Life{}, 3);
    game.hero.attachComponent(Armor{5}, 3);
    game.hero.attachComponent(Shield{}, 3);
    game.patch(way, R"("hero": {"components": {"Life": {"max": 200}, "Armor": {"reduction": 7}}})");
    CHECK(game.hero.read(&Armor::reduction) == 5);
    CHECK(game.hero.read(&Life::max) == 100);
    CHECK(game.hero.hasComponent<Shield>());
    game.world.update(3);
    CHECK(game.hero.read(&Armor::reduction) == 7);
    CHECK(game.hero.read(&Life::max) == 200);
    CHECK(game.hero.read(&Life::health) == 70);
    CHECK(!game.hero.hasComponent<Shield>());
  }
}

TEST_CASE("rebase: covered health keeps what a modifier of its max made room for") {
  const std::string belt = R"("belt": {"components": {"Bonus": {"add": {"Life.max": 50}}}}, )";
  for (const Patched::Way way : allWays) {
    Patched game(belt + R"("hero": {"components": {"Life": {}}, "children": ["belt"]})");
    game.hero.attachComponent(Life{}, 3);
    game.patch(way, belt + R"("hero": {"components": {"Life": {"max": 110, "health": 100}}, "children": ["belt"]})");
    game.world.update(3);
    CHECK(game.hero.read(&Life::max) == 160);
    CHECK(game.hero.read(&Life::health) == 150);
  }
}

TEST_CASE("rebase: a shield that only a modifier filled keeps what it has spent") {
  const std::string ward = R"("ward": {"components": {"Bonus": {"add": {"Shield.value": 20}}}}, )";
  for (const Patched::Way way : allWays) {
    Patched game(ward + R"("hero": {"components": {"Shield": {"value": 0}}, "children": ["ward"]})");
    game.hero.dispatchEvent(events::damaged, {.amount = 15});
    game.patch(way, ward + R"("hero": {"components": {"Shield": {"max": 90, "value": 0}}, "children": ["ward"]})");
    CHECK(game.hero.read(&Shield::value) == 5);
  }
}

TEST_CASE("rebase: a dead child's successor is dead with no second death, and is the one that fields now name") {
  const auto hero = [](const std::string& limb) {
    return R"("arm": {"components": {"Life": {}}}, "claw": {"components": {"Life": {}, "DestroyOnDeath": {}}},
      "hero": {"children": [{"extends": ")" +
           limb + R"(", "as": "limb"}]})";
  };
  for (const Patched::Way way : allWays) {
    Patched game(hero("arm"));
    const Entity arm = game.hero.child("limb");
    arm.write("Life", "health", 0);
    arm.destroyAfter(5);
    game.hero.attachComponent(Effect{.source = arm, .clock = Effect::Clock::none});
    game.patch(way, hero("claw"));
    const Entity claw = game.hero.child("limb");
    CHECK(claw.prefabName() == "claw");
    CHECK(claw.read(&Life::health) == 0);
    CHECK(claw.timeLeft() == 5);
    CHECK(game.hero.read(&Effect::source) == claw.handle());
  }
}

TEST_CASE("rebase: of two children of one prefab, the one whose entry is gone is removed") {
  const auto entry = [](const std::string& size) {
    return R"({"extends": "bag", "components": {"Purse": {"size": )" + size + "}}}";
  };
  Patched game(R"("hero": {"children": [)" + entry("2") + ", " + entry("3") + "]}");
  const Handle second = game.hero.children().back();
  game.patch(Patched::Way::rebase, R"("hero": {"children": [)" + entry("3") + "]}");
  CHECK(game.hero.children() == std::vector{game.now(second)});
}

TEST_CASE("rebase: a retired child leaves to its parent what play put in it") {
  Patched game(heroWithBag);
  const Entity bag = game.hero.child("bag");
  bag.spawnChild(game.before.prefab("bag")).spawnChild(game.before.prefab("gem"));
  World world(
      load(R"({"retired": ["bag", "Touchy", "Purse"], "prefabs": {"hero": {}, "gem": {}, "potion": {}}})").registry());
  parseWorld(world, formatWorld(game.world), "slot");
  CHECK(treeOf(world.entity(game.hero)) == "hero(gem)");
}
