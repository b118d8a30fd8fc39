#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Project {
  Project() {
    write("p/units.json", R"({"prefabs": {"orc": {"components": {"Life": {"max": 60}}}}})");
    write(
        "p/good.json",
        R"({"include": "units.json", "steps": [{"spawn": "orc", "as": "a"}, {"spawn": "orc", "as": "b"}, {"destroy": "b"}]})");
  }
  static void addFailing(const char* file = "p/bad.json") {
    write(file, R"({"steps": [{"spawn": {}, "as": "</b>&"}, {"expect": {"</b>&": false}}]})");
  }

  Folder folder;
};

}  // namespace

TEST_CASE("the demo, --help and --version work from any folder, with any registry") {
  const Folder folder;
  expectParts(cli({"demo"}, Registry()).out, {"damaged -> hero", "Shield", "PASS"});
  expectParts(cli({"--help"}).out, {"demo", "run", "check", "Exit status"});
  expectParts(cli({"run", "--help"}).out, {"--trace", "--junit"});
  expectParts(cli({"--version"}).out, {"rondel 1."});
}

TEST_CASE_METHOD(Project, "bad usage exits with 2, and says why on standard error") {
  const std::vector<std::pair<Strings, std::string>> cases{
      {{}, "rondel [OPTIONS] [SUBCOMMAND]"},
      {{"rnu"}, "did you mean \"run\""},
      {{"run"}, "PATH is required"},
      {{"run", "p", "--seed", "-1"}, "--seed"},
      {{"run", "p/god.json"}, "did you mean \"good.json\""},
      {{"run", "p/units.json"}, "found no scenario"},
      {{"run", "p", "--junit", "nowhere/a.xml"}, "cannot write"},
      {{"show", "ork", "p"}, "did you mean \"orc\""},
  };
  for (const auto& [arguments, words] : cases) {
    const Ran ran = cli(arguments);
    CHECK(ran.status == 2);
    expectParts(ran.err, {words});
  }
}

TEST_CASE_METHOD(Project, "run goes on past a bad scenario, and the worst status wins") {
  CHECK(cli({"run", "p"}).status == 0);
  addFailing();
  CHECK(cli({"run", "p"}).status == 1);
  CHECK(cli({"check", "p"}).status == 0);
  write("p/broken.json", "{");
  const Ran ran = cli({"run", "p"});
  CHECK(ran.status == 2);
  expectParts(ran.out, {"FAIL p/bad.json", "ERROR p/broken.json", "PASS p/good.json", "1 passed, 2 failed"});
}

TEST_CASE_METHOD(Project, "--json gives one line with every name and every field") {
  write("result.json", cli({"run", "p", "--json", "--trace"}).out);
  const Value result = readJson("result.json");
  CHECK(*result.find("passed") == true);
  CHECK(toJson(*result.find("entities")) == R"({"a": {"Life": {"max": 60, "health": 60}}, "b": null})");
  CHECK(cli({"run", "p", "--json", "--seed", "1"}).out != cli({"run", "p", "--json"}).out);
}

TEST_CASE_METHOD(Project, "--junit keeps users' text as text") {
  addFailing("p/<a>.json");
  cli({"run", "p", "--junit", "out.xml"});
  const std::string xml = read("out.xml");
  expectParts(xml, {R"(tests="2" failures="1" errors="0")", "p/&#60;a&#62;.json",
                    "<failure message=\"expected &#60;/b&#62;&#38;"});
  CHECK(xml.find("</b>") == std::string::npos);
}

TEST_CASE("init writes a project that runs cleanly, and overwrites nothing") {
  const Folder folder;
  CHECK(cli({"init", "my/game"}).status == 0);
  CHECK(cli({"run", "my/game", "--strict"}).status == 0);
  write("my/game/units.json", "mine");
  expectParts(cli({"init", "my/game"}).out, {"kept my/game/units.json"});
  CHECK(read("my/game/units.json") == "mine");
}

TEST_CASE("show gives where each value came from, and each chain in running order") {
  const Folder folder;
  write(
      "a.json",
      "{\"prefabs\": {\"base\": {\"abstract\": true, \"components\": {\n\"Life\": {\"max\": 10},\n\"Shield\": {}}}}}");
  write("b.json",
        "{\"prefabs\": {\"orc\": {\"extends\": \"base\", \"components\": {\n\"Life\": {\"max\": {\"$add\": 5}, "
        "\"$priority\": {\"damaged\": 300}}}}}}");
  expectParts(cli({"show", "orc", "a.json", "b.json"}).out,
              {"base", "max", "15", "b.json:2  orc: $add 5", "after a.json:2  base: 10", "health", "follows max",
               "damaged\n   300 Life\n   200 Shield"});
  CHECK(cli({"show", "base", "."}).status == 0);
}

TEST_CASE("components and schema cover a user's own components") {
  expectParts(cli({"components"}, kitRegistry()).out,
              {"Kit", "Has one of everything.", "count = 10", "at most 1000", "How many.", "\"angry\""});
  expectParts(cli({"schema"}, kitRegistry()).out,
              {"Has one of everything.", "How many.", "\"maximum\": 1000", "[\"calm\", \"angry\"]"});
}

TEST_CASE("the docs' component reference is not stale") {
  INFO("run: tools/run components --markdown -o docs/components.md");
  CHECK(cli({"components", "--markdown"}).out == read(source("docs/components.md")));
}

TEST_CASE("check: a rules file may lean on the scenario that includes it, and its mistakes are still found") {
  const Folder folder;
  write("a.json", R"({"include": ["a.rules"], "tables": {"rate": 2}, "steps": []})");
  write("a.rules", "function speed() { return rate }");
  CHECK(cli({"check", "."}).status == 0);
  write("a.rules", "function speed() { return rat }");
  const Ran ran = cli({"check", "."});
  CHECK(ran.status == 2);
  expectParts(ran.err, {"a.rules:1:27", "\"rate\""});
}

TEST_CASE("the shipped units, rulesets and recipes load with no warning") {
  CHECK(cli({"check", "--strict", source("prefabs"), source("docs/examples/cookbook")}).status == 0);
  CHECK(cli({"check", source("docs/examples/cookbook"), source("tests/scenarios/cookbook")}).err.empty());
}

TEST_CASE_METHOD(Project, "run does not pass over a scenario whose steps are misspelt") {
  write("p/typo.json", R"({"step": [{"expect": {"world": false}}]})");
  const Ran ran = cli({"run", "p"});
  CHECK(ran.status == 2);
  expectParts(ran.err, {"did you mean \"steps\""});
  expectParts(cli({"run", "--junit", "p/units.json", "p/good.json"}).err, {"would write XML over"});
}

TEST_CASE_METHOD(Project, "a folder's prefabs show, though one of its rules files needs its scenario's") {
  write("p/hive.rules", "component Hive { on spawned { spawn('bee') } }");
  write("p/hive.json", R"({"include": "hive.rules", "prefabs": {"bee": {}}, "steps": []})");
  expectParts(cli({"show", "orc", "p"}).out, {"Life", "60"});
}
