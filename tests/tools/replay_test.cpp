#include <rondel/catch2.hpp>
#include <rondel/tools.hpp>

#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

TEST_CASE("every scenario of the project passes") {
  int scenarios = 0;
  for (const auto& file : listFiles(
           {source("tests/scenarios"), source("prefabs"), source("tools/assets"), source("docs/examples/cookbook")})) {
    if (file.extension() != ".json" || readJson(file).find("steps") == nullptr) continue;
    CHECK_THAT(replay(standardRegistry(), file, {.checkRestore = true}), Passes());
    CHECK(replay(standardRegistry(), file, {.trace = true}).hash == replay(standardRegistry(), file).hash);
    ++scenarios;
  }
  CHECK(scenarios >= 54);
}

TEST_CASE("a failed expectation's message alone finds the handler at fault") {
  const std::string said = play(R"({"steps": [
    {"spawn": {"Life": {}, "Armor": {"reduction": 20}, "Vulnerable": {"factor": 2}}, "as": "hero"},
    {"spawn": {"Life": {}}, "as": "orc"},
    {"dispatch": "damaged", "to": "hero", "data": {"amount": 50}},
    {"dispatch": "damaged", "to": "orc", "data": {"amount": 1}},
    {"expect": {"hero.Life.health": 70}},
    {"expect": {"orc.Armor.reduction": 0, "event.dealt": {"min": 2}}}]})");
  expectParts(said, {"fight.json:6:17: error: expected hero.Life.health to be 70, but it is 20",
                     "from 100, by Life, in the step at line 4", "400 Vulnerable  amount 50 -> 100",
                     "100 Armor       amount 100 -> 80", "0 Life        health 100 -> 20",
                     "fight.json:7:", "orc has no Armor", "to be at least 2, but it is 1", "damaged -> orc"});
}

TEST_CASE("a failure also shows the handler that kept a value from changing") {
  expectParts(play(R"({"steps": [
    {"spawn": {"Life": {"health": 5}, "HealthRegeneration": {}}, "count": 500},
    {"spawn": {"Life": {"health": 5}, "HealthRegeneration": {}, "StopRegeneration": {}}, "as": "troll"},
    {"update": 1, "times": 3},
    {"expect": {"troll.Life.health": 8}}]})"),
              {"left as it is by the step at line 4, time 3 of 3", "regeneration -> troll",
               "StopRegeneration    stops it", "skipped"});
}

TEST_CASE("paths reach every kind of field, and names bind handles") {
  CHECK(play(R"({"steps": [
    {"spawn": {}, "as": "a"},
    {"spawn": {"Kit": {"owner": "a", "allies": ["a", null, "world"], "ratio": 0.1, "prices": {"x.y": 2}, "mood": "angry"}}, "as": "b"},
    {"attach": "Kit", "to": "world", "with": {"owner": "b"}},
    {"expect": {"b.Kit.owner": "a", "b.Kit.allies": ["a", null, "world"], "b.Kit.allies.2": "world", "b.Kit.ratio": 0.1,
                "b.Kit.prices.x.y": {"max": 2}, "b.Kit.prices.z": null, "b.Kit.prices": {"x.y": 2}, "b.Kit.mood": "angry", "world.Kit.owner": "b"}},
    {"spawn": {"Life": {"max": 1e12}}, "as": "a"},
    {"dispatch": "damaged", "to": "a", "data": {"amount": 1}},
    {"expect": {"a.Life.health": 1e12, "event.unheardOf": 0, "event.source": null}}]})",
             kitRegistry())
            .empty());
}

TEST_CASE("an expectation that does not hold fails, whatever its kind") {
  for (const char* expectation :
       {R"("a": false)", R"("a.Life": true)", R"("a.Kit.count": 10.0001)", R"("a.Kit.owner": "a")",
        R"("a.Kit.items": ["x"])", R"("a.Kit.prices.x": 0)", R"("a.Kit.count": {"max": 9})",
        R"("event.stoppedBy": "Shield")", R"("event.unheardOf": 1)"}) {
    const std::string steps =
        R"({"steps": [{"spawn": {"Kit": {}}, "as": "a"}, {"dispatch": "healed", "to": "a"}, {"expect": {)";
    expectParts(play(steps + expectation + "}}]}", kitRegistry()), {"error: expected"});
  }
}

TEST_CASE("a mistake in a step is an error at load") {
  const std::vector<std::pair<std::string, Strings>> cases{
      {R"({"spwan": {}})", {"did you mean \"spawn\""}},
      {R"({"spawn": {}, "destroy": "a"})", {"one thing"}},
      {R"({"spawn": {}, "as": "world"})", {"taken"}},
      {R"({"spawn": {}, "as": "a.b"})", {"no dot"}},
      {R"({"dispatch": "damaged"})", {"needs \"to\""}},
      {R"({"dispatch": "damaged", "to": "a", "data": {"amount": -1}})", {"at least 0"}},
      {R"({"dispatch": "damaged", "to": "a", "data": {"source": "b"}})", {"binds the name \"b\""}},
      {R"({"dispatch": "damaged", "to": "a"}, {"expect": {"event.delt": 0}})", {"did you mean \"dealt\""}},
      {R"({"expect": {"event.dealt": 0}})", {"there has been none"}},
      {R"({"expect": {"a.Life.health": {}}})", {"a range needs"}},
      {R"({"expect": {"a.Life": 1}})", {"true or false"}},
      {R"({"update": -1})", {"not negative"}},
      {R"({"attach": "Armor", "to": "a", "for": -1})", {"\"for\"", "not negative"}},
      {R"({"destroy": "world"})", {"cannot be destroyed"}},
  };
  for (const auto& [step, parts] : cases)
    expectParts(diagnose(R"({"steps": [{"spawn": {}, "as": "a"}, )" + step + "]}"), parts);
}

TEST_CASE("a trace shows changes, nesting, the stop and who was skipped") {
  World world(standardRegistry());
  const Entity orc = world.spawn(Life{}, Shield{});
  const Entity hero = world.spawn(Life{}, SpikedArmor{});
  TraceLog log(world);
  log.nameBy([&](Handle entity) { return entity == hero.handle() ? "hero" : ""; });
  hero.dispatchEvent(events::damaged, {.amount = 30, .source = orc});
  CHECK(log.str() ==
        "damaged -> hero {amount 30, source entity#1}\n"
        "     0 Life           health 100 -> 70, dealt 0 -> 30\n"
        "  -100 SpikedArmor\n"
        "       damaged -> entity#1 {amount 6, source hero, reflected}\n"
        "          200 Shield  value 100 -> 94, amount 6 -> 0, absorbed 0 -> 6, stops it\n"
        "            0 Life    skipped: stopped\n");
}

TEST_CASE("the cap on a step's trace holds within one update") {
  const Scenario scenario = parseScenario(standardRegistry(), R"x({
    "components": {"Drip": {"rules": [{"every": 0.001, "do": "dispatch(self, 'healed')"}]}},
    "steps": [{"spawn": {"Life": {}, "Drip": {}}, "as": "hero"}, {"update": 5}]})x",
                                          "a.json");
  const std::string trace = replay(scenario, {.trace = true}).trace;
  CHECK(std::ranges::count(trace, '\n') == 2002);
  expectParts(trace, {"healed -> hero", "ends here"});
}
