#include "tools/balance.hpp"

using namespace rondel;
using namespace test;

namespace {

std::string outcomeOf(const char* first, const char* second, const char* file = "units.json") {
  const Value duel = Barracks::json({"duel", first, second, file, "--runs", "10"});
  return toJson(at(duel, "wins")) + ' ' + toJson(at(duel, "draws"));
}

void expectWithin(const Value& rate, double odds) {
  CHECK(at(rate, "low").as<double>() < odds);
  CHECK(at(rate, "high").as<double>() > odds);
  CHECK(at(rate, "high").as<double>() - at(rate, "low").as<double>() < 0.02);
}

void writeShard(const std::string& file, const std::string& shard, const Strings& more = {"--runs", "1000"}) {
  Strings arguments{"duel", "archer", "novice", "units.json", "--shard", shard, "--json", "-o", file};
  arguments.insert(arguments.end(), more.begin(), more.end());
  REQUIRE(cli(arguments).status == 0);
}

}  // namespace

TEST_CASE_METHOD(Barracks, "in a duel, attacks that are due at the same instant all land") {
  CHECK(outcomeOf("orc", "orc") == "[0, 0] 10");
  CHECK(outcomeOf("orc", "ogre") == "[0, 10] 0");
  CHECK(outcomeOf("ogre", "orc") == "[10, 0] 0");
  // Its seventh attack, six times 0.1 s in, comes with the ogre's third at twice 0.3 s.
  write("a.json",
        R"({"include": "units.json", "prefabs": {"ogre": {"patch": true, "components": {"Life": {"max": 70}}}}})");
  CHECK(outcomeOf("ogre", "orc", "a.json") == "[0, 0] 10");
  expectParts(
      cli({"duel", "orc", "ogre", "units.json"}).out,
      {"10000 runs", "ogre wins  10000  100.00%  99.96% to 100.00%", "health left when ogre wins  30", "no dice"});
}

TEST_CASE_METHOD(Barracks, "a duel whose odds are known falls within its intervals") {
  // In each round one hits with 1/2 and the other with 1/4, and some hit comes in 5/8 of the rounds.
  const Value duel = json({"duel", "archer", "novice", "units.json", "--runs", "20000"});
  expectWithin(at(duel, "winRates").items()[0], 3.0 / 5);
  expectWithin(at(duel, "winRates").items()[1], 1.0 / 5);
  expectWithin(at(duel, "drawRate"), 1.0 / 5);
  CHECK(toJson(at(duel, "seconds")) == R"({"p5": 0, "p25": 0, "p50": 0, "p75": 1, "p95": 3})");
  // The same holds for one that is destroyed in the middle of a hit.
  expectWithin(at(json({"duel", "vase", "vase", "units.json", "--runs", "20000"}), "drawRate"), 1.0 / 3);
}

TEST_CASE_METHOD(Barracks, "neither of two attacks at one instant stuns the other away") {
  write(
      "a.json",
      R"x({"include": "units.json", "prefabs": {"basher": {"extends": "orc", "components": {"Bash": {}}}}, "components": {
    "Dazed": {"rules": [{"on": "attack", "priority": 2000, "do": "stop()"}]},
    "Bash": {"rules": [{"on": "attack", "priority": -1, "do": "attach(event.target, 'Dazed', {}, 0.15)"}]}}})x");
  CHECK(outcomeOf("basher", "basher", "a.json") == "[0, 0] 10");
  const auto healthLeft = [](const char* first, const char* second, std::size_t side) {
    return at(at(json({"duel", first, second, "a.json", "--runs", "1"}), "healthLeft").items()[side], "p50");
  };
  CHECK(healthLeft("basher", "orc", 0) == 50);
  CHECK(healthLeft("orc", "basher", 1) == 50);
  REQUIRE(cli({"duel", "basher", "orc", "a.json", "--scenario", "1", "-o", "one.json"}).status == 0);
  CHECK(cli({"run", "one.json"}).status == 0);
}

TEST_CASE_METHOD(Barracks, "a quick unit goes on past a thousand attacks while its opponent has made fewer") {
  write("a.json",
        R"({"prefabs": {"wasp": {"components": {"Life": {"max": 1000}, "Attack": {"damage": 1, "cooldown": 0.01}}},
    "bear": {"components": {"Life": {"max": 1100}, "Attack": {"damage": 10}}}}})");
  CHECK(outcomeOf("wasp", "bear", "a.json") == "[10, 0] 0");
}

TEST_CASE_METHOD(Barracks, "two that cannot hurt each other draw") {
  write("a.json", R"({"prefabs": {"monk": {"components": {"Life": {}, "Attack": {}}}}})");
  CHECK(at(json({"duel", "monk", "monk", "a.json", "--runs", "3"}), "stalemates") == 3);
}

TEST_CASE_METHOD(Barracks, "any split into threads and shards gives the same result") {
  const auto whole = [](const char* threads, const char* form) {
    return cli({"duel", "archer", "novice", "units.json", "--runs", "1000", "--threads", threads, form}).out;
  };
  CHECK(whole("1", "--json") == whole("7", "--json"));
  for (const int shards : {1, 3, 16}) {
    Strings merge{"merge"};
    for (int shard = shards; shard >= 1; --shard)
      writeShard(merge.emplace_back(std::to_string(shard) + ".json"),
                 std::to_string(shard) + '/' + std::to_string(shards));
    CHECK(cli(merge).out == whole("2", "--strict"));
    merge.emplace_back("--json");
    CHECK(cli(merge).out == whole("2", "--json"));
  }
  writeShard("1.json", "1/2", {"--runs", "1"});
  writeShard("2.json", "2/2", {"--runs", "1"});
  CHECK(at(json({"merge", "1.json", "2.json"}), "runs") == 1);
}

TEST_CASE_METHOD(Barracks, "merge refuses shards that are missing, repeated, mismatched or damaged") {
  writeShard("1.json", "1/3");
  writeShard("2.json", "2/3");
  expectRefusal({"merge", "2.json"}, {"2 shards are missing: 1/3, 3/3"});
  expectRefusal({"merge", "1.json", "2.json", "1.json"}, {"shard 1/3 is repeated"});
  const Strings all{"merge", "1.json", "2.json", "3.json"};
  writeShard("3.json", "3/3", {"--runs", "1000", "--seed", "4"});
  expectRefusal(all, {"3.json does not match 1.json", "--seed is 4, not 0"});
  writeShard("3.json", "3/3", {"--runs", "999"});
  expectRefusal(all, {"--runs is 999, not 1000"});
  writeShard("3.json", "3/4");
  expectRefusal(all, {"one of 4 shards, not of 3"});
  write("patch.json", R"({"prefabs": {"novice": {"patch": true, "components": {"Aim": {"odds": 0.3}}}}})");
  writeShard("3.json", "3/3", {"--runs", "1000", "patch.json"});
  expectRefusal(all, {"other prefabs or rules"});
  write("3.json", cli({"duel", "orc", "ogre", "units.json", "--json"}).out);
  expectRefusal(all, {R"("orc" against "ogre", not "archer" against "novice")"});
  write("3.json", "{\"runs\": 1" + read("2.json").substr(9));
  expectRefusal(all, {"3.json is not a result", "do not add up"});
  write("3.json", cli({"duel", "orc", "ogre", "units.json"}).out);
  expectRefusal(all, {"3.json:1", "duel --json"});
  expectRefusal({"merge", "1.json", "2.json", "-o", "./1.json"}, {"would write over"});
  std::string documented = read("units.json");
  write("units.json", documented.insert(documented.find(R"("fields": {"odds")"), R"("doc": "May miss.", )"));
  writeShard("3.json", "3/3");
  CHECK(cli(all).status == 0);
  expectRefusal({"merge", "units.json"}, {"units.json is not a result"});
}

TEST_CASE_METHOD(Barracks, "any single run can be written as a scenario, which ends as that run did") {
  std::filesystem::create_directory("runs");
  for (const char* first : {"archer", "vase", "orc"}) {
    int wins = 0;
    for (int run = 1; run <= 20; ++run) {
      REQUIRE(cli({"duel", first, "vase", "units.json", "--seed", "5", "--scenario", std::to_string(run), "-o",
                   "runs/one.json"})
                  .status == 0);
      const Ran ran = cli({"run", "runs/one.json", "--strict"});
      INFO(ran.out << ran.err);
      CHECK(ran.status == 0);
      wins += at(readJson("runs/one.json"), "doc").as<std::string>().ends_with("a draw.") ? 0 : 1;
      std::filesystem::remove("runs/one.json");
    }
    CHECK(at(json({"duel", first, "vase", "units.json", "--seed", "5", "--runs", "20"}), "draws") == 20 - wins);
  }
}

TEST_CASE_METHOD(Barracks, "a duel says what is wrong with its input") {
  expectRefusal({"duel", "orc", "wall", "units.json"}, {"\"wall\" cannot attack: it has no Attack"});
  write("a.json",
        R"({"include": "units.json", "prefabs": {"blur": {"extends": "orc", "components": {"Attack": {"cooldown": 0}}},
    "ghost": {"extends": "orc", "components": {"Life": null}}, "clumsy": {"extends": "orc", "components": {"Fumble": {}}}},
    "components": {"Fumble": {"rules": [{"on": "attack", "do": "event.amount /= roll(1, 400) - 1"}]}}})");
  expectRefusal({"duel", "blur", "orc", "a.json"}, {"a.json:1", "\"blur\" has a cooldown of 0"});
  expectRefusal({"duel", "orc", "ghost", "a.json"}, {"it has no Life"});
  for (const char* shard : {"0/2", "3/2", "2", "1/0", "a/b"})
    expectRefusal({"duel", "orc", "orc", "a.json", "--shard", shard}, {"--shard"});
  expectRefusal({"duel", "orc", "orc", "a.json", "--runs", "0"}, {"--runs"});
  expectRefusal({"duel", "orc", "orc", "a.json", "--threads", "0"}, {"--threads"});
  expectRefusal({"duel", "clumsy", "orc", "a.json"}, {"a.json:3", "division by zero", "in run "});
  CHECK(cli({"duel", "clumsy", "orc", "a.json", "--threads", "1"}).err ==
        cli({"duel", "clumsy", "orc", "a.json", "--threads", "9"}).err);
}

TEST_CASE_METHOD(Barracks, "a duellist that is killed by an attack of the same instant still lands all its hits") {
  write("a.json",
        R"({"prefabs": {"mantis": {"components": {"Life": {"max": 30}, "Attack": {"damage": 10, "hits": 3}}}}})");
  CHECK(outcomeOf("mantis", "mantis", "a.json") == "[0, 0] 10");
}

TEST_CASE_METHOD(Barracks, "a run's scenario replays whatever the game's own components are called or hear") {
  write(
      "a.json",
      R"x({"include": "units.json", "prefabs": {"odd": {"extends": "orc", "components": {"Hex": {}, "DuelCue": {}}}}, "components": {
    "DuelCue": {"rules": [{"on": "componentAttached", "do": "self.Life.health -= 25"}]},
    "Hex": {"rules": [{"on": "attack", "priority": 1, "do": "event.amount = self.Life.health / 4"}]}}})x");
  REQUIRE(cli({"duel", "ogre", "odd", "a.json", "--scenario", "1", "-o", "one.json"}).status == 0);
  CHECK(cli({"run", "one.json", "--strict"}).status == 0);
}

TEST_CASE_METHOD(Barracks, "merge tells rules apart that differ in a field called doc") {
  for (const char* part : {R"("components": {"Note": {"fields": {"doc": X}}})",
                           R"("components": {"Note": {"fields": {"map": {"default": {"doc": X}}}}})",
                           R"("prefabs": {"a": {"components": {"Resistance": {"factors": {"doc": X}}}}})",
                           R"("events": {"attack": {"n": {"default": 0, "max": X}}})"}) {
    for (const std::string shard : {"1", "2"}) {
      std::string text = '{' + std::string(part) + '}';
      write("more.json", text.replace(text.find('X'), 1, shard));
      writeShard(shard + ".json", shard + "/2", {"--runs", "2", "more.json"});
    }
    expectRefusal({"merge", "1.json", "2.json"}, {"other prefabs or rules"});
  }
}

TEST_CASE_METHOD(Barracks, "a slime that spawns slimes meets a limit that can be raised") {
  write("a.json", R"x({"components": {"Split": {"rules": [{"every": 1, "do": "spawn('slime')"}]}},
    "prefabs": {"slime": {"components": {"Life": {}, "Attack": {}, "Split": {}}}}, "steps": [{"spawn": "slime"}, {"update": 1, "times": 8}]})x");
  for (Strings command : {Strings{"duel", "slime", "slime"}, {"matrix"}, {"run", "--json", "--max-entities", "255"}}) {
    if (command.front() != "run") command.insert(command.end(), {"--max-entities", "255"});
    command.emplace_back("a.json");
    expectParts(cli(command).err, {"cannot spawn \"slime\"", "255", "--max-entities"});
  }
  CHECK(cli({"run", "a.json", "--max-entities", "256"}).status == 0);
}
