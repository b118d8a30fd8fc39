// What a shipped game needs: its own files, saves that outlive its patches, and errors that do not end it.

#include <rondel/effects.hpp>
#include <rondel/signals.hpp>

#include "support/files.hpp"
#include "support/loot.hpp"

using namespace rondel;
using namespace test;

namespace {

Registry registryOf(const std::string& text) { return load(text).registry(); }

std::string textOf(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += diagnostic.str();
  return text;
}

/// A save of one entity of each of these prefabs, under its prefab's name.
std::string saveOf(const std::string& library, const Strings& prefabs) {
  World world(registryOf(library));
  NamedHandles names;
  for (const std::string& prefab : prefabs) names[prefab] = world.spawn(world.prefab(prefab));
  return formatWorld(world, names);
}

struct Stamina {
  double left = 0;

  static void describe(Spec<Stamina>& spec) {
    spec.name("Stamina");
    spec.was("Breath");
    spec.field("left", &Stamina::left, {.was = {"air"}});
  }
};

struct Counted {
  static inline int attached = 0;
  static inline int detached = 0;

  static void attach(Entity /*self*/) { ++attached; }
  static void detach(Entity /*self*/) { ++detached; }
  static void describe(Spec<Counted>& spec) {
    spec.name("Counted");
    spec.onAttach<&Counted::attach>();
    spec.onDetach<&Counted::detach>();
  }
};

}  // namespace

TEST_CASE("a game's own reader gives includes, folders, sheets and places as the disk does") {
  const std::vector<std::pair<std::string, std::string>> all{
      {"game/a.json", R"({"include": ["..\\base/"], "tables": {"t": "t.csv"}, "prefabs": {"a": {"extends": "b"}}})"},
      {"game/t.csv", "k,v\nx,1"},
      {"game/.git/junk.json", "{"},
      {"game/slot.save.json", "{"},
      {"base/deep/b.units.csv", "name,Life.max\nb,5"},
      {"broken.json", "{\n\"include\": [\"game/b.json\", \"./game/../game/a.json\"]}"}};
  MemoryFiles files;
  for (const auto& [name, text] : all) files.add("./" + name, text);
  files.add("game/", "");

  const Folder folder;
  const auto outcome = [](const Paths& paths, const LoadOptions& options) {
    Registry registry = standardRegistry();
    std::vector<Diagnostic> said;
    const std::optional<Library> library = tryLoadLibrary(registry, paths, said, options);
    return textOf(said) + (library ? library->prefab("a").findPart("Life")->value.get("max").str() : "failed");
  };
  const Strings fromMemory{outcome({"game"}, {.files = &files}), outcome({"broken.json"}, {.files = &files}),
                           outcome({"gme"}, {.files = &files})};
  for (const auto& [name, text] : all) write(name, text);
  CHECK(fromMemory == Strings{outcome({"game"}, {}), outcome({"broken.json"}, {}), outcome({"gme"}, {})});
  CHECK(fromMemory[0] == "5");
  expectParts(fromMemory[1], {"broken.json:2:13", "cannot include", "a.json", "failed"});
  const MemoryFiles none;
  expectParts(outcome({"game"}, {.files = &none}), {"no such file"});
}

TEST_CASE("every kind of field survives export and import") {
  const Folder folder;
  write(
      "units.json",
      R"({"prefabs": {"coin": {}, "#1": {}, "=cmd|' /C calc'!A0": {"doc": "-two\nlines, \"quoted\" ", "was": ["old"], "components": {
    "Kit": {"flag": true, "count": 0, "mask": 18446744073709551615, "ratio": 0.1, "weight": -1.125, "motto": "", "tag": "null", "mood": "angry",
            "owner": "world", "items": ["a|b", "", " c"], "allies": ["world", null], "prices": {"a.b": 1, "A.B": 2}, "curve": [-1, 1e-7]},
    "Life": {"max": 1250, "health": 7, "$priority": {"damaged": -3}},
    "Loot": {"offset": {"y": 5}, "drops": [{"item": "coin", "most": 2}], "luck": 0, "target": {"x": 1}, "rolls": {" ": [1], "d6": []},
             "opened": [true, false], "notes": ["'tis", "@home"]}},
    "children": ["coin", {"extends": "coin", "as": "purse", "count": 2, "components": {"Kit": {"motto": "'"}}}]}}})");
  const Registry registry = lootRegistry();
  const auto hashOf = [&](const char* file) {
    Registry own = registry;
    const Library library = loadLibrary(own, {file}, {.strict = true});
    World world(own);
    for (const Prefab& prefab : library.prefabs()) world.spawn(prefab);
    return formatWorld(world);
  };
  const Ran exported = cli({"export", "units.json", "--csv", "-o", "all.csv"}, registry);
  REQUIRE(exported.err.empty());
  CHECK(hashOf("all.csv") == hashOf("units.json"));
  CHECK(cli({"export", "all.csv"}, registry).out == read("all.csv"));
  expectParts(read("all.csv"), {"\n'=cmd"});
}

TEST_CASE("a save follows renamed components, fields, prefabs, and the text that names them") {
  const std::string save = saveOf(
      R"({"components": {"Breath": {"fields": {"air": 3}}, "Nest": {"fields": {"young": {"type": "prefab", "default": "orc"}}}},
    "prefabs": {"orc": {"components": {"Breath": {}, "Nest": {}}, "children": [{"components": {"Bonus": {"add": {"Breath.air": 2}}}}]}}})",
      {"orc"});
  Registry registry = standardRegistry();
  registry.add<Stamina>();
  World world(
      load(
          R"({"components": {"Nest": {"fields": {"young": {"type": "prefab"}}}}, "prefabs": {"raider": {"was": "orc"}}})",
          registry)
          .registry());
  const Entity orc = world.entity(parseWorld(world, save, "slot").at("orc"));
  CHECK(orc.prefabName() == "raider");
  CHECK(orc.read("Nest", "young") == "raider");
  CHECK(orc.read(&Stamina::left) == 5);
  (*orc.children().begin()).destroy();
  CHECK(orc.read(&Stamina::left) == 3);
}

TEST_CASE("what is retired is dropped with a note, and what is just unknown fails the load") {
  const std::string save = saveOf(
      R"({"components": {"Luck": {}, "Mana": {"fields": {"value": 1, "drain": 2}, "rules": [{"every": 2, "do": "value += 1"}]}},
    "prefabs": {"gem": {}, "chest": {"children": ["gem"]}, "orc": {"components": {"Luck": {}, "Mana": {}}, "children": ["chest", "gem"]}}})",
      {"orc", "chest"});
  const std::string now =
      R"("components": {"Mana": {"fields": {"value": 1}, "rules": [{"every": 3, "do": "value += 1"}]}}})";

  World world(registryOf(R"({"retired": ["Luck", "Mana.drain", "chest"], )" + now));
  std::vector<Diagnostic> said;
  const NamedHandles names = tryParseWorld(world, save, "slot", said, {.strict = true}).value_or(NamedHandles());
  expectParts(textOf(said), {"note: the prefab \"chest\" is dropped", "\"Luck\" is dropped", "Mana.drain is dropped",
                             "a timer of Mana"});
  CHECK(said.size() == 4);
  CHECK(world.size() == 2);
  for (int made = 0; made < 300; ++made) world.spawn(Prefab(world.registry(), "chest", {}));
  CHECK(!world.entity(names.at("chest")).alive());

  World strict(registryOf("{" + now));
  strict.spawn(Life{});
  const auto before = strict.hash();
  expectParts(errorOf<LoadError>([&] { parseWorld(strict, save, "slot"); }),
              {"unknown component \"Luck\"", "\"retired\"", "no field \"drain\""});
  CHECK(strict.hash() == before);
}

TEST_CASE("a rebase takes a prefab's new values, components and children, and keeps what play has changed") {
  World old(registryOf(R"({"prefabs": {"axe": {"components": {"Bonus": {"add": {"Attack.damage": 5}}}},
    "orc": {"components": {"Life": {}, "Attack": {"damage": 50}, "Armor": {}}, "children": ["axe"]}}})"));
  const Entity fresh = old.spawn(old.prefab("orc"));
  const Entity veteran = old.spawn(old.prefab("orc"));
  veteran.write("Life", "health", 90);
  veteran.write("Attack", "damage", 70);
  const std::string save = formatWorld(old);

  World world(registryOf(R"({"prefabs": {"axe": {"components": {"Bonus": {"add": {"Attack.damage": 1}}}}, "ring": {},
    "orc": {"components": {"Life": {"max": 80}, "Attack": {"damage": 20}, "Shield": {}}, "children": ["axe", "ring"]}}})"));
  parseWorld(world, save, "slot");
  CHECK(world.entity(fresh).read(&Attack::damage) == 55);
  parseWorld(world, save, "slot", {.rebase = true});
  CHECK(world.entity(fresh).read(&Attack::damage) == 21);
  CHECK(world.entity(veteran).read(&Attack::damage) == 71);
  CHECK(world.entity(veteran).read(&Life::health) == 80);
  CHECK(world.entity(fresh).hasComponent<Shield>());
  CHECK(!world.entity(fresh).hasComponent<Armor>());
  CHECK(world.size() == 6);

  World small(world.registry(), {.capacity = 5});
  const auto before = small.hash();
  expectParts(errorOf([&] { parseWorld(small, save, "slot", {.rebase = true}); }), {"5"});
  CHECK(small.hash() == before);
}

TEST_CASE("a rebase takes a unit for unhurt only if it is full with its modifiers") {
  const auto game = [](int base, int ring, std::string_view carry) {
    return registryOf(R"({"stats": {"Life.max": {"carry": ")" + std::string(carry) +
                      R"("}}, "prefabs": {"ring": {"components": {"Bonus": {"add": {"Life.max": )" +
                      std::to_string(ring) + R"(}}}}, "hero": {"children": ["ring"], "components": {"Life": {"max": )" +
                      std::to_string(base) + "}}}}}");
  };
  // From a max of 50 + 50, the health of one that is whole and of one that is down to the bare 50.
  const auto healthAfter = [&](int base, int ring, std::string_view carry) {
    World old(game(50, 50, carry));
    const Entity whole = old.spawn(old.prefab("hero"));
    const Entity wounded = old.spawn(old.prefab("hero"));
    wounded.dispatchEvent(events::damaged, {.amount = 50});
    World world(game(base, ring, carry));
    parseWorld(world, formatWorld(old), "slot", {.rebase = true});
    return std::pair(world.entity(whole).read(&Life::health), world.entity(wounded).read(&Life::health));
  };
  CHECK(healthAfter(50, 50, "clamp") == std::pair(100.0, 50.0));
  CHECK(healthAfter(80, 50, "clamp") == std::pair(130.0, 50.0));
  CHECK(healthAfter(50, 70, "clamp") == std::pair(120.0, 50.0));
  CHECK(healthAfter(20, 10, "clamp") == std::pair(30.0, 30.0));
  CHECK(healthAfter(80, 50, "shift") == std::pair(130.0, 80.0));
  CHECK(healthAfter(100, 100, "scale") == std::pair(200.0, 100.0));

  // A ring that was picked up in play, and is older than its wearer.
  World old(game(50, 10, "clamp"));
  const Entity ring = old.spawn(old.prefab("ring"));
  const Entity hero = old.spawn(Life{});
  ring.setParent(hero);
  hero.dispatchEvent(events::healed, {.amount = 99});
  World world(game(50, 30, "clamp"));
  parseWorld(world, formatWorld(old), "slot", {.rebase = true});
  CHECK(world.entity(hero).read(&Life::health) == 130);
}

TEST_CASE("a migration changes a save by name, and one that fails changes nothing") {
  const std::string save = saveOf(R"({"components": {"Gold": {"fields": {"coins": 3}}},
    "prefabs": {"hero": {"components": {"Gold": {}}}, "rat": {"children": [{}]}}})",
                                  {"hero", "rat"});
  World world(registryOf(
      R"({"components": {"Purse": {"fields": {"cents": 0}}}, "prefabs": {"hero": {"components": {"Purse": {"cents": 500}}}}})"));
  const auto migrate = [](LoadOptions::Save& saved) {
    for (LoadOptions::Save::Record& record : saved.records) {
      record.dropped = record.prefab == "rat";
      if (auto gold = record.components.extract("Gold"))
        record.components["Purse"]["cents"] = gold.mapped()["coins"].as<int>() * 100;
    }
  };
  CHECK(world.entity(parseWorld(world, save, "slot", {.migrate = migrate}).at("hero")).read("Purse", "cents") == 300);
  CHECK(world.entity(parseWorld(world, save, "slot", {.rebase = true, .migrate = migrate}).at("hero"))
            .read("Purse", "cents") == 500);
  CHECK(world.size() == 1);

  const auto before = world.hash();
  std::vector<Diagnostic> said;
  CHECK(!tryParseWorld(world, save, "slot", said, {.migrate = [](LoadOptions::Save&) { throw Error("too old"); }}));
  const auto spoil = [&](LoadOptions::Save& saved) {
    migrate(saved);
    std::ranges::find(saved.records, "hero", &LoadOptions::Save::Record::prefab)->components["Life"]["max"] = "much";
  };
  CHECK(!tryParseWorld(world, save, "slot", said, {.migrate = spoil}));
  expectParts(textOf(said), {"too old", "slot:", "must be a number"});
  CHECK(world.hash() == before);
}

TEST_CASE("a listener never passes to a stranger, and an observer hears who has come") {
  const std::string library =
      R"({"prefabs": {"orc": {"components": {"Life": {}}}, "chest": {"components": {"Life": {}}}}})";
  World world(registryOf(library));
  const Entity orc = world.spawn(world.prefab("orc"));
  int heard = 0;
  orc.attachEvent(events::damaged, [&](const Damage&) { ++heard; });
  std::vector<std::size_t> arrivals;
  connectRestore(world, [&](const std::vector<Entity>& come) { arrivals.push_back(come.size()); });

  for (const char* prefab : {"orc", "chest"}) {
    REQUIRE(parseWorld(world, saveOf(library, {prefab}), "slot").at(prefab) == orc.handle());
    orc.dispatchEvent(events::damaged, {.amount = 1});
    CHECK(heard == 1);
  }
  CHECK(arrivals == std::vector<std::size_t>{0, 1});
}

TEST_CASE("a restore runs neither attach nor detach hooks, so a component that it brings back is detached again") {
  Registry registry;
  registry.add<Counted>();
  Counted::attached = Counted::detached = 0;
  World world(registry);
  const Entity unit = world.spawn(Counted{});
  const std::string save = formatWorld(world);
  unit.destroy();
  world.spawn(Counted{});
  parseWorld(world, save, "slot");
  CHECK(std::pair(Counted::attached, Counted::detached) == std::pair(2, 1));
  unit.destroy();
  CHECK(std::pair(Counted::attached, Counted::detached) == std::pair(2, 2));
}

TEST_CASE("with onError, whatever a mod gets wrong is reported, and the unit still dies") {
  for (
      const std::string definition :
      {R"x("rules": [{"on": "damaged", "priority": -5, "do": "x = 1 / self.Life.health"}])x",
       R"x("rules": [{"on": "died", "priority": 9999, "do": "x = [1][x + 5]"}])x",
       R"x("rules": [{"on": "damaged", "priority": 5, "do": "dispatch(self, 'echo')"}, {"on": "echo", "do": "dispatch(self, 'echo')"}])x",
       R"x("rules": [{"every": 1, "do": "queue(self, 'echo')"}, {"on": "echo", "do": "queue(self, 'echo')"}])x",
       R"x("rules": [{"on": "damaged", "priority": 5, "do": {"for": "a", "in": "range(900)", "do": {"for": "b", "in": "range(900)", "do": "x += 1"}}}])x",
       R"x("rules": [{"every": 1, "do": "x = 1 / x"}])x",
       R"x("modifiers": [{"stat": "Armor.reduction", "add": "1 / x"}])x"}) {
    INFO(definition);
    Strings errors;
    World world(
        registryOf(
            R"({"components": {"Mod": {"fields": {"x": 0}, )" + definition +
            R"(}}, "prefabs": {"brute": {"components": {"Life": {}, "Armor": {}, "Mod": {}, "DestroyOnDeath": {}}}}})"),
        {.maxEvents = 1000, .maxWork = 10'000, .onError = [&](const Error& error) {
           errors.emplace_back(error.what());
         }});
    const Entity brute = world.spawn(world.prefab("brute"));
    world.update(1);
    brute.dispatchEvent(events::damaged, {.amount = 999});
    CHECK(!brute.alive());
    CHECK(!errors.empty());
    CHECK(errors.size() < 20);
  }
}
