// The one record of what happened, and its views as text.

#include <algorithm>
#include <rondel/rollback.hpp>
#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

/// Writes to others in each way that C++ can.
struct Meddler {
  Handle victim{};

  void onHealed(Event<Healing>& heal) const {
    Life* kept = heal.entity(victim).getComponent<Life>();
    heal.entity(victim).dispatchEvent(events::damaged, {.amount = 10});
    kept->health -= 1;
    heal.entity(victim).write("Armor", "reduction", 2);
    heal.world().each<Shield>([](Shield& shield) { shield.value = 7; });
  }

  static void describe(Spec<Meddler>& spec) {
    spec.name("Meddler");
    spec.field("victim", &Meddler::victim);
    spec.on<&Meddler::onHealed>(events::healed);
  }
};

std::ptrdiff_t linesIn(const std::string& text) { return std::ranges::count(text, '\n'); }
std::ptrdiff_t timesIn(const std::string& text, const std::string& part) {
  std::ptrdiff_t times = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++times;
  return times;
}

std::string goblinsWith(const std::string& steps) {
  std::string text = read(source("prefabs/rulesets/srd5_encounter/goblins.json"));
  const std::string last = R"("until": "world.SrdEncounter.over"})";
  text.insert(text.find(last) + last.size(), steps);
  return text.replace(text.find("\"rules.json\""), 12,
                      toJson(source("prefabs/rulesets/srd5_encounter/rules.json").string()));
}

}  // namespace

TEST_CASE("record: each write is there, to whomever, with the handler that made it") {
  Registry registry = standardRegistry();
  registry.add<Meddler>();
  World world(registry);
  const Entity victim = world.spawn(Life{}, Armor{});
  const Entity bystander = world.spawn(Shield{});
  const Entity meddler = world.spawn(Meddler{victim});
  TraceLog log(world);
  log.nameBy([&](Handle one) {
    return one == victim.handle() ? "victim" : one == bystander.handle() ? "bystander" : "imp";
  });
  meddler.dispatchEvent(events::healed, {});
  victim.getComponent<Life>()->health = 50;
  CHECK(log.str() ==
        "healed -> imp\n"
        "     0 Meddler       victim.Armor.reduction 0 -> 2, victim.Life.health 90 -> 89, bystander.Shield.value 100 "
        "-> 7\n"
        "       damaged -> victim {amount 10}\n"
        "          100 Armor\n"
        "            0 Life   health 100 -> 90, dealt 0 -> 10\n"
        "victim.Life.health 89 -> 50\n");
}

TEST_CASE("record: the writes in it add up to the state of a whole fight") {
  const Library library = load(goblinsWith(""));
  World world(library.registry(), {.seed = 4});
  library.setUpWorld(world);
  for (const char* name : {"srd:fighter", "srd:cleric", "srd:wizard", "srd:goblins"}) world.spawn(library.prefab(name));
  std::map<std::tuple<Handle, Symbol, Symbol>, Value> state;
  for (const Entity entity : world.entities()) {
    for (const TypePtr& type : entity.components()) {
      for (const Field& field : type->fields)
        state[{entity, type->name, field.name}] = entity.read(type->name, field.name);
    }
  }
  TraceLog log(world);
  for (const char* keyword : {"srdInitiative", "srdRound", "srdRound", "srdRound"})
    world.worldEntity().dispatchEvent(keyword);
  std::vector<TraceLine::Change> writes;
  for (const TraceLine& line : log.lines()) writes.insert(writes.end(), line.changes.begin(), line.changes.end());
  std::ranges::stable_sort(writes, {}, &TraceLine::Change::number);
  int followed = 0;
  for (const TraceLine::Change& write : writes) {
    const auto known = state.find({write.entity, write.component, write.field});
    if (known == state.end()) continue;
    CHECK(std::exchange(known->second, write.after) == write.before);
    ++followed;
  }
  CHECK(followed > 10);
  for (const auto& [key, value] : state) {
    const auto& [entity, component, field] = key;
    if (world.entity(entity).hasComponent(component)) CHECK(world.entity(entity).read(component, field) == value);
  }
}

TEST_CASE("record: steps' writes, true times, notes and the functions that rules call") {
  const Folder folder;
  write("a.rules", R"(function half(n: number) { return n / 2 }
component Drip { every 2 { note('drips on', self, [1, 2], 'times'); dispatch(self, 'damaged', {amount: half(6)}) } })");
  write("a.json", R"({"include": ["a.rules"], "steps": [{"spawn": {"Life": {}, "Drip": {}}, "as": "hero"},
    {"do": "hero.Life.health = 60"}, {"set": {"hero.Life.max": 80}}, {"advance": 5}, {"update": 3}]})");
  const std::string trace = cli({"run", "a.json", "--trace"}).out;
  expectParts(trace, {"hero.Life.health 100 -> 60\n", "hero.Life.max 100 -> 80\n", "(at 2 s)",
                      "drips on hero [1, 2] times\n", "health 60 -> 57", "(at 4 s)", "{dt 3}  (at 6 s)", "(at 8 s)"});
  CHECK(trace.find("half") == std::string::npos);
  expectParts(cli({"run", "a.json", "--explain"}).out, {"half: 6 / 2 = 3"});
}

TEST_CASE("record: a running game keeps its latest lines, and a rollback shows each hit once") {
  World world(standardRegistry());
  const Entity hero = world.spawn(Life{.max = 1e6, .health = 1e6});
  Rollback<int> match(world, [&](World& own, std::span<const int> inputs) {
    hero.dispatchEvent(events::damaged, {.amount = 1.0 + inputs[1]});
    own.update(1);
  });
  TraceLog log(world);
  for (int frame = 0; frame < 3; ++frame) {
    match.give(0, frame, 0);
    match.advance();
  }
  match.give(1, 0, 0);
  match.give(1, 1, 4);
  match.catchUp();
  CHECK(timesIn(log.str(), "damaged") == 3);
  expectParts(log.str(), {"{amount 1}", "restored the world as it was at 1 s", "{amount 5}", "{amount 5}  (at 2 s)"});
  CHECK(std::ranges::count_if(log.lines(), &TraceLine::isRolledBack) == 4);

  log.keepLatest(100);
  for (int hit = 1; hit <= 1000; ++hit) {
    hero.dispatchEvent(events::damaged, {.amount = 1.0 * hit});
    REQUIRE(log.lines().size() <= 200);
  }
  CHECK(log.lines().size() >= 98);
  CHECK(log.lines().front().depth == 0);
  expectParts(log.str(), {"{amount 1000}"});
}

TEST_CASE("record: a keyword that is passed over is kept only as the way to another") {
  World world(loadRules("component Tick { n = 0; on update { n += 1; if n == 2 { dispatch(self, 'healed') } } }",
                        R"({"prefabs": {"clock": {"components": {"Tick": {}, "Life": {}}}}})")
                  .registry());
  world.spawn(world.prefab("clock"));
  TraceLog log(world);
  log.passOver({"update"});
  for (int frame = 0; frame < 3; ++frame) world.update(1);
  CHECK(log.lines().size() == 4);
  expectParts(log.str(), {"update -> clock", "(at 2 s)", "Tick", "healed -> clock", "Life"});
}

TEST_CASE("record: --only, --follow and --lines narrow and widen a trace") {
  const Folder folder;
  write("a.json", goblinsWith(""));
  const auto trace = [](Strings options) {
    options.insert(options.begin(), {"run", "a.json"});
    return cli(options).out;
  };
  const std::string whole = trace({"--trace"});
  const std::string hits = trace({"--only", "damaged,healed"});
  CHECK(timesIn(hits, "damaged ->") == timesIn(whole, "damaged ->"));
  CHECK(timesIn(hits, "srdAttack ->") == 0);
  const std::string followed = trace({"--follow", "fighter"});
  CHECK(timesIn(followed, "damaged -> fighter") == timesIn(whole, "damaged -> fighter"));
  CHECK(timesIn(followed, "srdAction -> cleric") < timesIn(whole, "srdAction -> cleric"));
  expectParts(trace({"--explain", "--lines", "50"}), {"ends here, at 50 lines"});
  CHECK(timesIn(trace({"--explain", "--lines", "100000"}), "ends here") == 0);
  expectParts(cli({"run", "a.json", "--only", "damagd"}).err, {"did you mean \"damaged\""});
  expectParts(cli({"run", "a.json", "--follow", "fihgter"}).err, {"did you mean \"fighter\""});
}

TEST_CASE("failure: a changed number in a Pokémon fight is traced to its handler in under 40 lines") {
  const std::string said = cli({"run", source("prefabs/rulesets/pokemon_doubles/fights/focus-sash.json").string(),
                                "--set", "moves.surf.power=70"})
                               .out;
  INFO(said);
  expectParts(said, {"differ at item", ".Life.health was last changed", "by Life", "useMove -> blue2", "uses surf",
                     "measured -> red1", "DamageFormula", "damaged ->"});
  CHECK(linesIn(said) < 40);
}

TEST_CASE("failure: so is one among the goblins, and a check is tied to the unit that fails it") {
  for (const std::string step :
       {R"(, {"expect": {"fighter.Life.health": 99}})",
        R"x(, {"check": "sum([u.Life.max for u in entities('Life')]) > 0 && fighter.Life.health == 99"})x"}) {
    const std::string said = play(goblinsWith(step));
    INFO(said);
    expectParts(said, {"was last changed, from 10, by Life", "srdRound -> world", "SrdStats",
                       "amount = ", "damaged -> fighter", "health 10 -> 6"});
    CHECK(linesIn(said) < 40);
  }
}

TEST_CASE("failure: two long lists differ at an item, and that item's write is shown") {
  Value::List wanted;
  for (int turn = 0; turn < 300; ++turn) wanted.emplace_back(turn == 27 ? 0 : turn * 2);
  const std::string start =
      R"x({"components": {"Log": {"fields": {"all": {"type": "numbers"}}, "rules": [{"on": "healed", "do": "all += [count(all) * 2]"}]}},
    "steps": [{"spawn": {"Log": {}}, "as": "a"}, {"dispatch": "healed", "to": "a", "times": 300},
)x";
  for (const std::string& step :
       {R"({"expect": {"a.Log.all": )" + toJson(wanted) + "}}", R"({"check": "a.Log.all == )" + toJson(wanted) + "\"}"})
    expectParts(play(start + step + "]}"),
                {"differ at item 27, counted from 0: 54 against 0", "by Log", "time 28 of 300", "all += [54]"});
}

TEST_CASE("failure: of several hits in one step it shows the last, and names the earlier") {
  const std::string said = play(R"x({"steps": [{"spawn": {"Life": {}}, "as": "a"}, {"spawn": {"Life": {}}, "as": "b"},
    {"do": ["dispatch(a, 'damaged', {amount: 1})", "dispatch(a, 'damaged', {amount: 2})", "dispatch(b, 'damaged', {amount: 3})"]},
    {"check": "!dead(b) && dead(a)"}]})x");
  expectParts(said, {"a.Life.health was last changed, from 99", "damaged -> a {amount 2}",
                     "Before that, a.Life.health 100 -> 99 by Life on damaged -> a"});
  CHECK(timesIn(said, "-> b") == 0);
}

TEST_CASE("failure: it is tied to the right unit, write and hit") {
  const std::string start =
      R"x({"events": {"poke": {}, "spin": {}}, "components": {"Three": {"fields": {"n": 0, "xs": [5, 6]}, "rules": [
    {"on": "poke", "do": "n = 10; note('a'); n = 20; note('b'); n = 30; xs = [5]"},
    {"on": "spin", "do": "n = 1; for i in range(60000) { let y = i + 1; let z = y + 1 }"}]}},
    "steps": [{"spawn": {"Life": {}, "Three": {}, "Armor": {}}, "as": "a"}, {"spawn": {"Life": {}}, "as": "b"}, {"spawn": {"Life": {}}, "as": "c"},
    )x";
  const auto hit = [](const char* name, int amount) {
    return R"({"dispatch": "damaged", "to": ")" + std::string(name) + R"(", "data": {"amount": )" +
           std::to_string(amount) + "}}, ";
  };
  const std::string poke = R"({"dispatch": "poke", "to": "a"}, )";
  const std::vector<std::pair<std::string, Strings>> cases{
      {hit("c", 20) + hit("b", 30) + hit("a", 200) +
           R"({"check": "[u.Life.health for u in [a, b, c] if !dead(u)] == [70, 70]"})",
       {"c.Life.health was last"}},
      {hit("a", 20) + R"({"spawn": {"Life": {"max": 80}}, "as": "a"}, {"expect": {"a.Life.health": 1}})",
       {"It was last set by the step"}},
      {poke + R"({"expect": {"a.Three.n": 1}})", {"from 20, by Three", "Before that, a.Three.n 10 -> 20"}},
      {poke + R"({"check": "a.Three.xs == [5, 7]"})", {"a.Three.xs[1] was last changed, from 6"}},
      {R"({"dispatch": "spin", "to": "a"}, {"expect": {"a.Three.n": 2}})", {"from 0, by Three"}},
      {R"({"set": {"a.Life.health": 90, "a.Armor.reduction": 50}}, )" + hit("a", 20) +
           R"({"expect": {"a.Life.health": 70}})",
       {"left as it is", "amount 20 -> 0"}},
  };
  for (const auto& [steps, parts] : cases) expectParts(play(start + steps + "]}"), parts);
}

TEST_CASE("record: a followed name has its spawn and its children, and periods keep their order") {
  const Scenario scenario = parseScenario(standardRegistry(), R"({
    "components": {"Two": {"fields": {"n": 0}, "rules": [{"every": 1, "do": "n += 1"}, {"every": 0.7, "do": "n += 100"}]}},
    "steps": [{"spawn": {}, "as": "w", "children": [{"as": "clock", "components": {"Two": {}}}]}, {"update": 1.2}]})",
                                          "a.json");
  for (const char* name : {"w", "w/clock"}) {
    const std::string trace = replay(scenario, {.follow = {name}}).trace;
    expectParts(trace, {"spawned w\n", "(at 0.7 s)", "n 0 -> 100", "(at 1 s)", "n 100 -> 101"});
    CHECK(timesIn(trace, "(at ") == 2);
  }
}

TEST_CASE("inspect: an entity's fields, stats, timers, effects and chains") {
  World world(loadRules("component Guard { on damaged of parent priority 7 { stop() } }", R"({"prefabs": {
    "hero": {"components": {"Life": {}}},
    "vigour": {"components": {"Effect": {"duration": 3, "stacks": 2}, "Guard": {}, "Bonus": {"add": {"Life.max": 20}}}}}})")
                  .registry());
  const Entity hero = world.spawn(world.prefab("hero"));
  const Entity vigour = hero.spawnChild(world.prefab("vigour"));
  hero.attachComponent(Armor{4}, 2.0);
  world.update(0.5);
  const std::uint64_t hash = world.hash();
  expectParts(
      inspect(hero, [&](Handle one) { return one == vigour.handle() ? "buff" : "ann"; }),
      {"ann (hero)\n", "  Armor, 1.5 s left\n    reduction  4\n", "max     120  base 100; add 20 by Bonus of buff",
       "child buff (vigour), 2 stacks, 2.5 s left", "on damaged: 100 Armor, 7 Guard of buff, 0 Life\n"});
  CHECK(world.hash() == hash);
  CHECK(inspect(Entity()) == "no entity\n");
}
