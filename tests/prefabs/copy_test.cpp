#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>

#include "support/files.hpp"
#include "support/loot.hpp"

using namespace rondel;
using test::errorOf;
using test::expectParts;
using test::Strings;

namespace {

constexpr std::string_view travellersRules = R"json({
  "components": {
    "Pulse": {"fields": {"beats": 0}, "rules": [{"every": 2, "do": "beats += 1"}]},
    "Splits": {"rules": [{"on": "split", "do": "copy(self, parent)"}]}},
  "events": {"split": {}},
  "prefabs": {
    "curse": {"components": {"Effect": {"clock": "turns", "duration": 3}}},
    "haste": {"components": {"Effect": {"duration": 5}}},
    "belt": {"components": {"Bonus": {"add": {"Life.max": 50}}}},
    "hero": {"components": {"Life": {}, "Armor": {"reduction": 1}, "Pulse": {}, "Kit": {}, "Splits": {}},
             "children": [{"as": "waist", "extends": "belt"}]}}})json";

struct Travellers {
  Travellers() {
    hero.write("Kit", "owner", outsider);
    hero.write("Kit", "allies", Value::List{hero.child("waist"), outsider, hero});
    hero.attachComponent(Armor{9}, 3);
    hero.setPriorities("Life", {{"damaged", 7}});
    hero.spawnChild(town.prefab("belt"));
    apply(hero, town.prefab("curse"), hero);
    apply(hero, town.prefab("haste"), outsider);
    hero.dispatchEvent("turnEnded");
    hero.dispatchEvent(events::damaged, {.amount = 19});
    town.advance(1);
  }

  /// One second after `Travellers` made it.
  static void expectHero(Entity twin, Handle outside) {
    detail::validate(twin.world());
    CHECK(twin.prefabName() == "hero");
    CHECK(twin.read(&Life::health) == 140);
    CHECK(twin.read(&Life::max) == 200);
    CHECK(twin.base(&Life::max) == 100);
    CHECK(twin.priorities("Life") == std::vector<Priority>{{"damaged", 7}});
    CHECK(twin.read("Kit", "owner") == Value(outside));
    CHECK(twin.read("Kit", "allies") == Value(Value::List{twin.child("waist"), outside, twin}));
    const std::vector<Entity> effects = effectsOf(twin);
    CHECK(effects.at(0).read(&Effect::turnsLeft) == 2);
    CHECK(effects.at(0).read(&Effect::source) == twin.handle());
    CHECK(effects.at(1).timeLeft() == 4);
    twin.world().advance(0.75);
    CHECK(twin.read("Pulse", "beats") == 0);
    twin.world().advance(0.25);
    CHECK(twin.read("Pulse", "beats") == 1);
    CHECK(twin.read(&Armor::reduction) == 9);
    twin.world().advance(1);
    CHECK(twin.read(&Armor::reduction) == 1);
  }

  Registry registry = test::load(travellersRules, test::lootRegistry()).registry();
  World town{registry};
  World cave{registry};
  Entity outsider = town.spawn();
  Entity hero = town.spawn(town.prefab("hero"));
};

}  // namespace

TEST_CASE_METHOD(Travellers, "copy: a twin has all of the state, and its timers go on") {
  SECTION("within a world") { expectHero(town.copy(hero), outsider); }
  SECTION("in a later world") {
    cave.advance(600);
    expectHero(cave.copy(hero), {});
  }
  SECTION("in a world that has none of its types") {
    World bare{Registry()};
    expectHero(bare.copy(hero), {});
  }
  SECTION("through text") { expectHero(parseEntity(cave, formatEntity(hero), "hero.json"), {}); }
  SECTION("in an earlier world that is then saved") {
    const Entity twin = cave.copy(hero);
    parseWorld(town, formatWorld(cave), "cave.save.json");
    expectHero(town.entity(twin), {});
  }
  SECTION("from the stored text of the first version") {
    expectHero(parseEntity(cave, test::read(test::source("tests/saves/entity_version1.save.json")), "hero.json"), {});
  }
}

TEST_CASE_METHOD(Travellers, "copy: twins get `spawned` in the order of their ages, and nothing else") {
  const Entity sack = town.spawn();
  outsider.setParent(sack);
  hero.write("Life", "health", 0);
  hero.setParent(sack, 0);
  Strings heard;
  for (const char* keyword : {"spawned", "died", "statChanged", "applied", "parentChanged", "componentAttached"}) {
    const auto log = [&](Event<>& event) {
      heard.push_back(std::string(event.keyword()) + ' ' + std::string(event.subject().prefabName()));
    };
    cave.worldEntity().attachEvent(keyword, log, {.of = Scope::any});
  }
  const Entity twin = cave.copy(sack);
  cave.update(0);
  CHECK(heard == Strings{"spawned ", "spawned hero", "spawned belt", "spawned belt", "spawned curse", "spawned haste",
                         "spawned "});
  CHECK(twin.children().at(0).prefabName() == "hero");
}

TEST_CASE_METHOD(Travellers, "copy: under a parent, from a rule, and in a preview") {
  CHECK(town.copy(hero.child("waist"), hero).role() == "waist");
  CHECK(hero.read(&Life::max) == 250);
  hero.setParent(outsider);
  const std::uint64_t hash = town.hash();
  CHECK(town.preview([&] { return town.copy(outsider, hero).children().at(0).read(&Life::max); }) == 250);
  CHECK(town.hash() == hash);
  hero.dispatchEvent("split");
  CHECK(outsider.children().at(1).read(&Life::max) == 250);
  detail::validate(town);
}

TEST_CASE_METHOD(Travellers, "copy: the other world keeps its own prefabs") {
  World other(test::load(R"({"prefabs": {"belt": {"components": {"Armor": {}}}}})").registry());
  other.copy(hero);
  CHECK(other.spawn(other.prefab("belt")).hasComponent<Armor>());
  const std::uint64_t fingerprint = other.registry().fingerprint();
  town.adopt(test::load(R"({"prefabs": {"imp": {"components": {}}}})", registry).registry());
  other.copy(hero);
  CHECK(other.registry().fingerprint() == fingerprint);
}

TEST_CASE_METHOD(Travellers, "copy: what cannot be copied leaves nothing behind") {
  expectParts(errorOf([&] { town.copy(town.worldEntity()); }), {"the world entity"});
  expectParts(errorOf([&] { cave.copy(hero, outsider); }), {"another world"});
  World small(registry, {.capacity = 4});
  expectParts(errorOf([&] { small.copy(hero); }), {"5 entities", "capacity of 4"});
  CHECK(small.size() == 0);
  cave.worldEntity().attachEvent(events::spawned, [](Event<>& /*event*/) { throw Error("no"); }, {.of = Scope::any});
  CHECK(errorOf([&] { cave.copy(hero); }) == "no");
  CHECK(cave.size() == 0);
  detail::validate(cave);
  outsider.destroy();
  CHECK(!town.copy(outsider));
  CHECK(!town.copy(hero, outsider));
  CHECK(town.size() == 5);
  expectParts(errorOf([&] { formatEntity(outsider); }), {"gone"});
}

TEST_CASE_METHOD(Travellers, "stored entity: bad text is an error with its place, and changes nothing") {
  const std::string text = formatEntity(hero);
  const std::uint64_t hash = cave.hash();
  const auto refusal = [&](std::string_view from, std::string_view to) {
    std::string changed = text;
    changed.replace(changed.find(from), from.size(), to);
    return errorOf<LoadError>([&] { parseEntity(cave, changed, "hero.json"); });
  };
  expectParts(refusal(text.substr(200), ""), {"hero.json:", "cut off"});
  expectParts(refusal("{", std::string(64U << 20U, ' ') + '{'), {"hero.json", "limit of 64 MiB"});
  expectParts(refusal("rondel entity", "rondel save"), {"not a stored entity"});
  expectParts(refusal(R"("version": 1)", R"("version": 2)"), {"hero.json:3:", "version"});
  expectParts(refusal("Pulse", "Pulsar"), {"hero.json:", "Pulsar"});
  expectParts(refusal(R"("children": [)", R"("children": ["64:1", )"), {"listed once"});
  expectParts(errorOf<LoadError>([&] { parseWorld(cave, text, "hero.json"); }), {"not a save"});
  CHECK(cave.hash() == hash);
}

TEST_CASE_METHOD(Travellers, "stored entity: it follows `was`, `retired`, `migrate` and `rebase`, for itself alone") {
  const std::string text = formatEntity(hero);
  World patched(test::load(R"({
    "retired": ["haste", "Splits"],
    "components": {"Beat": {"was": "Pulse", "fields": {"count": {"default": 0, "was": "beats"}},
                            "rules": [{"every": 2, "do": "count += 1"}]}},
    "prefabs": {
      "curse": {"components": {"Effect": {"clock": "turns", "duration": 3}}},
      "belt": {"components": {"Bonus": {"add": {"Life.max": 60}}}},
      "knight": {"was": "hero", "components": {"Life": {}, "Armor": {"reduction": 1}, "Beat": {}, "Kit": {}, "Shield": {}},
                 "children": [{"as": "waist", "extends": "belt"}]}}})",
                           test::lootRegistry())
                    .registry());
  const Entity asItWas = parseEntity(patched, text, "hero.json");
  const auto migrate = [](LoadOptions::Save& save) {
    for (auto& record : save.records) {
      if (record.prefab == "hero" && record.handle) record.components["Pulse"]["beats"] = 40;
      record.dropped = record.prefab == "curse";
    }
  };
  const Entity rebased = parseEntity(patched, text, "hero.json", {.rebase = true, .migrate = migrate});
  patched.advance(1);
  CHECK(asItWas.prefabName() == "knight");
  CHECK(asItWas.read("Beat", "count") == 1);
  CHECK(asItWas.read(&Life::max) == 200);
  CHECK(effectsOf(asItWas).size() == 1);
  CHECK(rebased.read("Beat", "count") == 41);
  CHECK(rebased.read(&Life::max) == 220);
  CHECK(rebased.hasComponent<Shield>());
  CHECK(effectsOf(rebased).empty());

  // The one that was not rebased still can be, and so can its twin.
  const Entity twin = patched.copy(asItWas);
  parseWorld(patched, formatWorld(patched), "patched.save.json", {.rebase = true});
  for (const Entity one : {asItWas, twin, rebased}) CHECK(one.read(&Life::max) == 220);
  CHECK(!parseEntity(patched, formatEntity(effectsOf(hero).at(1)), "haste.json"));
}

TEST_CASE("local: a file can declare it, but not with modifiers") {
  expectParts(
      test::diagnose(R"({"components": {"Glow": {"local": true, "modifiers": [{"stat": "Life.max", "add": 1}]}}})"),
      {"units.json:1:", "a local component cannot have modifiers"});
  World world(
      test::load(R"({"components": {"Glow": {"local": true}}, "prefabs": {"lamp": {"components": {"Glow": {}}}}})")
          .registry());
  const Entity lamp = world.spawn(world.prefab("lamp"));
  const std::string save = formatWorld(world);
  CHECK(save.find("Glow") == std::string::npos);
  parseWorld(world, save, "lamp.save.json");
  CHECK(lamp.hasComponent("Glow"));
  CHECK(!parseEntity(world, formatEntity(lamp), "lamp.json", {.rebase = true}).hasComponent("Glow"));
}

TEST_CASE("copy: several at once keep the handles between them") {
  World town(test::standardRegistry());
  const Entity red = town.spawn(Life{.max = 1});
  const Entity blue = town.spawn(Life{.max = 2});
  const Entity poison = apply(blue, Prefab(town.registry(), "poison", {{Effect{}}}), red);
  const Entity gone = town.spawn();
  gone.destroy();

  World cave(test::standardRegistry());
  const Entity party = cave.spawn();
  const std::vector<Entity> twins = cave.copyMany(std::array{poison, blue, gone, red, blue}, party);
  CHECK(cave.size() == 4);
  CHECK(twins[0].parent() == twins[1]);
  CHECK(twins[0].read(&Effect::source) == twins[3].handle());
  CHECK(twins[1].read(&Life::max) == 2);
  CHECK_FALSE(twins[2].alive());
  CHECK(twins[4] == twins[1]);
  CHECK(party.children() == std::vector{twins[1], twins[3]});
  CHECK(cave.copyMany({}).empty());
  test::expectParts(test::errorOf([&] { cave.copyMany(std::array{red, party}); }), {"several worlds"});
}

TEST_CASE("copy: an entity goes to a file and back, and is not taken for a save") {
  const test::Folder folder;
  World world(test::standardRegistry());
  saveEntity(world.spawn(Life{.max = 7}), "hero.save.json");
  saveWorld(world, "world.save.json");
  CHECK(loadEntity(world, "hero.save.json").read(&Life::max) == 7);
  test::expectParts(test::errorOf<LoadError>([&] { loadWorld(world, "hero.save.json"); }),
                    {"not a save", "loadEntity"});
  test::expectParts(test::errorOf<LoadError>([&] { loadEntity(world, "world.save.json"); }), {"loadWorld"});
  test::expectParts(test::errorOf<LoadError>([&] { loadEntity(world, "hero.json"); }), {"hero.json"});
  CHECK(world.size() == 2);
}
