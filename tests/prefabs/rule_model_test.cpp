#include "prefabs/rule_model.hpp"

#include <cstdlib>
#include <rondel/tools.hpp>

#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

enum class Watching : std::uint8_t { none, traced, explained };

Library fromJson(const model::Piece& rule) {
  return load(
      R"x({"events": {"go": {"n": 0, "depth": 0}}, "prefabs": {"unit": {"components": {"Hex": {}, "Kit": {}, "Life": {}}}},
    "functions": {"hurt": {"takes": ["u: entity", "n: number"], "do": "u.Life.health -= n", "returns": "u.Life.health"},
      "stepsTo": {"takes": "n: number", "do": "let k = 1; while k <= 3 { if k >= n { return k }; k += 1 }", "returns": "-1"}},
    "components": {"Hex": {"fields": {"a": {"default": 2, "min": -10, "max": 10}, "xs": [1, 2], "rival": {"type": "entity"}, "label": ""},
      "rules": [{"on": "go", "if": "event.depth <= 2", "do": ["let x = 2", "let i = 1", "let ys = [3]", "let turns = 0", "let note = ''", {"do": )x" +
          rule.json + "}]}]}}}",
      kitRegistry());
}

Library fromRules(const model::Piece& rule) {
  return loadRules(R"(
event go { n = 0, depth = 0 }
function hurt(u: entity, n: number) { u.Life.health -= n; return u.Life.health }
function stepsTo(n: number) {
  let k = 0
  while true {
    k += 1
    if k > 3 { return -1 } else if k >= n { return k }
  }
}
component Hex {
  a = 2 {min: -10, max: 10}
  xs = [1, 2]
  rival: entity
  label = ''
  on go if event.depth <= 2 { let x = 2; let i = 1; let ys = [3]; let turns = 0; let note = ''; )" +
                       rule.text + "}\n}",
                   R"({"prefabs": {"unit": {"components": {"Hex": {}, "Kit": {}, "Life": {}}}}})", kitRegistry());
}

/// All that a dispatch on each unit in turn leaves behind.
Value::List expectedOf(const model::Piece& rule) {
  model::Game game{.rule = rule};
  game.units[0].rival = 1;
  game.units[1].rival = 2;
  Value::List all;
  for (const double target : {0, 1, 2}) {
    try {
      all.emplace_back(game.dispatch(target, 5, 0));
    } catch (const model::Failed&) {
      all.emplace_back("failed");
    }
    for (const model::Unit& unit : game.units)
      all.emplace_back(Value::List{unit.a, Value::List(unit.xs.begin(), unit.xs.end()), unit.rival, unit.count,
                                   unit.hasLife, unit.max, unit.health,
                                   std::string(unit.label.begin(), unit.label.end())});
    all.emplace_back(game.dice.state());
  }
  return all;
}

Value::List outcomeOf(const Library& library, Watching watching, std::string& errors) {
  World world(library.registry());
  const Prefab prefab = library.prefab("unit");
  const std::array units{world.spawn(prefab), world.spawn(prefab), world.spawn(prefab)};
  units[0].write("Hex", "rival", units[1]);
  units[1].write("Hex", "rival", units[2]);
  std::optional<TraceLog> log;
  if (watching != Watching::none) log.emplace(world).limit(2000);
  if (watching == Watching::explained) log->explain();
  Value::List all;
  for (const Entity target : units) {
    try {
      Payload data{{"n", 5}};
      target.dispatchEvent("go", data);
      all.push_back(data.get<Value>("n"));
    } catch (const RuleError& error) {
      all.emplace_back("failed");
      errors += error.what();
    }
    for (const Entity unit : units) {
      const auto rival = std::ranges::find(units, unit.read("Hex", "rival").as<Handle>(), &Entity::handle);
      all.emplace_back(Value::List{unit.read("Hex", "a"), unit.read("Hex", "xs"),
                                   rival != units.end() ? rival - units.begin() : -1, unit.read(&Kit::count),
                                   unit.hasComponent<Life>(), unit.read(&Life::max), unit.read(&Life::health),
                                   unit.read("Hex", "label")});
    }
    all.emplace_back(world.random().state());
  }
  CHECK((!log || !log->str().empty()));
  return all;
}

}  // namespace

TEST_CASE("rules: random programs do as a tree-walking model does, in JSON or as text, traced or not") {
  const char* wanted = std::getenv("RONDEL_PROGRAMS");  // NOLINT(concurrency-mt-unsafe): no other thread runs.
  const std::uint64_t programs = wanted != nullptr ? std::stoull(wanted) : 400;
  std::uint64_t withErrors = 0;
  for (std::uint64_t seed = 0; seed < programs; ++seed) {
    const model::Piece rule =
        model::Author(seed).block(seed % 20 == 0 ? 40 : 5, seed % 20 == 0 ? 2 : 3 + static_cast<int>(seed % 2));
    INFO("seed " << seed << ": " << rule.text);
    const Library library = fromJson(rule);
    const Value expected = expectedOf(rule);
    std::array<std::string, 3> errors;
    for (const Watching watching : {Watching::none, Watching::traced, Watching::explained}) {
      std::string& own = errors.at(static_cast<std::size_t>(watching));
      REQUIRE(Value(outcomeOf(library, watching, own)) == expected);
      REQUIRE(own == errors[0]);
    }
    std::string ignored;
    REQUIRE(Value(outcomeOf(fromRules(rule), Watching::none, ignored)) == expected);
    withErrors += errors[0].empty() ? 0U : 1U;
  }
  CHECK(withErrors > programs / 100);
  CHECK(withErrors < programs / 2);
}
