// rondel:abilities. tests/scenarios/abilities has each of its parts at work.

#include <cmath>
#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

/// A mage who casts whatever he can, as soon as he can: with no input, only the timers decide.
constexpr std::string_view eagerMage = R"(
include 'rondel:abilities'
component Log { times: numbers }
component Eager {
  on cast { self.Log.times += [time] }
  on castEnded priority -1 { queue(self, 'use') }
  on componentRemoved priority -1 if event.component == 'AbilityCooldown' { queue(self, 'use') }
})";

Library mageWith(const std::string& ability, std::string_view rules = eagerMage) {
  return loadRules(rules, R"({"prefabs": {"mage": {"components": {"Life": {}, "Mana": {"rate": 7}}, "children": [
    {"as": "spell", "components": {"Log": {}, "Eager": {}, "Ability": )" +
                              ability + "}}]}}}");
}

struct Mage {
  explicit Mage(const Library& library) : world(library.registry()) {}

  std::string use() const {
    Payload order;
    spell.dispatchEvent("use", order);
    return order.get<std::string>("why");
  }
  [[nodiscard]] std::vector<double> times() const {
    const Value log = spell.read("Log", "times");
    std::vector<double> all;
    for (const Value& time : log.items()) all.push_back(time.as<double>());
    return all;
  }

  World world;
  Entity mage = world.spawn(world.prefab("mage"));
  Entity spell = mage.children().front();
};

}  // namespace

TEST_CASE("abilities: for ten minutes, the same casts land at the same times at any frame rate") {
  const Library library = mageWith(R"({"castTime": 0.37, "channel": 0.21, "cooldown": 1.13, "charges": 3, "cost": 5})");
  for (const int rate : {30, 60, 144}) {
    Mage game(library);
    game.use();
    for (int frame = 0; frame < 600 * rate; ++frame) game.world.update(1.0 / rate);
    // Once the spare charges are gone, each cast starts as a charge comes back.
    const std::vector<double> times = game.times();
    INFO(rate << " frames a second");
    REQUIRE(times.size() == 533);
    double worst = 0;
    for (std::size_t cast = 10; cast < times.size(); ++cast)
      worst = std::max(worst, std::abs(times[cast] - (0.37 + 1.13 * static_cast<double>(cast - 2) + 0.37)));
    CHECK(worst < 1e-5);
  }
}

TEST_CASE("abilities: a player who holds the key down, short of mana, casts within a frame at any rate") {
  const Library library = mageWith(R"({"castTime": 0.25, "cost": 30})",
                                   "include 'rondel:abilities'\ncomponent Log { times: numbers }\n"
                                   "component Eager { on cast { self.Log.times += [time] } }");
  for (const int rate : {30, 60, 144}) {
    Mage game(library);
    for (int frame = 0; frame < 600 * rate; ++frame) {
      if (game.mage.read("Mana", "value").as<double>() > 29) game.use();
      game.world.update(1.0 / rate);
    }
    const std::vector<double> times = game.times();
    INFO(rate << " frames a second");
    REQUIRE(times.size() == 143);
    // Mana has been regained since the first cast landed.
    const double affordable = 0.25 + (143 * 30 - 100) / 7.0;
    CHECK(times.back() - 0.25 >= affordable - 1e-6);
    CHECK(times.back() - 0.25 <= affordable + 1.0 / rate);
  }
}

TEST_CASE("abilities: a save in mid-cast goes on as the game does, and so does a recording") {
  const Library library = mageWith(R"({"castTime": 1, "cooldown": 2, "cost": 20})");
  Mage game(library);
  Recorder recorder(game.world);
  CHECK(game.use().empty());
  game.world.update(0.4);
  CHECK(game.use() == "busy");
  World loaded(library.registry());
  parseWorld(loaded, formatWorld(game.world), "a.save.json");
  for (int frame = 0; frame < 50; ++frame) {
    game.world.update(0.1);
    loaded.update(0.1);
  }
  CHECK(game.times().size() == 2);
  CHECK(loaded.hash() == game.world.hash());
  CHECK(replay(parseScenario(standardRegistry(), recorder.str(), "recording.json")).hash == game.world.hash());
}

TEST_CASE("abilities: a game that does not include them meets none of their names") {
  const Registry plain = load("{}").registry();
  CHECK(plain.findComponent("Ability") == nullptr);
  CHECK(plain.findEvent("use") == nullptr);
  expectParts(diagnose(R"({"include": ["rondel:abilitys"]})"), {"rondel:abilities"});
}

TEST_CASE("abilities: one that needs no target keeps to its range when it is given one") {
  const Library library =
      mageWith(R"({"range": 5})", "include 'rondel:abilities'\ncomponent Log {}\ncomponent Eager {}");
  Mage game(library);
  game.mage.attachComponent(Transform{});
  const auto whyAt = [&](double x) {
    Payload order{{"target", game.world.spawn(Life{}, Transform{.x = x})}};
    game.spell.dispatchEvent("use", order);
    return order.get<std::string>("why");
  };
  CHECK(game.use().empty());
  CHECK(whyAt(5).empty());
  CHECK(whyAt(6) == "range");
}
