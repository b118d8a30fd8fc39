// What live and stored entities become when the files rename or redefine what they are made of.

#include <fmt/core.h>

#include <rondel/effects.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

enum class Patching : std::uint8_t { freshRegistry, sameRegistry, oldSnapshot, savedWorld };

/// All that an entity and its descendants have.
std::string treeText(Entity entity) {
  std::string text = fmt::format("{} {{", entity.prefabName());
  for (const TypePtr& type : entity.components()) {
    text += fmt::format(" {}:", type->name.view());
    for (const Field& field : type->fields) text += ' ' + entity.read(type->name, field.name).str();
  }
  for (const Entity child : entity.children()) text += ' ' + treeText(child);
  return text + " }";
}

/// A world with an "orc", and then a patch that comes in one of four ways.
struct OrcCamp {
  explicit OrcCamp(const std::string& file) : before(load(file)), world(before.registry()) { before.setUpWorld(world); }

  Library patch(Patching way, const std::string& file) {
    Registry registry = way == Patching::sameRegistry ? before.registry() : standardRegistry();
    const MemoryFiles files{{"units.json", file}};
    const Library after = loadLibrary(registry, {"units.json"}, {.files = &files});
    if (way == Patching::savedWorld) {
      const std::string save = formatWorld(world);
      world = World(registry);
      parseWorld(world, save, "old.save.json", {.rebase = true});
      return after;
    }
    const Snapshot snapshot = world.save();
    refreshEntities(world, before, after);
    if (way == Patching::oldSnapshot) world.restore(snapshot);
    const std::uint64_t hash = world.hash();
    refreshEntities(world, after, after);
    if (way != Patching::oldSnapshot) CHECK(world.hash() == hash);
    return after;
  }
  [[nodiscard]] Entity orc() { return world.entity(handle); }

  Library before;
  World world;
  Handle handle = world.spawn(before.prefab("orc"));
};

Patching eachPatching() {
  return GENERATE(Patching::freshRegistry, Patching::sameRegistry, Patching::oldSnapshot, Patching::savedWorld);
}

std::string orcWith(const std::string& definitions, const std::string& components, const std::string& children = "") {
  return fmt::format(R"({{"components": {{{}}}, "prefabs": {{"orc": {{"components": {{{}}}, "children": [{}]}}}}}})",
                     definitions, components, children);
}

std::string toughness(int amount) {
  return fmt::format(R"("Tough": {{"modifiers": [{{"stat": "Life.max", "add": {}}}]}})", amount);
}

}  // namespace

TEST_CASE("a patch makes a unit that play has not touched what a spawn would be") {
  const std::string amulet = R"({"components": {"Bonus": {"add": {"Life.max": 20}}}})";
  const std::string pack = R"("Pack": {"modifiers": [{"stat": "Life.max", "of": "siblings", "add": 1}]})";
  const std::vector<std::pair<std::string, std::string>> patches{
      {orcWith(R"("Mana": {"fields": {"a": 2}, "modifiers": [{"stat": "Mana.a", "multiply": 2}]})", R"("Mana": {})"),
       orcWith(
           R"("Mana": {"fields": {"b": {"default": 2, "was": "a"}}, "modifiers": [{"stat": "Mana.b", "multiply": 2}]})",
           R"("Mana": {})")},
      {orcWith("", ""), orcWith("", R"("Life": {})", amulet)},
      {orcWith("", "", R"({"components": {"Bonus": {"add": {"Life.max": -5}}}})"), orcWith("", R"("Life": {})")},
      {orcWith("", ""), orcWith(pack, "", R"({"components": {"Life": {}, "Pack": {}}, "count": 2})")},
      {orcWith(R"("Mana": {})", R"("Mana": {})"), orcWith(R"("Focus": {"was": "Mana"})", "")},
      {orcWith("", R"("Life": {})"),
       orcWith("", R"("Life": {"health": 40})", amulet).insert(1, R"("stats": {"Life.max": {"carry": "scale"}}, )")},
      {R"({"prefabs": {"bag": {}, "coin": {}, "orc": {"children": ["bag"]}}})",
       R"({"prefabs": {"bag": {"children": ["coin"]}, "coin": {}, "raider": {"was": "orc", "children": ["bag"]}}})"},
      {R"({"prefabs": {"orc": {}}, "world": {"Armor": {}}})", R"({"prefabs": {"orc": {}}})"},
      {R"({"prefabs": {"orc": {}}})", R"({"prefabs": {"orc": {}}, "world": {"Armor": {}}})"}};
  const Patching way = eachPatching();
  for (const auto& [before, after] : patches) {
    CAPTURE(before, after, way);
    OrcCamp camp(before);
    const Library patched = camp.patch(way, after);
    World fresh(patched.registry());
    patched.setUpWorld(fresh);
    const std::string spawned = treeText(fresh.spawn(patched.prefab(patched.findPrefab("raider") ? "raider" : "orc")));
    CHECK(treeText(camp.orc()) == spawned);
    CHECK(treeText(camp.world.worldEntity()) == treeText(fresh.worldEntity()));

    const std::uint64_t hash = camp.world.hash();
    parseWorld(camp.world, formatWorld(camp.world), "new.save.json", {.rebase = true});
    CHECK(camp.world.hash() == hash);
  }
}

TEST_CASE("a patch that renames keeps what play has done") {
  const Patching way = eachPatching();
  CAPTURE(way);
  const auto units = [](const std::string& mana, const std::string& bag) {
    return fmt::format(
        R"({{"components": {{"{0}": {{{1} "fields": {{"n": 1}}}}}}, "prefabs": {{"{2}": {{{3} "components": {{"{0}": {{"n": 5}}}}}},
                           "orc": {{"components": {{"{0}": {{"n": 5}}}}, "children": ["{2}"]}}}}}})",
        mana, mana != "Mana" ? R"("was": "Mana",)" : "", bag, bag != "bag" ? R"("was": "bag",)" : "");
  };
  OrcCamp camp(units("Mana", "bag"));
  SECTION("a child's values") {
    camp.orc().children().at(0).write("Mana", "n", 50);
    camp.patch(way, units("Focus", "sack"));
    CHECK(treeText(camp.orc()) == "orc { Focus: 5 sack { Focus: 50 } }");
  }
  SECTION("a component's removal") {
    camp.orc().removeComponent("Mana");
    camp.patch(way, units("Focus", "bag"));
    CHECK(camp.orc().components().empty());
  }
  SECTION("a timed component, and the one that it covers") {
    camp.orc().attachComponent(Instance(camp.world.registry().findComponent("Mana")), 1);
    camp.patch(way, units("Focus", "bag"));
    CHECK(camp.orc().read("Focus", "n") == 1);
    camp.world.update(2);
    CHECK(camp.orc().read("Focus", "n") == 5);
  }
}

TEST_CASE("a unit that was full stays so when a patch changes a modifier of its max") {
  OrcCamp camp(orcWith(toughness(10), R"("Life": {}, "Tough": {})"));
  const Patching way = GENERATE(Patching::freshRegistry, Patching::sameRegistry, Patching::savedWorld);
  camp.patch(way, orcWith(toughness(50), R"("Life": {}, "Tough": {})"));
  CHECK(camp.orc().read(&Life::health) == 150);
}

TEST_CASE("a stored entity that was full stays so when a patch changes a modifier of its max") {
  OrcCamp camp(orcWith(toughness(10), R"("Life": {}, "Tough": {})"));
  const std::string full = formatEntity(camp.orc());
  camp.orc().dispatchEvent(events::damaged, {.amount = 5});
  World later(load(orcWith(toughness(50), R"("Life": {}, "Tough": {})")).registry());
  CHECK(parseEntity(later, formatEntity(camp.orc()), "hurt.json", {.rebase = true}).read(&Life::health) == 105);
  CHECK(parseEntity(later, full, "full.json", {.rebase = true}).read(&Life::health) == 150);
}

TEST_CASE("reload: a new pool starts full, with the modifiers of its limit") {
  const auto mana = [](const std::string& more) {
    return orcWith(R"("Mana": {"modifiers": [{"stat": "Mana.max", "add": 1}], "fields": {"max": 7)" + more + "}}",
                   R"("Mana": {})");
  };
  OrcCamp camp(mana(""));
  camp.patch(Patching::freshRegistry, mana(R"(, "left": {"type": "number", "follows": "max", "atMost": "max"})"));
  CHECK(camp.orc().read("Mana", "left") == 8);
}

TEST_CASE("reload: a library that was skipped leaves no mark") {
  const auto version = [](int number) {
    return load(fmt::format(
        R"({{"components": {{"Mana": {{"fields": {{"n": {0}}}}}}}, "stats": {{"Armor.reduction": {{"formula": "{0}"}}}},
        "prefabs": {{"rat": {{}}, "orc": {{"components": {{"Mana": {{}}, "Armor": {{}}, "Bonus": {{"of": "self", "add": {{"Armor.reduction": 1}}}}}}}}}}}})",
        number));
  };
  OrcCamp camp(orcWith(R"("Mana": {})", R"("Mana": {})"));
  const Library skipped = version(2);
  const Library latest = version(3);
  camp.world.spawn(skipped.prefab("rat"));
  refreshEntities(camp.world, camp.before, latest);
  camp.world.spawn(skipped.prefab("rat"));
  for (const Entity orc : {camp.orc(), camp.world.spawn(camp.world.prefab("orc"))}) {
    CHECK(orc.read("Mana", "n") == 3);
    CHECK(orc.read(&Armor::reduction) == 3);
  }
}

TEST_CASE("reload: a twin from a world that had it first gets its new fields with it") {
  OrcCamp camp(orcWith(R"("Mana": {})", R"("Mana": {})"));
  const Library after = load(orcWith(R"("Mana": {"fields": {"n": 1}})", R"("Mana": {"n": 8})"));
  World other(after.registry());
  const Entity twin = camp.world.copy(other.spawn(after.prefab("orc")));
  refreshEntities(camp.world, camp.before, after);
  CHECK(twin.read("Mana", "n") == 8);
}

TEST_CASE("a patch renames the stats in a Bonus that play has changed") {
  const auto units = [](const std::string& definition, const std::string& name) {
    return orcWith(definition, fmt::format(R"("{0}": {{}}, "Bonus": {{"of": "self", "add": {{"{0}.n": 5}}}})", name));
  };
  OrcCamp camp(units(R"("Mana": {"fields": {"n": 1}})", "Mana"));
  camp.orc().write("Bonus", "add", Value::Map{{"Mana.n", 9}});
  const bool isCovered = GENERATE(false, true);
  if (isCovered) camp.orc().attachComponent(Bonus{}, 1);
  camp.patch(eachPatching(), units(R"("Focus": {"was": "Mana", "fields": {"n": 1}})", "Focus"));
  camp.world.update(2);
  CHECK(camp.orc().read("Focus", "n") == 10);
  CHECK(camp.orc().read("Bonus", "add") == Value::Map{{"Focus.n", 9}});
}

TEST_CASE("reload: a pool keeps what a rule of its new component, or play, has put in it") {
  const std::string mana =
      R"("Mana": {"modifiers": [{"stat": "Mana.max", "add": 50}], "fields": {"max": 100, "left": )";
  const std::string pool = R"({"type": "number", "follows": "max", "atMost": "max"}})";
  SECTION("a rule") {
    OrcCamp camp(orcWith("", ""));
    camp.patch(
        Patching::freshRegistry,
        orcWith(mana + pool + R"(, "rules": [{"on": "componentAttached", "do": "left = 3"}]})", R"("Mana": {})"));
    CHECK(camp.orc().read("Mana", "left") == 3);
  }
  SECTION("play, before the field had a limit") {
    OrcCamp camp(orcWith(mana + "100}}", R"("Mana": {})"));
    camp.orc().write("Mana", "left", 120);
    camp.patch(Patching::freshRegistry, orcWith(mana + pool + "}", R"("Mana": {})"));
    CHECK(camp.orc().read("Mana", "left") == 120);
  }
}

TEST_CASE("reload: the rename of a prefab may be refused, undone or rolled back") {
  const std::string orc = R"({"prefabs": {"orc": {"components": {"Life": {"max": 7}, "Armor": {}}}}})";
  const std::string raider = R"({"prefabs": {"raider": {"was": "orc", "components": {"Life": {}, "Armor": {}}}}})";
  OrcCamp camp(orc);
  SECTION("refused") {
    CHECK_THROWS_AS(
        camp.patch(Patching::freshRegistry, std::string(raider).insert(1, R"("components": {"Armor": {}}, )")), Error);
  }
  SECTION("undone") {
    camp.before = camp.patch(Patching::freshRegistry, raider);
    CHECK(camp.orc().prefabName() == "raider");
    camp.patch(Patching::freshRegistry, orc);
  }
  SECTION("rolled back") {
    const Snapshot snapshot = camp.world.save();
    camp.patch(Patching::freshRegistry, raider);
    int hits = 0;
    camp.orc().attachEvent(events::damaged, [&](const Damage& /*hit*/) { ++hits; });
    camp.world.restore(snapshot);
    camp.orc().dispatchEvent(events::damaged, {.amount = 1});
    CHECK(hits == 1);
  }
  CHECK(camp.orc().prefabName() == "orc");
  CHECK(camp.orc().read(&Life::max) == 7);
}

TEST_CASE("a rebase of a stored entity does not take an aura that it has left behind for a patch") {
  OrcCamp camp(orcWith("", R"("Life": {})").insert(1, R"("stats": {"Life.max": {"carry": "scale"}}, )"));
  camp.orc().setParent(camp.world.spawn(Bonus{.add = {{"Life.max", 50}}, .of = Scope::children}));
  camp.orc().write("Life", "health", 40);
  CHECK(parseEntity(camp.world, formatEntity(camp.orc()), "orc.json", {.rebase = true}).read(&Life::health) == 40);
}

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
