#include <rondel/tools.hpp>

#include "support/files.hpp"
#include "support/kit.hpp"
#include "support/property.hpp"

using namespace rondel;
using namespace test;

namespace {

/// A component with one rule for `go`, whose statements stand on line 2.
std::string withRule(const std::string& statements, const std::string& rest = "") {
  return R"({"events": {"go": {"n": 0, "ok": false, "word": "", "tags": ["x"]}}, "prefabs": {"bee": {"components": {"Life": {}}}}, )"
         R"("components": {"Hex": {"fields": {"power": {"default": 2, "min": 0, "max": 10}, "tags": ["a"], "table": {"default": {"k": 3}}, )"
         R"("friend": {"type": "entity"}}, "rules": [{"on": "go", "do": [)"
         "\n" +
         statements + "]}]}}" + rest + "}";
}

std::string runRule(const std::string& statements, const std::string& expected) {
  return play(withRule(statements,
                       R"(, "steps": [{"spawn": {"Life": {}, "Kit": {"items": ["i"], "prices": {"p": 4}}}, "as": "b"},
    {"spawn": {"Hex": {"friend": "b"}}, "as": "a"}, {"dispatch": "go", "to": "a"}, {"expect": {)" +
                           expected + "}}]"),
              kitRegistry());
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += text;
  return all;
}

}  // namespace

TEST_CASE("rules: expressions give what the manual says") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"10 - 2 - 3 * 2 / 4", "6.5"},
      {"-power * -(1 + power) % 4", "2"},
      {"min(5, 3, power + 2) + max(1, 2) * abs(-2) + clamp(15, 1, 10)", "17"},
      {"power > 3 ? 1 : power >= 2 ? (true ? 2 : 0) : 3", "2"},
      {"ceil(0.1 * 3 * 10) + ceil(2.1) * 10 + round(-2.5) * 100 + floor(7, 5) * 1000", "4833"},
      {"false && 1 / 0 > 0 || true || 1 / 0 > 0 ? 1 : 0", "1"},
      {"lookup(table, 'k', 9) + lookup(table, 'z', power) + lookup(friend.Kit.prices, 'p', 0) + "
       "lookup(self.Kit.prices, 'p', 1)",
       "10"},
      {"'a' in tags && 'k' in table && 'i' in friend.Kit.items && 'x' in event.tags && !('a' in self.Kit.items) ? 1 : "
       "0",
       "1"},
      {"friend.Kit.count + friend.Kit.ratio + friend.Kit.owner.Life.max + self.Life.max + time", "10.5"},
      {"friend.Kit.mood == 'calm' && friend.Kit.motto != '' && self.Kit.tag == '' && self.Kit.owner == null ? 1 : 0",
       "1"},
      {"has(friend, 'Life') && !has(self, 'Life') && alive(world) && !alive(null) && !stopped() && self != friend ? 1 "
       ": 0",
       "1"},
      {"roll(3, 1) + (chance(1) && !chance(0) ? 1 : 0) + spawn('bee').Life.max", "104"},
  };
  for (const auto& [expression, result] : cases)
    CHECK(runRule("\"event.n = " + expression + '"', "\"event.n\": " + result).empty());
}

TEST_CASE("rules: statements do what the manual says") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"x("let a = power", "power = 7", "a *= 2", {"if": "true", "do": ["let a = 100", "a += 1"]}, "event.n = a + power")x",
       R"("event.n": 11)"},
      {R"x("power += 99", "friend.Life.health += 99", "friend.Kit.count -= 99", "self.Life.max = 1")x",
       R"("a.Hex.power": 10, "b.Life.health": 100, "b.Kit.count": 0)"},
      {R"x("friend.Kit.mood = 'angry'", "friend.Kit.motto = 'hi'", "friend.Kit.items = tags", "friend.Kit.owner = self")x",
       R"("b.Kit.mood": "angry", "b.Kit.motto": "hi", "b.Kit.items": ["a"], "b.Kit.owner": "a")"},
      {R"x("stop()", "event.ok = stopped()", "event.word = 'it\\'s'")x",
       R"("event.ok": true, "event.word": "it's", "event.stoppedBy": "Hex")"},
      {R"x("attach(self, 'Life', {max: 5})", "attach(friend, 'Shield', {value: 9, max: 4}, 1)", "attach(friend, 'Armor', 2)")x",
       R"("a.Life.health": 5, "b.Shield.value": 4, "b.Armor": true)"},
      {R"x("queue(friend, 'damaged', {amount: 5})", "dispatch(friend, 'damaged', {amount: -5})", "event.n = friend.Life.health")x",
       R"("event.n": 100, "b.Life.health": 95)"},
      {R"x("remove(friend, 'Kit')", "destroy(self)", "power += 1", "event.n = power")x",
       R"("b.Kit": false, "a": false, "event.n": 3)"},
      {R"x({"if": "power == 1", "do": "event.n = 1", "else": {"if": "power == 2", "do": "event.n = 2", "else": "event.n = 3"}})x",
       R"("event.n": 2)"},
  };
  for (const auto& [statements, expected] : cases) CHECK(runRule(statements, expected).empty());
}

TEST_CASE("rules: a mistake is reported at load, with the caret inside the expression") {
  const std::vector<std::pair<std::string, Strings>> cases{
      {"event.n = 1 + pwoer", {":2:16:", "did you mean \"power\""}},
      {"event.word = '\\u00e9\\n' * 1", {":2:26:", "must be a number, not text"}},
      {"event.nn = 1", {":2:8:", "declares no value"}},
      {"event.n = self.Lief.max", {":2:17:", "did you mean \"Life\""}},
      {"event.n = self.Life.helth", {":2:22:", "did you mean \"health\""}},
      {"event.n = flor(1)", {":2:12:", "did you mean \"floor\""}},
      {"event.n = (1 + 2", {":2:18:", "expected \")\""}},
      {"event.n = true ? 1 : 'a'", {":2:23:", "must be a number"}},
      {"event.ok = 1 == 'a'", {"cannot compare"}},
      {"event.ok = !1", {"true or false"}},
      {"n = 1", {"did you mean event.n"}},
      {"time = 1", {"can be assigned"}},
      {"power == 1", {"does nothing"}},
      {"stop() stop()", {":2:9:", "expected an operator or the end"}},
      {"event.n = min(1)", {"write min(a, b)"}},
      {"spawn('bea')", {"did you mean \"bee\""}},
      {"dispatch(self, 'damagd')", {"did you mean \"damaged\""}},
      {"dispatch(self, 'damaged', {amount: 1, amount: 2})", {"twice"}},
      {"attach(self, 'Armor', {reduction: true})", {"reduction must be a number"}},
      {"event.n = 1e999", {"out of range"}},
      {"event.n = 1e-999", {"out of range"}},
      {"event.n = " + repeated("(", 65) + "1" + repeated(")", 65), {"64 levels"}},
      {"event.n = " + repeated("-", 5000) + "1", {"64 levels"}},
  };
  for (const auto& [statement, parts] : cases) expectParts(diagnose(withRule('"' + statement + '"')), parts);

  const std::string said = diagnose(withRule("\"let a = nope\",\n\"event.n = a\",\n\"event.n = true\""));
  expectParts(said, {":2:", "nope", ":4:"});
  CHECK(said.find("json:3:") == std::string::npos);
}

TEST_CASE("rules: a bad definition is an error") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("components": {"A": {"fields": {"time": 1}}})", "word of the rule language"},
      {R"("components": {"A": {"fields": {"a b": 1}}})", "could not write the name"},
      {R"("components": {"A": {"fields": {"a": {"ice": 1}}}})", "goes under"},
      {R"("components": {"A": {"fields": {"a": {"default": -1, "min": 0}}}})", "at least 0"},
      {R"("components": {"A": {"fields": {"a": null}}})", "needs a default"},
      {R"("components": {"A": {"rules": [{"do": []}]}})", "needs either"},
      {R"("components": {"A": {"rules": [{"every": 0, "do": []}]}})", "above zero"},
      {R"("components": {"A": {"rules": [{"on": "damagd", "do": []}]}})", "did you mean \"damaged\""},
      {R"("events": {"damaged": {"amount": "much"}})", "already has"},
  };
  for (const auto& [part, words] : cases) expectParts(diagnose('{' + part + '}'), {"error", words});
}

TEST_CASE("rules: a default in quotes is a number if it has a range") {
  const Library library =
      load(R"({"components": {"A": {"fields": {"n": {"default": "3.5", "min": "0"}, "word": "3.5"}}}})");
  CHECK(library.registry().findComponent("A")->field("n").initial == 3.5);
  CHECK(library.registry().findComponent("A")->field("word").initial == "3.5");
  CHECK(library.warnings().size() == 2);
}

TEST_CASE("rules: one that attaches its own component does not keep itself alive") {
  const std::weak_ptr<const void> program =
      load(withRule("\"attach(self, 'Hex')\"")).registry().findComponent("Hex")->handlers.front().context;
  CHECK(program.expired());
}

TEST_CASE("rules: 64 levels are allowed, and a very long flat expression does not overflow the stack") {
  CHECK(runRule("\"event.n = " + repeated("1 + (", 64) + "1" + repeated(")", 64) + '"', R"("event.n": 65)").empty());
  CHECK(runRule("\"event.n = 0" + repeated(" + abs(1)", 30'000) + '"', R"("event.n": 30000)").empty());
  CHECK(runRule("\"event.n = " + repeated("!alive(self) ? 0 : ", 10'000) + "7\"", R"("event.n": 7)").empty());
  CHECK(runRule("\"event.n = 0" + repeated(" + friend.Life.max", 5'000) + '"', R"("event.n": 500000)").empty());
  CHECK(runRule("\"event.n = self" + repeated(".Hex.friend", 5'000) + ".Life.max\"", R"("event.n": 0)").empty());
}

TEST_CASE("rules: a run-time error names the rule, writes nothing, and leaves the world usable") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"power = 1 / (power - 2)", "division by zero"},
      {"power = 1e308 * 10", "not a finite"},
      {"self.Kit.count = 2.5", "fraction"},
      {"power = roll(1, 0)", "cannot roll"},
      {"self.Kit.mood = 'sad'", "\"sad\""},
      {"attach(self, 'Armor', -1)", "duration"},
      {"destroy(world)", "world entity"},
      {"power = floor(1, 0)", "above zero"},
  };
  for (const auto& [statement, words] : cases) {
    const Library library = load(withRule('"' + statement + '"'), kitRegistry());
    World world(library.registry());
    const Entity unit = world.spawn(Kit{}, Life{});
    unit.attachComponent(Instance(world.registry().findComponent("Hex")));
    const std::uint64_t before = world.hash();
    expectParts(errorOf<RuleError>([&] { unit.dispatchEvent("go"); }), {"units.json:2:", "Hex", words});
    CHECK(world.hash() == before);
    unit.dispatchEvent(events::damaged, {.amount = 1});
    CHECK(unit.read(&Life::health) == 99);
  }
}

TEST_CASE("rules: `every` counts from the first attach, whatever the frame rate") {
  CHECK(
      play(
          R"({"components": {"Drip": {"rules": [{"every": 1, "do": "self.Life.health -= 1"}, {"every": 2.5, "do": "self.Life.health -= 10"}]}}, "steps": [
    {"update": 0.7}, {"spawn": {"Life": {}}, "as": "a"}, {"attach": "Drip", "to": "a", "for": 3},
    {"update": 0.5}, {"attach": "Drip", "to": "a", "for": 5}, {"update": 0.5}, {"expect": {"a.Life.health": 99}},
    {"save": "then"}, {"update": 100}, {"expect": {"a.Life.health": 75}},
    {"restore": "then"}, {"update": 0.01, "times": 1000}, {"expect": {"a.Life.health": 75}},
    {"attach": "Drip", "to": "a"}, {"update": 0.9}, {"expect": {"a.Life.health": 75}}]})")
          .empty());
}

TEST_CASE("rules are first-class: in $priority, traces, show, the schema, saves and recordings") {
  const Folder folder;
  write(
      "a.json",
      R"({"events": {"damaged": {"cursed": false}}, "components": {"Hex": {"fields": {"power": {"default": 2, "doc": "How strong."}}, "rules": [
    {"on": "damaged", "priority": 5, "if": "event.cursed", "do": "event.amount *= power"}, {"every": 1, "do": "power += 1"}]}},
    "prefabs": {"witch": {"components": {"Life": {}, "Armor": {}, "Hex": {"$priority": {"damaged": 150}}}}},
    "steps": [{"spawn": "witch", "as": "a"}, {"update": 1.5}, {"dispatch": "damaged", "to": "a", "data": {"amount": 1}}]})");
  expectParts(cli({"run", "a.json", "--explain", "--save", "a.save.json"}).out,
              {"150 Hex  (a.json:2)", "if event.cursed is false", "100 Armor"});
  expectParts(cli({"show", "witch", "a.json"}).out, {"150 Hex  a.json:2"});
  expectParts(cli({"schema", "a.json"}).out, {"How strong.", "cursed"});

  Registry registry = standardRegistry();
  loadLibrary(registry, {"a.json"});
  World world(registry);
  const Entity witch = world.entity(loadWorld(world, "a.save.json").at("a"));
  Recorder recorder(world);
  world.update(0.5);
  witch.dispatchEvent("damaged", {{"amount", 1}, {"cursed", true}});
  CHECK(witch.read(&Life::health) == 95);
  CHECK(replay(parseScenario(standardRegistry(), recorder.str(), "b.json")).hash == world.hash());
  CHECK(recorder.captured().empty());
}

TEST_CASE("rules: a reload gives live components their new rules and fields, and keeps their state") {
  const auto version = [](const std::string& fields, const std::string& statement) {
    return R"({"components": {"Tally": {"fields": {)" + fields + R"(}, "rules": [{"on": "go", "do": ")" + statement +
           R"("}]}},
               "prefabs": {"unit": {"components": {"Tally": {}}}}})";
  };
  const Library first = load(version(R"("count": 0, "step": 1)", "count += step"));
  World world(first.registry());
  const Entity unit = world.spawn(first.prefab("unit"));
  unit.dispatchEvent("go");
  const Snapshot snapshot = world.save();

  const Library second = load(
      version(R"("tags": ["new"], "step": 5, "count": 0)", "count += 'new' in tags ? step * 10 : 0"), first.registry());
  refreshEntities(world, first, second);
  unit.dispatchEvent("go");
  CHECK(unit.read("Tally", "count") == 51);

  world.restore(snapshot);
  for (const Entity one : {unit, world.spawn(first.prefab("unit"))}) one.dispatchEvent("go");
  CHECK(unit.read("Tally", "count") == 11);
  CHECK(world.entities().back().read("Tally", "count") == 10);
}

TEST_CASE("check warns where two components tie and their order changes the result") {
  const auto tie = [](const std::string& rule, const std::string& other) {
    return diagnose(R"({"components": {"Hex": {"fields": {"n": 0}, "rules": [{"on": "damaged", )" + rule +
                    R"(}]}, "Jinx": {"rules": [{"on": "damaged", "priority": 7, "do": "event.amount += 1"}]}},
                       "prefabs": {"a": {"components": {"Hex": {}, ")" +
                    other + R"(": {}}}, "b": {"extends": "a"}}})");
  };
  const std::string said = tie(R"("priority": 7, "do": "event.amount *= 2")", "Jinx");
  expectParts(said, {"warning: Hex and Jinx tie at priority 7", "both write event.amount"});
  CHECK(said.find("warning") == said.rfind("warning"));
  expectParts(tie(R"("priority": 100, "do": "event.amount *= 2")", "Armor"), {"Armor and Hex tie"});
  expectParts(tie(R"x("do": "stop()")x", "Life"), {"Hex can stop Life"});
  CHECK(tie(R"("priority": 7, "do": "n += 1")", "Jinx").empty());
  CHECK(tie(R"("priority": 8, "do": "event.amount *= 2")", "Jinx").empty());
}

TEST_CASE("the standard hit chain, written as rules, gives the same results as the C++ one") {
  Registry registry = standardRegistry();
  loadLibrary(registry, {source("tests/scenarios/hit_chain_rules.json")});
  using Names = std::array<const char*, 4>;
  static constexpr Names fields{"value", "reduction", "health", "fraction"};
  const auto fight = [&](const std::vector<Op>& program, const Names& components) {
    World world(registry);
    std::string log;
    std::array<Entity, 5> units{};
    for (std::size_t index = 1; index < units.size(); ++index) {
      units.at(index) = world.spawn();
      units.at(index).attachEvent(events::died,
                                  [&](Event<Death>& death) { log += "died " + Value(death->source).str(); });
    }
    for (const Op& op : program) {
      const Entity unit = units.at(op[1] % 4 + 1U);
      const std::size_t part = op[2] % 4;
      if (op[0] % 8 < 4) {
        // Attached afresh, as a write that empties the standard Life is a death, and no part of the hit chain.
        Instance component(registry.findComponent(components.at(part)));
        component.set(fields.at(part), op[3] % 64 / (part % 2 == 0 ? 10.0 : 50.0));
        unit.removeComponent(components.at(part));
        unit.attachComponent(component);
      }
      if (op[0] % 16 == 4) unit.removeComponent(components.at(part));
      Damage hit{.amount = op[3] % 32 / 10.0, .source = units.at(op[2] % 5), .piercing = op[0] % 5 == 0};
      const bool stopped = unit.dispatchEvent(events::damaged, hit).stopped();
      log += toJson(Value::List{stopped, hit.amount, hit.absorbed, hit.dealt});
      for (const Entity one : units)
        log += toJson(Value::List{one.read(components[0], fields[0]), one.read(components[2], fields[2])});
    }
    return log;
  };
  forAllPrograms("rules equal C++", [&](const std::vector<Op>& program) {
    RC_ASSERT(fight(program, {"RuleShield", "RuleArmor", "RuleLife", "RuleSpikes"}) ==
              fight(program, {"Shield", "Armor", "Life", "SpikedArmor"}));
  });
}

TEST_CASE("rules: a keyword whose C++ payload was not declared is an error that says so, and no wrong result") {
  const std::string rule = R"("components": {"Hex": {"rules": [{"on": "mend", "do": "event.amount += 1"}]}}})";
  expectParts(diagnose('{' + rule), {"registry.addEvent"});
  World world(load(R"({"events": {"mend": {"amount": 0}}, )" + rule).registry());
  std::string said;
  try {
    world.spawn().dispatchEvent("mend", Healing{});
  } catch (const Error& error) {
    said = error.what();
  }
  expectParts(said, {"\"amount\" is declared as an extra value", "registry.addEvent"});
}

TEST_CASE("rules: a lowered limit takes its field down when the rule ends, however it ends") {
  CHECK(runRule(R"("friend.Life.max = 40", "event.n = friend.Life.health")", R"("event.n": 100, "b.Life.health": 40)")
            .empty());
  CHECK(runRule(R"("friend.Life.max = 40", "friend.Life.max = 120")", R"("b.Life.health": 100)").empty());
  CHECK(runRule(R"x("friend.Life.max = 40", "destroy(friend)")x", R"("b": false)").empty());

  World world(load(withRule(R"("self.Shield.max = 5", "self.Life.max += 1", "power /= 0")")).registry());
  const Entity unit = world.spawn(Shield{}, Life{.health = 500});
  unit.attachComponent(Instance(world.registry().findComponent("Hex")));
  CHECK_THROWS_AS(unit.dispatchEvent("go"), RuleError);
  CHECK(unit.read(&Shield::value) == 5);
  CHECK(unit.read(&Life::health) == 500);
}

TEST_CASE("rules: no period runs before its time, however short it is") {
  CHECK(play(R"({"components": {"Hum": {"fields": {"n": 0}, "rules": [{"every": 1e-7, "do": "n += 1"}]}}, "steps": [
    {"update": 5}, {"spawn": {"Hum": {}}, "as": "a"}, {"update": 0}, {"expect": {"a.Hum.n": 0}},
    {"update": 1e-6}, {"expect": {"a.Hum.n": 10}}]})")
            .empty());
}

TEST_CASE("rules: free text compares and is stored as any other") {
  CHECK(runRule(R"x("let old = friend.Kit.motto", "friend.Kit.motto = 'i'", "event.word = old", "friend.Kit.tag = old",
                    "event.ok = old == 'none' && friend.Kit.motto in friend.Kit.items && old != friend.Kit.motto")x",
                R"("event.word": "none", "b.Kit.tag": "none", "event.ok": true)")
            .empty());
}

TEST_CASE("rules: a reloaded prefab that is first spawned inside a loop gets its new rules and fields") {
  const Library first =
      load(R"({"components": {"Tally": {"fields": {"n": 0}, "rules": [{"on": "go", "do": "n += 1"}]}}})");
  const Library second =
      load(R"({"components": {"Tally": {"fields": {"step": 5, "n": 0}, "rules": [{"on": "go", "do": "n += step"}]}},
    "prefabs": {"unit": {"components": {"Tally": {"step": 7}}}}})",
           first.registry());
  World world(first.registry());
  world.spawn(Life{});
  Entity early;
  world.each<Life>([&](Life&) { early = world.spawn(second.prefab("unit")); });
  for (const Entity unit : {early, world.spawn(second.prefab("unit"))}) {
    unit.dispatchEvent("go");
    CHECK(unit.read("Tally", "n") == 7);
  }
}

TEST_CASE("rules: an update costs nothing for a period that is not due, before and after a restore") {
  struct Turns final : Tracer {
    void record(const TraceEntry& entry) override {
      count += entry.kind == TraceEntry::Kind::handlerBegan && entry.component == "Drip" ? 1 : 0;
    }
    int count = 0;
  };
  const Library library =
      load(R"({"components": {"Drip": {"fields": {"n": 0}, "rules": [{"every": 2, "do": "n += 1"}]}},
                                   "prefabs": {"tap": {"components": {"Drip": {}}}}})");
  Turns turns;
  World world(library.registry());
  const Entity tap = world.spawn(library.prefab("tap"));
  world.addTracer(turns);
  const auto runFor = [&](int seconds) {
    for (int frame = 0; frame < 60 * seconds; ++frame) world.update(1.0 / 60);
    return tap.read("Drip", "n").as<int>();
  };
  CHECK(runFor(3) == 1);
  const Snapshot atThree = world.save();
  CHECK(runFor(7) == 5);
  CHECK(turns.count <= 12);
  world.restore(atThree);
  CHECK(runFor(1) == 2);
}
