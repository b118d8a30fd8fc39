// Lists, loops, tables and functions. tests/scenarios/language has each at work in a fight.

#include <cmath>
#include <rondel/tools.hpp>

#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

using Cases = std::vector<std::pair<std::string, Strings>>;

/// A scenario whose own steps stand on line 2. `a` and `b` are orcs.
std::string withSteps(const std::string& steps, const std::string& rest = "") {
  return R"x({"tables": {"chart": {"fire": {"grass": 2}, "ice": {}}, "rate": 3, "levels": [[1], [2, 3]], )x"
         R"x("moves": {"jab": {"power": 5, "tags": ["fast"]}, "rest": {"heals": true, "note": "zz", "power": null}}}, )x"
         R"x("prefabs": {"orc": {"components": {"Life": {}, "Kit": {}}}, "hurt": {"components": {"Life": {"health": 30}}}}, )x"
         R"x("steps": [{"spawn": "orc", "as": "a"}, {"spawn": "orc", "as": "b"},)x"
         "\n" +
         steps + ']' + rest + '}';
}

std::string doing(const std::string& statements, const std::string& condition, const std::string& rest = "") {
  return play(
      withSteps(R"({"do": [)" + statements + R"(, "a.Kit.flag = )" + condition + R"("]}, {"check": "a.Kit.flag"})",
                rest),
      kitRegistry());
}

double wealth(Entity entity, double rate) { return entity.read(&Kit::count) * rate; }
std::string greet(std::string_view name, std::optional<int> times) {
  return std::string(name) + std::to_string(times.value_or(-1));
}
std::vector<Entity> lastOf(World& world, std::span<const Entity> some) { return {some.back(), world.worldEntity()}; }
void refuse() { throw Error("not today"); }
double ownDistance(double a) { return a + 1; }

}  // namespace

TEST_CASE("language: conditions that hold") {
  for (const std::string condition :
       {"[] == [] && [[1], []] != [[1], [2]] && [true] + [1 < 0] == [true, false] && first(range(0)) == 0",
        "first([u for u in [a] if false]) == null && last(take(['x'], 0)) == '' && pick(take([a], -1)) == null",
        "[t for t in ['b', 'B', 'a'] by t] == ['B', 'a', 'b'] && [x for x in range(4) by x % 2 == 0] == [1, 3, 0, 2]",
        "[[y * x for y in range(x)] for x in [1, 3]] == [[0], [0, 3, 6]] && min([3]) + max(1, 5, 2) == 8",
        "drop([1, 2], 9) == [] && lookup([1], -1, 7) == 7 && lookup(levels, 5, []) == [] && indexOf([a, b], b) == 1",
        "rate * levels[1][1] == 9 && keys(chart) == ['fire', 'ice'] && count(chart.ice) == 0 && !('x' in chart)",
        "moves.rest.power == 0 && moves.rest.tags == [] && !moves['jab'].heals && moves.jab['note'] == ''",
        "'fast' in moves.jab.tags",
        "lookup(moves, 'none', moves.jab).power == 5 && [moves[m].heals for m in keys(moves)] == [false, true]",
        "pow(2, 10) == 1024 && pow(10, -2) == 0.01 && pow(-2, 3) == -8 && pow(0, 0) == 1 && log(1) == 0 && exp(0) == 1",
        "kind(a) == 'orc' && kind(null) == '' && timeLeft(a, 'Life') == 0 && entities('Armor') == [] && !allied(a, b)",
        "dispatch(a, 'damaged', {amount: 130}).dealt == 100 && dead(a) && dead(null) && !dead(b) && !dead(world)",
        "dispatch(null, 'damaged', {amount: 3}).amount == 3 && within(a, 5) == [] && distance(a, b) == 0",
        "spawn('orc', {Life: {max: 7}, Armor: {reduction: 2}}).Life.health == 7",
        "spawn('hurt', {Life: {max: 70}}).Life.health == 30",
        "spawn(pick(['hurt']), {Life: {max: 5}}).Life.health == 5 && count(range(1000000)) == 1000000"}) {
    CHECK(play(withSteps(R"({"check": ")" + condition + "\"}"), kitRegistry()).empty());
  }
}

TEST_CASE("language: lists are values, however they are built") {
  CHECK(doing(R"x("let xs = [1, 2]", "xs[0] = 5", "let ys = xs", "xs[1] = 6", "let zs = take(xs, 1)", "xs[0] = 7")x",
              "xs == [7, 6] && ys == [5, 2] && zs == [5]")
            .empty());
  CHECK(doing(R"x("let xs = range(8) + [8]", "let ys = xs + [1]", "let zs = xs + [2]")x",
              "last(ys) == 1 && last(zs) == 2 && count(xs) == 9")
            .empty());
  CHECK(doing(R"x("let xs = range(3)", "xs[0] = 0", {"for": "x", "in": "xs", "do": "xs[2] += x + 10"})x", "xs[2] == 35")
            .empty());
  CHECK(doing(R"x("let grid = levels", "grid[1][0] = 9", "let m = chart", "m.ice['air'] = 4", "m.fire.grass *= 2")x",
              "grid == [[1], [9, 3]] && levels[1][0] == 2 && m.ice.air + m.fire.grass == 8 && chart.fire.grass == 2")
            .empty());
  CHECK(
      doing(
          R"x("let seen = []", "let word = ''", {"for": "u", "in": "[a, b]", "do": [{"for": "i", "in": "range(9)", "do": [
                 {"if": "i == 2", "do": "break"}, "seen += [u]", "word = u.Kit.motto", "let waste = range(50)"]}]})x",
          "seen == [a, a, b, b] && word == 'none'")
          .empty());
  // Each of these would be far past the budget if it copied the list at each turn.
  CHECK(
      doing(
          R"x("let xs = []", {"for": "i", "in": "range(100000)", "do": "xs += [i]"}, {"for": "i", "in": "xs", "do": "xs[i] = count(xs) - i"},
                 "a.Kit.curve = xs", {"for": "i", "in": "range(count(xs))", "do": "a.Kit.curve[i] += i"})x",
          "sum(a.Kit.curve) == 1e10")
          .empty());
}

TEST_CASE("language: functions work their arguments out in order, and see what they have changed") {
  const std::string functions = R"x(, "functions": {
    "twice": {"takes": "u: entity", "do": ["hurt(u, 1)", "let n = hurt(u, 2)"], "returns": "n"},
    "hurt": {"takes": ["u: entity", "n: number"], "do": "u.Life.health -= n", "returns": "u.Life.health"},
    "zeroed": {"takes": ["xs: numbers"], "do": "xs[0] = 0", "returns": "xs"}, "sum": {"takes": ["x: number"], "returns": "x + 1"}})x";
  CHECK(doing(R"x("let n = a.Life.health + twice(a) * 1000 + a.Life.health")x", "n == 97197", functions).empty());
  CHECK(doing(R"x("a.Life.health -= hurt(a, 60) - 39")x", "a.Life.health == 39", functions).empty());
  CHECK(doing(R"x("let xs = [1, 2]", "xs[1] = 3", "let ys = zeroed(xs)")x", "xs + ys == [1, 3, 0, 3] && sum(1) == 2",
              functions)
            .empty());
}

TEST_CASE("language: a game's functions are typed by their signatures, and keep their names") {
  Registry registry;
  registry.addFunction<&ownDistance>("distance", {.pure = true});
  addStandardComponents(registry);
  registry.add<Kit>();
  registry.addFunction<&wealth>("wealth", {.pure = true, .doc = "In gold."});
  registry.addFunction<&greet>("greet", {.pure = true});
  registry.addFunction<&lastOf>("lastOf");
  registry.addFunction<&refuse>("refuse");
  CHECK(
      play(
          withSteps(
              R"x({"check": "wealth(a, 2) == 20 && greet('x') == 'x-1' && greet(a.Kit.motto, 2) == 'none2' && distance(1) == 2"},
                          {"check": "lastOf([a, b]) == [b, world]"})x"),
          registry)
          .empty());
  expectParts(play(withSteps(R"x({"do": "refuse()"})x"), registry), {"fight.json:2:9:", "in refuse: not today"});
  expectParts(play(withSteps(R"x({"check": "greet('x', 0.5) == ''"})x"), registry), {"in greet", "fraction"});
  expectParts(diagnose(withSteps(R"x({"do": "wealth(a, 1)"})x"), registry), {"nothing is done"});
  expectParts(diagnose(withSteps(R"x({"check": "wealth(a) > 0"})x"), registry), {"write wealth(entity, number)"});
  expectParts(cli({"components"}, registry).out, {"FUNCTIONS", "wealth(entity, number)", "In gold."});
  expectParts(errorOf([&] { registry.addFunction<&refuse>("a b"); }), {"could not write"});
}

TEST_CASE("language: a mistake is found at load, with its place and what to write") {
  const Cases statements{
      {"let x = [1, 'a']", {":2:21:", "like the first, must be a number"}},
      {"let x = [1] + 2", {"put it in brackets"}},
      {"let x = [u for u in chart]", {"write keys(map)"}},
      {"let x = [u for u in 3]", {"write range(count)"}},
      {"let x = [u for u in [a] by u]", {"sorts by numbers"}},
      {"let x = sum(u for u in [1])", {"brackets of its own"}},
      {"let x = levels.0", {"list[0]"}},
      {"let x = levels[0:1]", {"take(list, count)"}},
      {"let x = levels['a']", {"an index must be a number"}},
      {"let x = [a].Life.max", {"[x.Life.health for x in list]"}},
      {"let x = moves.jab.powr", {":2:27:", "did you mean \"power\""}},
      {"let x = moves.jab[kind(a)]", {"is a record"}},
      {"let x = chrat", {"did you mean \"chart\""}},
      {"let x = cuont([1])", {"did you mean \"count\""}},
      {"let x = count", {"write count(...)"}},
      {"let x = count(3)", {"a list or a map"}},
      {"let x = entities('Lfie')", {"did you mean \"Life\""}},
      {"let x = queue(a, 'damaged')", {"gives no value"}},
      {"let x = {y: 1}", {"braces are only for"}},
      {"let x = self", {"a step has no self"}},
      {"let x = event.dealt", {"there has been none"}},
      {"let x = " + std::string(65, '[') + std::string(65, ']'), {"64 levels"}},
      {"chart.fire.grass = 1", {"can be assigned"}},
      {"a = b", {"can be assigned"}},
      {"break", {"inside of a loop"}},
      {"stop()", {"only a rule"}},
      {"spawn(pick(['orc', 'ork']))", {":2:28:", "did you mean \"orc\""}},
      {"spawn('orc', {Life: {mxa: 1}})", {"did you mean \"max\""}},
  };
  for (const auto& [statement, parts] : statements)
    expectParts(diagnose(withSteps(R"({"do": ")" + statement + "\"}"), kitRegistry()), parts);

  const Cases definitions{
      {R"x("functions": {"f": {"returns": "g()"}, "g": {"returns": "f()"}})x", {"calls itself"}},
      {R"("functions": {"f": {"takes": ["x: numbr"], "returns": "x"}})", {"did you mean \"number\""}},
      {R"("functions": {"f": {"takes": ["x"], "returns": "x"}})", {"target: entity"}},
      {R"("functions": {"f": {"returns": "self"}})", {"a function has no self"}},
      {R"("functions": {"f": {}})", {"needs \"do\""}},
      {R"("functions": {"f": {"do": {"for": "x", "do": []}}})", {"a loop needs"}},
      {R"("tables": {"t": [1, "a"]})", {"one type"}},
      {R"("tables": {"time": {}})", {"cannot name a table"}},
      {R"("tables": {"t": {"a": {"p": 1}, "b": {"p": "x"}}}, "functions": {"f": {"takes": "k: text", "returns": "t[k].p"}})",
       {"is a record", "\"p\" is 1", "\"p\" is"}},
      {R"("components": {"A": {"fields": {"a": {"type": "entitys"}}}})", {"did you mean"}},
      {R"("components": {"A": {"fields": {"a": {"default": "x", "choices": ["y"]}}}})", {"\"x\""}},
      {R"("components": {"A": {"fields": {"a": {"follows": "b"}, "b": {"follows": "a"}}}})", {"leads back"}},
      {R"("components": {"A": {"fields": {"a": {"default": 5, "atMost": "b"}, "b": 1}}})", {"at most b"}},
      {R"("components": {"A": {"fields": {"a": {"type": "prefabs", "default": ["imp"]}}}})",
       {"unknown prefab \"imp\""}},
      {R"("components": {"A": {"fields": {"pace": 1}, "rules": [{"every": "pcae", "do": []}]}})",
       {"did you mean \"pace\""}},
      {R"("world": {"Lief": {}})", {"did you mean \"Life\""}},
  };
  for (const auto& [part, words] : definitions) {
    const std::string said = diagnose('{' + part + '}');
    expectParts(said, {"error"});
    expectParts(said, words);
    CHECK(said.find(": error") == said.rfind(": error"));
  }
}

TEST_CASE("language: a fault at run time names its place") {
  const Cases cases{
      {"levels[2][0]", {":2:23:", "no item 2", "0 to 1"}},
      {"levels[0.5][0]", {"whole number"}},
      {"chart.fier.grass", {"did you mean \"fire\""}},
      {"sqrt(-1)", {"not negative"}},
      {"log(0)", {"above zero"}},
      {"pow(-1, 0.5) + exp(800)", {"pow(-1, 0.5)"}},
      {"exp(800)", {"not a finite"}},
      {"count(range(1e9))", {"limit of 10000000"}},
      {"count([range(9000000) for x in range(9)])", {"256 MiB"}},
      {"spawn(a.Kit.motto).Life.max", {"no prefab \"none\""}},
  };
  for (const auto& [expression, parts] : cases)
    expectParts(play(withSteps(R"({"do": "let x = )" + expression + "\"}"), kitRegistry()), parts);
}

TEST_CASE("language: work past the budget is an error that names the loop, and the world goes on") {
  std::string doubling = R"("f0": {"returns": "1"})";
  for (int level = 1; level < 60; ++level) {
    const std::string inner = 'f' + std::to_string(level - 1) + "()";
    doubling += ", \"f" + std::to_string(level) + R"(": {"returns": ")" + inner + " + " + inner + "\"}";
  }
  const Library library =
      load(R"({"functions": {)" + doubling + R"x(}, "components": {"Hex": {"fields": {"n": 0}, "rules": [
    {"on": "spin", "do": {"for": "i", "in": "range(100)", "do": "dispatch(self, 'step')"}},
    {"on": "step", "do": {"for": "i", "in": "range(1000)", "do": "n += 1"}},
    {"on": "churn", "do": "while true { dispatch(self, 'add') }"}, {"on": "add", "do": "n = sum(range(1000))"},
    {"on": "split", "do": "n = f59()"}]}}, "prefabs": {"unit": {"components": {"Hex": {}}}}})x");
  World world(library.registry(), {.maxWork = 50'000});
  const Entity unit = world.spawn(library.prefab("unit"));
  expectParts(errorOf<RunawayError>([&] { unit.dispatchEvent("spin"); }),
              {"50000", "maxWork", "loop is at units.json:3:", "Hex"});
  expectParts(errorOf<RunawayError>([&] { unit.dispatchEvent("churn"); }), {"loop is at units.json:4:", "Hex"});
  expectParts(errorOf<RunawayError>([&] { unit.dispatchEvent("split"); }), {"in the function f"});
  unit.write("Hex", "n", 0);
  for (int call = 0; call < 100; ++call) unit.dispatchEvent("step");
  CHECK(unit.read("Hex", "n") == 100'000);
}

TEST_CASE("language: fields and extra values take types, choices, limits and followers") {
  CHECK(
      play(
          R"x({"events": {"cast": {"cost": {"follows": "power", "atMost": "power"}, "power": 2, "hit": {"type": "entities"}, "school": {"choices": ["fire", "ice"]}}},
    "components": {"Mana": {"fields": {"left": {"follows": "most", "atMost": "most", "min": 0}, "most": 10, "pet": {"type": "prefab"}, "stance": {"choices": ["low", "high"]}},
      "rules": [{"on": "cast", "do": ["left -= event.cost", "event.hit += [self]", "event.cost = 99"]}]}},
    "prefabs": {"mage": {"components": {"Mana": {"most": 30, "pet": "mage", "stance": "high"}}}},
    "steps": [{"spawn": "mage", "as": "m"}, {"dispatch": "cast", "to": "m", "data": {"power": 5}},
      {"expect": {"m.Mana.left": 25, "event.cost": 5, "event.hit": ["m"], "event.hit.0.Mana.stance": "high", "event.school": "fire"}},
      {"check": "event.hit == [m] && !event.stopped && dispatch(m, 'cast', {power: 7}).hit == [m] && m.Mana.left == 18"},
      {"do": "m.Mana.most = 4"}, {"expect": {"m.Mana.left": 4}}]})x")
          .empty());
}

TEST_CASE("language: a period from a field counts on from its last end, and never bursts") {
  CHECK(
      play(
          R"({"components": {"Drum": {"fields": {"pace": 10, "n": 0}, "rules": [{"every": "pace", "do": "n += 1"}]}}, "steps": [
    {"spawn": {"Drum": {}}, "as": "a"}, {"advance": 19}, {"expect": {"a.Drum.n": 1}},
    {"set": {"a.Drum.pace": 1}}, {"advance": 0.5}, {"expect": {"a.Drum.n": 2}}, {"advance": 2.5}, {"expect": {"a.Drum.n": 5}},
    {"set": {"a.Drum.pace": 4}}, {"update": 3.9}, {"expect": {"a.Drum.n": 5}}, {"update": 4.1}, {"expect": {"a.Drum.n": 7}}]})")
          .empty());
  expectParts(play(R"({"components": {"Drum": {"fields": {"pace": 0}, "rules": [{"every": "pace", "do": []}]}},
                      "steps": [{"spawn": {"Drum": {}}}, {"update": 1}]})"),
              {"above zero"});
}

TEST_CASE("language: a later load sees the tables and functions, and a reload and a recording carry them") {
  const auto version = [](const std::string& bonus, const std::string& weather) {
    return R"x({"tables": {"t": {"bonus": )x" + bonus +
           R"x(}}, "functions": {"bonus": {"returns": "t.bonus * world.Sky.wind"}}, "world": {"Sky": {"wind": )x" +
           weather +
           R"x(}}, "components": {"Sky": {"fields": {"wind": 0}}, "Sail": {"fields": {"n": 0}, "rules": [{"every": 1, "do": "n += bonus()"}]}},
           "prefabs": {"ship": {"components": {"Sail": {}}}}})x";
  };
  const Library first = load(version("2", "1"));
  CHECK(play(R"x({"world": {"Sky": {"wind": 4}}, "steps": [{"check": "bonus() + t.bonus == 10"}]})x", first.registry())
            .empty());
  World world(first.registry());
  first.setUpWorld(world);
  const Entity ship = world.spawn(first.prefab("ship"));
  world.advance(1);
  refreshEntities(world, first, load(version("5", "10"), first.registry()));
  Recorder recorder(world);
  world.advance(2.5);
  CHECK(ship.read("Sail", "n") == 102);
  CHECK(replay(parseScenario(standardRegistry(), recorder.str(), "b.json")).hash == world.hash());
  CHECK(recorder.captured().empty());
}

TEST_CASE("language: sqrt, pow, exp and log are within 1e-12 of the C library's") {
  const Library library =
      load(R"x({"events": {"go": {"x": 0, "y": 0, "out": [0]}}, "prefabs": {"unit": {"components": {"Sums": {}}}},
    "components": {"Sums": {"rules": [{"on": "go", "do": "event.out = [sqrt(event.x), log(event.x), pow(event.x, event.y), exp(event.y * log(event.x))]"}]}}})x");
  World world(library.registry());
  const Entity unit = world.spawn(library.prefab("unit"));
  Random random(1);
  double worst = 0;
  for (int round = 0; round < 20'000; ++round) {
    const double x = std::exp(random.between(-1, 1) * std::pow(10, random.between(-9, 2.8)));
    double y = random.between(-690, 690) / std::max(1e-3, std::abs(std::log(x)));
    if (round % 2 == 0) y = std::trunc(y);
    Payload data{{"x", x}, {"y", y}};
    unit.dispatchEvent("go", data);
    const Value::List out = data.get<Value>("out").items();
    const std::array expected{std::sqrt(x), std::log(x), std::pow(x, y), std::exp(y * out[1].as<double>())};
    for (std::size_t index = 0; index < expected.size(); ++index)
      worst = std::max(worst, expected.at(index) == 0 ? 0 : std::abs(out[index].as<double>() / expected.at(index) - 1));
  }
  CHECK(worst < 1e-12);
  CHECK(worst > 0);
}

TEST_CASE("check warns of what is likely a slip") {
  const auto said = [](const std::string& rule, const std::string& rest = "") {
    return diagnose(
        R"({"prefabs": {"imp": {"components": {"Life": {}, "Armor": {}, "Hex": {}, "Resistance": {"factors": {"fire": 0}}}}},
      "components": {"Sky": {"fields": {"wind": 0}}, "Hex": {"fields": {"n": 0, "tags": ["undead"], "stance": {"choices": ["low", "high"]}}, "rules": [)"
        "\n"
        R"({"on": "damaged", )" +
        rule + "}]}}" + rest + '}');
  };
  const Cases cases{
      {R"("do": "event.amount /= 2")", {"Hex and Life tie", "Hex writes event.amount, which Life reads"}},
      {R"x("if": "chance(25)", "do": "n = 1")x", {":3:", "chance(0.25)"}},
      {R"("if": "event.element == 'fier'", "do": "n = 1")", {":3:", "did you mean \"fire\""}},
      {R"("if": "'undaed' in tags", "do": "n = 1")", {"did you mean \"undead\""}},
      {R"x("do": "queue(self, 'damaged', {element: 'firee'})")x", {"did you mean \"fire\""}},
      {R"("if": "'middle' != stance", "do": "n = 1")", {"none of the choices"}},
      {R"("do": "n = world.Sky.wind")", {"nothing attaches Sky"}},
  };
  for (const auto& [rule, parts] : cases) expectParts(said(rule), parts);
  expectParts(said(R"x("do": "n = dead(1)")x", R"(, "functions": {"dead": {"takes": "x: number", "returns": "x"}})"),
              {"own function dead replaces the standard dead"});
  CHECK(said(R"x("priority": 1, "if": "chance(1) && event.element == 'ice' && 'undead' in tags && stance == 'low'",
               "do": ["event.amount /= 2", "n = world.Sky.wind", "attach(self, 'Shield', 3)"])x",
             R"(, "world": {"Sky": {}})")
            .empty());
}
