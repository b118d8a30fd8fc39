#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

std::string swordFight(const std::string& lastSteps) {
  return R"x({"tables": {"edge": {"steel": 3}}, "components": {"Sword": {"fields": {"base": 8, "metal": "steel", "wear": {"default": 4, "max": 5}}, "rules": [
    {"on": "attack", "priority": 500, "if": "base > 9 || alive(event.target)", "do": ["let d20 = roll(1, 20)",
      "event.amount = floor((d20 + base + edge[metal]) * 1.5)", "wear += 1 + roll(2, 1)", {"if": "base < 0 && chance(1)", "do": "stop()"},
      {"for": "u", "in": "[null, event.target]", "do": "dispatch(u, 'healed', {amount: base})"}]}]}},
    "steps": [{"spawn": {"Attack": {}, "Sword": {}}, "as": "hero"}, {"spawn": {"Life": {}}, "as": "orc"},
      {"dispatch": "attack", "to": "hero", "data": {"target": "orc"}},)x" +
         lastSteps + "]}";
}

const char* const formula = "event.amount = floor((12 + 8 + 3) * 1.5) = 34";

}  // namespace

TEST_CASE("--explain shows each statement, die, condition, clamp and lost dispatch") {
  const Folder folder;
  write("a.json", swordFight(R"({"expect": {"orc.Life.health": 66}})"));
  expectParts(cli({"run", "a.json", "--explain"}).out,
              {"500 Sword", "alive(orc) = true", "if base > 9 || alive(event.target): 8 > 9 || true is true",
               "d20 = roll(1, 20) = 12", "edge[\"steel\"] = 3", formula, "2d1 fall as 1, 1", "wear = 4 + (1 + 2) = 7",
               "wear cannot be 7: its most is 5", "8 < 0 && chance(1) is false", "u = null", "healed reaches nobody",
               "u = orc", "dispatch(orc, 'healed', {amount: 8})", "healed -> orc", "PASS"});
  const std::string plain = cli({"run", "a.json", "--trace"}).out;
  expectParts(plain, {"500 Sword", "wear 4 -> 5"});
  for (const char* noise : {"d20", "false", "nobody"}) CHECK(plain.find(noise) == std::string::npos);
}

TEST_CASE("a failure and the report explain the step at fault") {
  expectParts(play(swordFight(R"({"expect": {"orc.Life.health": 1}})")), {"but it is 66", formula});
  expectParts(play(swordFight(R"x({"check": "orc.Life.health < sum([u.Life.max for u in entities('Life')]) / 2"})x")),
              {"to be true", "orc.Life.health = 66", "entities('Life') = [orc]", "sum([100]) = 100",
               "66 < 100 / 2 = false", formula});
  const Folder folder;
  write("a.json", swordFight(R"({"repeat": [{"advance": 1}, {"check": "time < 3"}], "times": 5})"));
  cli({"report", "a.json", "-o", "a.html"});
  expectParts(read("a.html"), {"\"found\": {\"number\": 6", formula});
}

TEST_CASE("repeat: rounds nest, an expectation fails once, and running out is an error") {
  const auto run = [](const std::string& steps) {
    return replay(parseScenario(standardRegistry(), R"({"steps": [{"spawn": {"Life": {}}, "as": "a"}, )" + steps + "]}",
                                "a.json"),
                  {.trace = true, .checkRestore = true});
  };
  const std::string hit = R"({"dispatch": "damaged", "to": "a", "data": {"amount": 1}})";
  CHECK(run(R"({"repeat": [{"repeat": [)" + hit + R"(], "times": 3}, {"repeat": [)" + hit +
            R"(], "times": 0}], "times": 4},
               {"repeat": [)" +
            hit + R"(], "until": "true"}, {"repeat": [)" + hit + R"(], "times": 8, "until": "a.Life.health == 80"},
               {"expect": {"a.Life.health": 80}})")
            .passed());

  const Replay failed = run(R"({"repeat": [)" + hit + R"(, {"expect": {"a.Life.health": {"min": 97}}}], "times": 9})");
  REQUIRE(failed.failures.size() == 1);
  CHECK(failed.expectations == 9);
  expectParts(failed.failures[0].str(), {"it is 96", "from 97", "health 97 -> 96"});

  const Replay endless = run(R"({"repeat": [{"update": 1}], "until": "false"})");
  expectParts(endless.error.value_or(Diagnostic{}).message, {"10000 rounds"});
  CHECK(endless.time == 10'000);
}

TEST_CASE("do: the queue runs after each call") {
  CHECK(
      play(R"x({"steps": [{"spawn": {"Life": {}, "DestroyOnDeath": {}}, "as": "a"}, {"spawn": {"Life": {}}, "as": "b"},
    {"do": ["kill(a, b)", "b.Life.health = alive(a) ? 1 : 2"]}, {"expect": {"b.Life.health": 2}}]})x")
          .empty());
}

TEST_CASE("the balance tools start from the library's world, and tell its tables apart") {
  const Folder folder;
  const auto library = [](const std::string& bonus) {
    write("units.json", R"({"tables": {"t": {"doc": )" + bonus +
                            R"(}}, "world": {"Sky": {"wind": 5}}, "components": {"Sky": {"fields": {"wind": 0}},
      "Sail": {"rules": [{"on": "attack", "priority": 5, "do": "event.amount += world.Sky.wind * t.doc"}]}},
      "prefabs": {"ship": {"components": {"Life": {}, "Attack": {}, "Sail": {}}}}})");
  };
  library("5");
  expectParts(cli({"matrix", "units.json", "--csv"}).out, {"ship,ship,4,"});
  write("1.txt", cli({"duel", "ship", "ship", "units.json", "--shard", "1/2", "--json"}).out);
  library("6");
  write("2.txt", cli({"duel", "ship", "ship", "units.json", "--shard", "2/2", "--json"}).out);
  CHECK(cli({"merge", "1.txt", "2.txt"}).status == 2);
}
