// Rules as text: what a file may look like, and what is said of its mistakes. tests/scenarios/text has it at work.

#include <algorithm>
#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

std::string mistakesIn(std::string_view rules, std::string_view json = "{}") {
  return errorOf<LoadError>([&] { loadRules(rules, json); });
}

int errorsIn(std::string_view report) {
  int errors = 0;
  for (std::size_t at = 0; (at = report.find(": error: ", at)) != std::string::npos; ++at) ++errors;
  return errors;
}

/// The field `result` of a new Probe, after it has got `go`.
Value resultOf(const std::string& rules) {
  World world(loadRules("event go\n" + rules, R"({"prefabs": {"probe": {"components": {"Probe": {}}}}})").registry());
  const Entity probe = world.spawn(world.prefab("probe"));
  probe.dispatchEvent("go");
  return probe.read("Probe", "result");
}

}  // namespace

TEST_CASE("rules file: a statement goes on inside brackets and after an operator") {
  CHECK(resultOf(R"(component Probe { result = 0; on go {
    result = max(1,
      2) + // A comment may follow the operator.
      [3,
       4][1] *
      10
    if result > 40 &&
       result < 50
    {
      result += 100
    }
    else { result = 0 }
  } })") == 142);
}

TEST_CASE("rules file: any line ends, tabs, a byte order mark and UTF-16 read alike") {
  const std::string plain = "event go\ncomponent Probe {\n\tresult = ''\n\ton go { result = 'a' +\n 1 }\n}";
  std::string windows;
  std::string wide = "\xff\xfe";
  for (const char letter : plain) {
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    wide += {letter, '\0'};
  }
  const std::string json = R"({"prefabs": {"probe": {"components": {"Probe": {}}}}})";
  for (const std::string& form : {plain, "\xef\xbb\xbf" + windows, wide}) {
    World world(loadRules(form, json).registry());
    const Entity probe = world.spawn(world.prefab("probe"));
    probe.dispatchEvent("go");
    CHECK(probe.read("Probe", "result") == "a1");
  }
}

TEST_CASE("rules file: a game's own names hide the words of the grammar") {
  for (const std::string word : {"while", "return", "continue", "on", "every", "modify", "always", "priority",
                                 "choices", "function", "component", "prefabs", "permutations"}) {
    INFO(word);
    CHECK(resultOf("component Probe {\n result = 0\n " + word + " = 3\n on go {\n" + word + " += 1\n result = " + word +
                   " * 2\n }\n}") == 8);
  }
}

TEST_CASE("rules file: docs reach the reference") {
  const Registry registry =
      loadRules("/// Two\n/// lines.\ncomponent A {\n // No doc.\n /// Of b.\n b = 1\n c = 2\n}").registry();
  const TypePtr type = registry.findComponent("A");
  CHECK(type->doc == "Two lines.");
  CHECK(type->findField("b")->doc == "Of b.");
  CHECK(type->findField("c")->doc.empty());
}

TEST_CASE("rules file: each mistake gives one error, at its place, which says what to write") {
  const auto inRule = [](const std::string& code) {
    return "component A {\n n = 0\n on healed {\n" + code + "\n }\n}";
  };
  const std::vector<std::pair<std::string, Strings>> cases{
      {"compnent A {}", {"game.rules:1:1", "did you mean \"component\""}},
      {"{\"prefabs\": {}}", {"looks like JSON"}},
      {"component A {\n on healed {\n  stop()\n}\ncomponent B {}", {"game.rules:2:12", "never closed"}},
      {"component A { n: numbr }", {"1:18", "did you mean \"number\""}},
      {"component A { n: 3 }", {"write n = "}},
      {"component A { n = 1 + 2 }", {"a default is a literal"}},
      {"component A { n = 1 {mni: 0} }", {"1:22", "did you mean \"min\""}},
      {"component A { on healed priorty 3 {} }", {"did you mean \"priority\""}},
      {"function f(n) {}", {"n: number"}},
      {"function f(n: number) { if n > 0 { return 1 } }", {"return"}},
      {"function f(n: number) { if n > 0 { return 1 }; return 'a' }", {"number", "text"}},
      {"choices Mood { calm, angry }\nfunction f(m: Mood) {}\nfunction g() { f('angyr') }",
       {"3:18", "did you mean \"angry\""}},
      {"choices Mood { calm, calm }", {"calm"}},
      {inRule("n = count([u for u in children(self) if u.Life.max = 3])"), {"game.rules:4:", "write =="}},
      {inRule("n = count([u for u in children(self) if dead(u) and dead(u)])"), {"write && for and"}},
      {inRule("n = first(children(self)).n"), {".A.n"}},
      {inRule("n = 1\n+ 2"), {"5:1", "end of the line before"}},
      {inRule("n++"), {"n += 1"}},
      {inRule("if n > 0 {} elif n < 0 {}"), {"else if"}},
      {inRule("for (i in range(3)) {}"), {"no brackets"}},
      {inRule("continue"), {"loop"}},
      {inRule("return 3"), {"return"}},
      {inRule("n = 'a"), {"4:5", "no closing quote"}},
      {inRule(std::string(100, '{')), {}},
  };
  for (const auto& [rules, parts] : cases) {
    const std::string said = mistakesIn(rules);
    INFO(rules << "\n" << said);
    expectParts(said, parts);
    CHECK(errorsIn(said) == 1);
  }
}

TEST_CASE("rules file: a mistake hides no other, and nothing is blamed for using what it broke") {
  const std::string said = mistakesIn(R"(function twice(n number) { return n * 2 }
compnent Odd {}
component A {
  n = 0
  on healed {
    n = twice(2) +* 1
    n = m
    n = twice(3)
  }
  on died { kil(self) }
})",
                                      R"({"prefabs": {"a": {"components": {"A": {"n": 2}, "Odd": {}}}}})");
  INFO(said);
  for (const char* place : {"rules:1:", "rules:2:", "rules:6:", "rules:7:", "rules:10:"}) expectParts(said, {place});
  CHECK(errorsIn(said) == 5);
}

TEST_CASE("rules file: cut off anywhere, it loads or says why not") {
  const std::string whole = read(source("tests/scenarios/text/data/berserker.rules"));
  int refused = 0;
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    const MemoryFiles files{{"cut.rules", whole.substr(0, size)}};
    Registry registry = standardRegistry();
    const std::string said = errorOf<LoadError>([&] { loadLibrary(registry, {"cut.rules"}, {.files = &files}); });
    INFO(size << ": " << said);
    CHECK(errorsIn(said) <= 1);
    refused += errorsIn(said);
  }
  CHECK(refused > 300);
}

TEST_CASE("rules file: an error in a function shows the calls that led to it") {
  const std::string said = errorOf<RuleError>([] {
    resultOf(
        "function inner(n: number) { return 1 / n }\nfunction outer(n: number) { return inner(n - 1) }\n"
        "component Probe { result = 0; on go { result = outer(1) } }");
  });
  expectParts(said, {"game.rules:2", "game.rules:3", "game.rules:4"});
}

TEST_CASE("rules file: a word that is worked out is checked against the choices in play") {
  const std::string rules =
      "choices Mood { calm, angry }\nfunction pass(m: Mood) { return m }\ncomponent Probe { result: Mood; on go { "
      "result = ";
  CHECK(resultOf(rules + "pass('an' + 'gry') } }") == "angry");
  CHECK(resultOf(rules + "last(Mood) } }") == "angry");
  expectParts(errorOf<RuleError>([&] { resultOf(rules + "pass('an' + 'gyr') } }"); }), {"did you mean \"angry\""});
}

TEST_CASE("rules file: a required field must be given wherever its component or event is made") {
  const std::string rules = "component Spell { power = 0 {required} }\nevent hail { who: entity {required} }\n";
  const auto with = [&](const std::string& code) {
    return mistakesIn(rules + "function f(e: entity) { " + code + " }");
  };
  expectParts(mistakesIn(rules, R"({"prefabs": {"a": {"components": {"Spell": {}}}}})"), {"Spell.power", "required"});
  expectParts(with("attach(e, 'Spell')"), {"Spell.power", "required"});
  expectParts(with("dispatch(e, 'hail')"), {"hail.who", "required"});
  const Library library = loadRules(rules, R"({"prefabs": {"base": {"abstract": true, "components": {"Spell": {}}},
      "a": {"extends": "base", "components": {"Spell": {"power": 0}}}}})");
  CHECK(library.prefab("a").findPart("Spell") != nullptr);
}

TEST_CASE("rules file: prefabs and permutations") {
  World world(loadRules("component Pet {}\ncomponent Probe { names: texts; orders: texts\n on spawned {\n"
                        "names = prefabs('Pet', 'Life')\n"
                        "orders = [p[0] + p[1] + p[2] for p in permutations(['a', 'b', 'c'])] } }",
                        R"({"prefabs": {"probe": {"components": {"Probe": {}}}, "ghost": {"components": {"Pet": {}}},
      "pet": {"abstract": true, "components": {"Pet": {}, "Life": {}}}, "fish": {"extends": "pet"}, "ant": {"extends": "pet"}}})")
                  .registry());
  const Entity probe = world.spawn(world.prefab("probe"));
  CHECK(probe.read("Probe", "names") == Value::List{"ant", "fish"});
  CHECK(probe.read("Probe", "orders") == Value::List{"abc", "acb", "bac", "bca", "cab", "cba"});
  expectParts(errorOf<RuleError>([] {
                resultOf("component Probe { result = 0; on go { result = count(permutations(range(12))) } }");
              }),
              {"limit"});
}

TEST_CASE("rules file: either form patches the other, from an archive too") {
  const MemoryFiles files{
      {"game/a.rules",
       "choices Mood { calm }\nfunction bonus(n: number) { return n + 1 }\nevent go\n"
       "component Probe { result = 0 {max: 500}; mood: Mood; on go { result = bonus(result) * factor() } }"},
      {"game/b.json", R"({"functions": {"factor": {"returns": "1"}, "bonus": {"patch": true, "returns": "n + 2"}},
          "components": {"Probe": {"patch": true, "fields": {"result": 10}}},
          "prefabs": {"probe": {"components": {"Probe": {"mood": "wild"}}}}})"},
      {"mod/c.rules",
       "patch choices Mood { wild }\npatch function factor() { return 10 }\n"
       "patch component Probe { on go priority -1 { result += 1 } }"}};
  Registry registry = standardRegistry();
  loadLibrary(registry, {"game", "mod"}, {.files = &files});
  World world(registry);
  const Entity probe = world.spawn(world.prefab("probe"));
  probe.dispatchEvent("go");
  CHECK(probe.read("Probe", "result") == 121);
  probe.dispatchEvent("go");
  CHECK(probe.read("Probe", "result") == 500);
}

TEST_CASE("rules file: it is watched, and live entities take its new rules") {
  const Folder folder;
  write("game/units.json", R"({"prefabs": {"orc": {"components": {"Life": {}, "Hide": {}}}}})");
  write("game/hide.rules", "component Hide { on damaged priority 9 { event.amount -= 1 } }");
  Registry registry = standardRegistry();
  FileWatch watch;
  const Library old = loadLibrary(registry, {"game"}, {.watch = &watch});
  World world(registry);
  const Entity orc = world.spawn(old.prefab("orc"));
  CHECK(!watch.changed());
  write("game/hide.rules", "component Hide { thick = 4; on damaged priority 9 { event.amount -= thick } }");
  CHECK(watch.changed());
  refreshEntities(world, old, loadLibrary(registry, {"game"}));
  orc.dispatchEvent(events::damaged, {.amount = 10});
  CHECK(orc.read(&Life::health) == 94);
}
