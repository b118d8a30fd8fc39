#include <cmath>
#include <map>
#include <rondel/signals.hpp>

#include "support/files.hpp"
#include "support/property.hpp"

using namespace rondel;
using namespace test;

namespace {

/// Draws as the program says, where each draw may depend on those before it.
int drawAll(World& world, const std::vector<Op>& program) {
  int sum = 0;
  for (const Op& op : std::span(program).first(std::min<std::size_t>(program.size(), 4))) {
    Random& dice = world.random();
    if (op[0] % 4 == 0) sum += dice.chance(op[1] / 200.0) ? 3 : 0;
    if (op[0] % 4 == 1) sum += static_cast<int>(dice.below(1 + (op[1] + static_cast<unsigned>(sum)) % 4));
    if (op[0] % 4 == 2) sum += static_cast<int>(dice.roll(op[1] % 4U, 1 + op[2] % 3U));
    if (op[0] % 4 == 3) sum += world.preview([&] { return world.random().chance(0.5) ? 1 : 0; });
    if (sum % 7 == op[3] % 7) break;
  }
  return sum;
}

}  // namespace

TEST_CASE("odds sum to 1, ascend, and agree with sampling") {
  forAllPrograms("odds equal frequencies", [](const std::vector<Op>& program) {
    constexpr int samples = 2000;
    World world{Registry()};
    const auto odds = world.odds([&] { return drawAll(world, program); });
    std::map<int, double> shares;
    for (int sample = 0; sample < samples; ++sample) shares[drawAll(world, program)] += 1.0 / samples;

    double all = 0;
    for (std::size_t index = 0; index < odds.size(); ++index) {
      const auto [value, probability] = odds[index];
      if (index != 0) RC_ASSERT(odds[index - 1].value < value);
      RC_ASSERT(std::abs(shares[value] - probability) <= 5 * std::sqrt(probability / samples) + 1e-3);
      all += probability;
    }
    RC_ASSERT(std::abs(all - 1) < 1e-12);
    RC_ASSERT(shares.size() == odds.size());
  });
}

TEST_CASE("a roll branches on its sum, and the rules' pick and shuffle branch too") {
  World world(load(R"x({"components": {"Deck": {"fields": {"top": 0}, "rules": [
      {"on": "draw", "do": "top = shuffle([1, 2, 3])[0] * 10 + pick([1, 1, 2])"}]}}})x")
                  .registry());
  const auto fireball = world.odds([&] { return world.random().roll(8, 6); }, 41);
  REQUIRE(fireball.size() == 41);
  CHECK(std::abs(fireball[20].probability - 135'954.0 / 1'679'616) < 1e-15);

  const Entity deck = world.spawn();
  deck.attachComponent(Instance(world.registry().findComponent("Deck")));
  const auto tops = world.odds([&] {
    deck.dispatchEvent("draw");
    return deck.read("Deck", "top").as<int>();
  });
  REQUIRE(tops.size() == 6);
  CHECK(tops[0].value == 11);
  CHECK(std::abs(tops[0].probability - 2.0 / 9) < 1e-15);
}

TEST_CASE("odds refuse a continuous draw and too many ways, and leave the world as it was") {
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{});
  const auto before = world.hash();
  expectParts(errorOf([&] { world.odds([&] { return unit.getComponent<Life>()->health = world.random().unit(); }); }),
              {"continuous"});
  expectParts(errorOf([&] { world.odds([&] { return world.random().below(2'000'000); }); }), {"limit of 1000000 ways"});
  const auto untilLucky = [&] {
    int tries = 0;
    while (world.random().chance(0.9)) ++tries;
    return tries;
  };
  expectParts(errorOf([&] { world.odds(untilLucky); }), {"limit of 1000 draws"});
  CHECK(world.hash() == before);
}

TEST_CASE("a preview's dice are its own") {
  World world{Registry()};
  const auto draw = [&] { return world.random().next(); };
  const auto first = world.preview(draw);
  const auto second = world.preview(draw);
  const auto real = draw();
  CHECK(first != second);
  CHECK(first != real);
  CHECK(real == Random(0).next());
}

TEST_CASE("observers and tracers hear nothing of a preview, and a restore in one is refused") {
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{}, DestroyOnDeath{});
  const Snapshot saved = world.save();
  int heard = 0;
  connectSpawn(world, [&](Entity) { ++heard; });
  connectDestroy(world, [&](Entity) { ++heard; });
  connectTrace(world, [&](const TraceEntry&) { ++heard; });
  world.preview([&] {
    world.spawn(Life{});
    unit.dispatchEvent(events::damaged, {.amount = 999});
    CHECK(!unit.alive());
    expectParts(errorOf([&] { world.restore(saved); }), {"restore", "preview"});
  });
  CHECK(heard == 0);
  CHECK(unit.alive());
}

TEST_CASE("a cached pointer outlives a preview, which undoes a write through it after a touch") {
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{});
  Life* cached = unit.getComponent<Life>();
  world.preview([&] {
    unit.touch();
    cached->health = 1;
    unit.removeComponent<Life>();
    unit.attachComponent(Life{.max = 5});
    unit.destroy();
  });
  CHECK(unit.getComponent<Life>() == cached);
  CHECK(cached->health == 100);
}

TEST_CASE("an update and a loop in a preview are undone") {
  World world(standardRegistry());
  for (int made = 0; made < 200; ++made)
    world.spawn(Life{.health = 1}, HealthRegeneration{}, Transform{}, Motion{.vx = 1}, Hitbox{}, ContactDamage{});
  const auto before = world.hash();
  CHECK(before != world.preview([&] {
    world.update(0.5);
    world.each<Life>([](Life& life) { life.max += 1; });
    world.broadcast(events::heal, {});
    return world.hash();
  }));
  CHECK(world.hash() == before);
}

TEST_CASE("a runaway's message blames nobody from a preview that has ended") {
  World world(standardRegistry(), {.maxEvents = 20});
  const Entity bell = world.spawn();
  bell.attachEvent("ring", [&](Event<>& /*event*/) {
    world.preview([&] {
      const Entity ghost = world.spawn(Prefab(world.registry(), "ghost", {}));
      ghost.attachEvent("wail", [&](Event<>& /*event*/) {
        for (int count = 0; count < 8; ++count) ghost.queueEvent("echo");
      });
      ghost.dispatchEvent("wail");
    });
    bell.queueEvent("ring");
  });
  const std::string message = errorOf([&] { bell.dispatchEvent("ring"); });
  expectParts(message, {"maxEvents", "\"ring\""});
  CHECK(message.find("wail") == std::string::npos);
}
