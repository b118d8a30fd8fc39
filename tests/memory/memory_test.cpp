#include <rondel/effects.hpp>
#include <rondel/tools/replay.hpp>

#include "support/files.hpp"
#include "support/heap.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

Prefab soldier(const Registry& registry, const std::string& name = "soldier") {
  return {registry, name, {{Life{}}, {Shield{.max = 5}}, {Armor{1}}, {SpikedArmor{}}, {HealthRegeneration{}}}};
}

constexpr double soldierData =
    sizeof(Life) + sizeof(Shield) + sizeof(Armor) + sizeof(SpikedArmor) + sizeof(HealthRegeneration);

double bytesAnEntity(int kinds, int each) {
  const Registry registry = standardRegistry();
  std::vector<Prefab> prefabs;
  prefabs.reserve(static_cast<std::size_t>(kinds));
  for (int kind = 0; kind < kinds; ++kind) prefabs.push_back(soldier(registry, "kind" + std::to_string(kind)));
  const std::ptrdiff_t before = heap().liveBytes;
  World world(registry);
  for (const Prefab& prefab : prefabs) {
    for (int made = 0; made < each; ++made) world.spawn(prefab);
  }
  return static_cast<double>(heap().liveBytes - before) / (kinds * each);
}

}  // namespace

TEST_CASE("the counter counts") {
  CHECK(allocationsIn([] { const World world{Registry()}; }) > 0);
}

TEST_CASE("a hit and getEventList allocate nothing") {
  World world(standardRegistry());
  const Prefab prefab = soldier(world.registry());
  const Entity a = world.spawn(prefab);
  const Entity b = world.spawn(prefab);
  a.attachEvent(events::healed, [](Event<Healing>&) {});
  const auto fight = [&] {
    a.dispatchEvent(events::damaged, {.amount = 20, .source = b, .element = "ice"});
    b.dispatchEvent(events::damaged, {.amount = 20, .source = a});
  };
  fight();
  std::size_t handlers = 0;
  CHECK(allocationsIn([&] { handlers = a.getEventList(events::damaged).size() + a.getEventList("healed").size(); }) ==
        0);
  CHECK(allocationsIn(fight) == 0);
  CHECK(handlers == 6);
}

TEST_CASE("a warm world spawns, buffs, updates, kills and destroys without allocating") {
  World world(standardRegistry());
  const Prefab prefab = soldier(world.registry());
  world.spawn(Transform{}, Hitbox{}, Motion{}, ContactDamage{.amount = 1000, .cooldown = 0});
  const auto frame = [&] {
    for (int made = 0; made < 200; ++made) {
      const Entity unit = world.spawn(prefab, Transform{}, Hitbox{}, DestroyOnDeath{});
      if (made % 2 == 0) unit.attachComponent(StopRegeneration{}, 0.5);
    }
    world.update(1);
  };
  frame();
  frame();
  CHECK(allocationsIn(frame) == 0);
  CHECK(world.size() == 1);
}

TEST_CASE("a warm world applies, joins and expires effects without allocating") {
  const Library library = load(R"x({"components": {"Blessed": {"fields": {"n": 2},
      "modifiers": [{"stat": "Life.max", "of": "parent", "add": "n * subject.Armor.reduction", "key": "'blessing'"}],
      "rules": [{"on": "damaged", "of": "parent", "priority": 5, "do": "n += 1"}]}},
    "prefabs": {"blessing": {"components": {"Effect": {"stacking": "shared", "tags": ["holy"]}, "Blessed": {},
      "Bonus": {"add": {"Armor.reduction": 5}}}}}})x");
  World world(library.registry());
  const Entity unit = world.spawn(Life{}, Armor{});
  const Prefab blessing = library.prefab("blessing");
  double blessedMax = 0;
  const auto round = [&] {
    apply(unit, blessing);
    apply(unit, blessing);
    unit.dispatchEvent(events::damaged, {.amount = 1});
    blessedMax = unit.read(&Life::max);
    world.update(1);
  };
  round();
  round();
  CHECK(allocationsIn(round) == 0);
  CHECK(blessedMax == 115);
  CHECK(unit.read(&Life::max) == 100);
}

TEST_CASE("an entity costs at most 24 bytes beyond its data, and at most 800 in a sparse world") {
  CHECK(bytesAnEntity(1, 1'000'000) <= soldierData + 24);
  CHECK(bytesAnEntity(100, 10) <= 800);
}

TEST_CASE("a prefab made for each spawn does not fill the world") {
  World world(standardRegistry());
  const auto churn = [&] {
    for (int made = 0; made < 5000; ++made) world.spawn(soldier(world.registry())).destroy();
  };
  churn();
  const std::ptrdiff_t before = heap().liveBytes;
  churn();
  CHECK(heap().liveBytes - before < 100'000);
}

TEST_CASE("running a rule allocates nothing") {
  const Library library = load(R"x({"events": {"damaged": {"critical": false}}, "components": {"Hex": {
    "fields": {"tags": ["ice"], "word": ""},
    "rules": [{"every": 1, "do": "attach(self, 'Hex', {word: 'again'}, 5)"}, {"on": "damaged", "if": "!event.reflected", "do": [
      "event.critical = event.element in tags && lookup(self.Resistance.factors, event.element, 0) > 0",
      "dispatch(self, 'damaged', {amount: roll(2, 6) + self.Attack.hits, reflected: true, critical: event.critical})",
      "queue(self, 'healed', {amount: 1})", "queue(self, 'damaged', {reflected: true, critical: true})", "destroy(spawn('witch'))"]}]}},
    "prefabs": {"witch": {"components": {"Hex": {}, "Life": {}, "Attack": {}, "Resistance": {"factors": {"ice": 2}}}}}})x");
  World world(library.registry());
  const Entity witch = world.spawn(library.prefab("witch"));
  const auto round = [&] {
    witch.dispatchEvent(events::damaged, {.amount = 1, .element = "ice"});
    world.update(1);
  };
  round();
  round();
  CHECK(allocationsIn(round) == 0);
  CHECK(witch.read(&Life::health) < 95);
}

TEST_CASE("a rule that reads free text keeps none of it") {
  World world(load(R"({"events": {"say": {"line": ""}}, "components": {"Ear": {"fields": {"heard": 0}, "rules": [
    {"on": "say", "if": "self.Kit.motto != 'hush' && event.line == self.Kit.motto", "do": ["heard += 1", "self.Kit.motto = event.line"]}]}}})",
                   kitRegistry())
                  .registry());
  const Entity unit = world.spawn(Kit{});
  unit.attachComponent(Instance(world.registry().findComponent("Ear")));
  const auto chat = [&](int first) {
    for (int line = first; line < first + 10'000; ++line) {
      unit.getComponent<Kit>()->motto = "line " + std::to_string(line);
      unit.dispatchEvent("say", {{"line", unit.read(&Kit::motto)}});
    }
  };
  chat(100'000);
  const std::ptrdiff_t before = heap().liveBytes;
  chat(200'000);
  CHECK(heap().liveBytes == before);
  CHECK(unit.read("Ear", "heard") == 20'000);
}

TEST_CASE("saving and loading take a few times the file's size") {
  const Folder folder;
  World world(standardRegistry());
  const Prefab prefab = soldier(world.registry());
  for (int made = 0; made < 10'000; ++made) world.spawn(prefab);
  const std::ptrdiff_t saving = peakBytesIn([&] { saveWorld(world, "a.save.json"); });
  const auto size = static_cast<std::ptrdiff_t>(std::filesystem::file_size("a.save.json"));
  CHECK(saving < 3 * size);
  CHECK(peakBytesIn([&] { loadWorld(world, "a.save.json"); }) < 6 * size);
}

TEST_CASE("the restore check and a trace do work that grows with the steps, not with what is not shown") {
  const auto allocations = [](const std::string& steps, const ReplayOptions& options) {
    const Scenario scenario = parseScenario(standardRegistry(), R"({"steps": [)" + steps + "]}", "a.json");
    return allocationsIn([&] { CHECK(replay(scenario, options).passed()); });
  };
  const auto spawns = [](int count) {
    std::string steps = R"({"update": 1})";
    while (count-- > 0) steps += R"(, {"spawn": {"Life": {}}, "count": 20})";
    return steps;
  };
  CHECK(allocations(spawns(600), {.checkRestore = true}) < 3 * allocations(spawns(200), {.checkRestore = true}));

  const auto crowd = [](const std::string& count) {
    return R"({"spawn": {"Life": {}}, "as": "hero"}, {"spawn": {"Life": {"health": 1}, "HealthRegeneration": {}}, "count": )" +
           count + R"(}, {"update": 0.01, "times": 50})";
  };
  CHECK(allocations(crowd("1000"), {.trace = true}) < 2 * allocations(crowd("10"), {.trace = true}));
}

TEST_CASE("a warm rule allocates nothing, with its lists, loops, tables and functions") {
  const Library library = load(R"x({"tables": {"chart": {"fire": {"town": 2}}}, "functions": {
    "foes": {"takes": "u: entity", "returns": "[v for v in within(u, 9) if !dead(v) by distance(u, v), kind(v)]"}},
    "components": {"Bolt": {"fields": {"struck": {"type": "entities"}, "deck": ["a", "b", "c"], "uses": {"default": {"a": 0}}}, "rules": [{"on": "update", "do": [
      "struck = []", "deck = shuffle(deck)", "uses['a'] += count(entities('Life'))", "self.Kit.items = deck", "let sums = range(20)",
      {"for": "u", "in": "take(foes(self), 3)", "do": ["struck += [u]", "sums[1] += count(keys(uses))",
        "let hit = dispatch(u, 'damaged', {amount: lookup(chart.fire, u.Kit.motto, 0.01), source: self})", "sums += [hit.dealt]"]},
      "destroy(spawn('mage', {Life: {max: sum(sums)}}))"]}]}},
    "prefabs": {"mage": {"components": {"Life": {}, "Transform": {}, "Bolt": {}, "Kit": {}}}}})x",
                               kitRegistry());
  World world(library.registry());
  for (int made = 0; made < 20; ++made) world.spawn(library.prefab("mage"));
  for (int frame = 0; frame < 3; ++frame) world.update(1);
  CHECK(allocationsIn([&] { world.update(1); }) == 0);
  CHECK(world.entities().front().read("Bolt", "struck").items().size() == 3);
}
