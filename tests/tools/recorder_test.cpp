#include <rondel/tools.hpp>

#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Recording {
  /// Replays what was recorded, in a registry that knows nothing of the game's files.
  void expectExactReplay() {
    const Replay result = replay(parseScenario(kitRegistry(), recorder.str(), "recording.json"));
    INFO(result);
    CHECK(result.passed());
    CHECK(result.expectations > 3);
    CHECK(result.hash == world.hash());
  }

  Library library = load(
      R"({"prefabs": {"orc": {"components": {"Life": {"max": 60}, "DestroyOnDeath": {}, "HealthRegeneration": {}}}}})",
      kitRegistry());
  World world{library.registry(), {.seed = 9}};
  Entity hero = world.spawn(Life{}, SpikedArmor{}, Attack{.damage = 25}, Transform{}, Appearance{});
  Recorder recorder{world};
};

/// Counts hits in a member that `describe` forgets.
struct Forgetful {
  int hits = 0;

  void onDamaged(Damage& hit) { hit.amount += hits++; }

  static void describe(Spec<Forgetful>& spec) {
    spec.name("Forgetful");
    spec.on<&Forgetful::onDamaged>(events::damaged, {.priority = 1});
  }
};

}  // namespace

TEST_CASE_METHOD(Recording, "copies within a world and from another are replayed") {
  hero.attachComponent(Armor{3}, 2.0);
  hero.spawnChild(library.prefab("orc"));
  const Entity twin = world.copy(hero);
  world.copy(twin, hero);
  World other(library.registry());
  world.copy(other.spawn(library.prefab("orc")), twin);
  parseEntity(world, formatEntity(twin), "twin.save.json");
  twin.dispatchEvent(events::damaged, {.amount = 20, .source = hero});
  world.update(3);

  expectExactReplay();
}

TEST_CASE_METHOD(Recording, "a recording holds the game's own calls, and replays bit for bit") {
  const Entity orc = world.spawn(library.prefab("orc"), Kit{.owner = hero, .prices = {{"a", 1}}});
  hero.attachComponent(Armor{3}, 0.25);
  orc.dispatchEvent("taunt", {{"loudness", 11}});
  hero.dispatchEvent(events::damaged, {.amount = 20, .source = orc});
  for (int frame = 0; frame < 30; ++frame) {
    world.update(1.0 / 60);
    world.broadcast(events::draw, {});
  }
  orc.removeComponent<Kit>();
  for (int blow = 0; blow < 3; ++blow) hero.queueEvent(events::attack, {.target = orc});
  world.spawn(library.prefab("orc")).destroy();

  expectExactReplay();
  CHECK(recorder.captured().empty());
  expectParts(recorder.str(), {"\"load\"", "\"kind\": \"orc\"", "\"for\": 0.25", "taunt", "\"times\": 30", "\"remove\"",
                               "\"attack\"", "\"destroy\"", "\"expect\""});
  CHECK(recorder.str().find("\"healed\"") == std::string::npos);
}

TEST_CASE_METHOD(Recording, "what changes behind the recorder's back is captured") {
  hero.getComponent<Transform>()->x = 4;
  world.update(1);
  hero.attachEvent(events::damaged, [](Event<Damage>& hit) { hit->amount *= 2; }, {.priority = 1});
  hero.attachEvent(events::healed, [&](Event<Healing>&) { world.spawn(library.prefab("orc")); });
  hero.dispatchEvent(events::damaged, {.amount = 10});
  hero.dispatchEvent(events::healed, {.amount = -1});
  world.update(1);
  world.random().next();
  world.each<Life>([](Entity entity, Life& life) {
    life.health = -3;
    entity.attachComponent(Shield{});
  });

  expectExactReplay();
  REQUIRE(recorder.captured().size() >= 4);
  expectParts(recorder.captured()[0], {"Transform.x is 4"});
  expectParts(recorder.captured()[1], {"Life.health is 80"});
}

TEST_CASE_METHOD(Recording, "a restore, or a component that the recording cannot hold, is not lost in silence") {
  const Snapshot snapshot = world.save();
  world.update(1);
  world.restore(snapshot);
  expectExactReplay();

  Registry later = world.registry();
  later.add<Forgetful>();
  world.spawn(Prefab(later, "", {{Forgetful{}}}));
  world.update(1);
  expectParts(recorder.captured().back(), {"The recording ends here", "Forgetful"});
  const Folder folder;
  expectParts(errorOf([&] { recorder.write("a.json"); }), {"Forgetful"});
  CHECK(replay(kitRegistry(), "a.json").passed());
}

TEST_CASE("the restore check names the step, entity and field that a forgotten member spoils") {
  Registry registry = standardRegistry();
  registry.add<Forgetful>();
  const Scenario scenario = parseScenario(registry, R"({"steps": [
    {"spawn": {"Life": {}, "Forgetful": {}}, "as": "hero"},
    {"dispatch": "damaged", "to": "hero", "data": {"amount": 5}},
    {"dispatch": "damaged", "to": "hero", "data": {"amount": 5}}]})",
                                          "fight.json");
  CHECK(replay(scenario).passed());
  expectParts(replay(scenario, {.checkRestore = true}).error.value_or(Diagnostic{}).str(),
              {"fight.json:4:", "hero.Life.health is 89 in one and 90", "describe"});
}

TEST_CASE("a recording ends, and says so at once, before it grows too large to load") {
  const Folder folder;
  World world(standardRegistry());
  for (int made = 0; made < 50; ++made) world.spawn(Transform{});
  std::string said;
  Recorder recorder(world, {.maxBytes = 40'000, .onEnd = [&](const std::string& why) { said = why; }});
  for (int frame = 0; frame < 30; ++frame) {
    world.each<Transform>([](Transform& transform) { transform.x += 0.1; });
    world.update(0.1);
  }
  expectParts(said, {"ends here", "limit"});
  expectParts(errorOf([&] { recorder.write("a.json"); }), {"limit"});
  CHECK(std::filesystem::file_size("a.json") <= 40'000);
  const Replay result = replay(standardRegistry(), "a.json");
  CHECK(result.passed());
  CHECK(result.time > 1);
  CHECK(result.expectations > 50);
  CHECK_THROWS_AS(Recorder(world, {.maxBytes = 1000}), Error);
}

TEST_CASE_METHOD(Recording, "text that is not UTF-8 ends a recording, and not the game") {
  hero.attachComponent(Kit{.motto = "caf\xe9"});
  world.update(1);
  expectParts(recorder.captured().back(), {"The recording ends here", "UTF-8"});
  CHECK(replay(parseScenario(kitRegistry(), recorder.str(), "a.json")).passed());
}
