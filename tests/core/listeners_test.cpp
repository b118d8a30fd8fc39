#include <rondel/core/detail/inspection.hpp>
#include <rondel/family.hpp>
#include <rondel/signals.hpp>

#include "support/probes.hpp"

using namespace rondel;
using namespace test;

TEST_CASE_METHOD(Probed, "a listener for all hears every entity, after that entity's own steps of its priority") {
  std::vector<Handle> subjects;
  const auto hear = [&](Event<>& ping) {
    CHECK(ping.self() == world.worldEntity());
    subjects.push_back(ping.subject());
    log.emplace_back("*");
  };
  const Listener token = world.worldEntity().attachEvent("ping", hear, {.priority = 20, .of = Scope::any});
  unit.attachEvent("ping", logs("1"), {.priority = 20});
  unit.dispatchEvent("ping");
  CHECK(ran() == "AB1*CZ");

  const Entity bare = world.spawn();
  bare.dispatchEvent("ping");
  bare.destroy();
  bare.dispatchEvent("ping");
  CHECK(ran() == "*");
  CHECK(subjects == std::vector<Handle>{unit, bare});

  CHECK(world.worldEntity().removeEvent("ping", token));
  unit.dispatchEvent("ping");
  CHECK(ran() == "AB1CZ");
}

TEST_CASE_METHOD(Probed, "a listener for all sees batched passes, spawns and destroys") {
  const Prefab troll(world.registry(), "troll", {{Life{.health = 1}}, {HealthRegeneration{2}}});
  world.spawn(troll);
  world.spawn(troll);
  world.worldEntity().attachEvent(events::regeneration, [](auto& event) { event->amount *= 2; },
                                  {.priority = 1000, .of = Scope::any});
  world.worldEntity().attachEvent(events::spawned, logs("+"), {.of = Scope::any});
  world.worldEntity().attachEvent(events::destroyed, logs("-"), {.of = Scope::any});
  const Entity third = world.spawn(troll);
  world.update(1);
  CHECK(third.read(&Life::health) == 5);
  third.destroy();
  CHECK(ran() == "+-");
}

TEST_CASE_METHOD(Probed, "a listener on any entity may hear all, while that lives") {
  const Entity spy = world.spawn();
  spy.attachEvent("ping", logs("1"), {.priority = 25, .of = Scope::any});
  unit.dispatchEvent("ping");
  spy.destroy();
  unit.dispatchEvent("ping");
  CHECK(ran() == "A1BCZABCZ");
}

TEST_CASE_METHOD(Probed, "a listener does not run once an earlier step has destroyed its entity") {
  const Entity spy = world.spawn();
  spy.attachEvent("ping", logs("1"), {.priority = -1000, .of = Scope::any});
  unit.attachEvent("ping", [&](Event<>&) { spy.destroy(); }, {.priority = 1000});
  unit.dispatchEvent("ping");
  CHECK(ran() == "ABCZ");
}

TEST_CASE_METHOD(Probed, "many listeners keep their order while others are removed, at any priority") {
  constexpr int count = 20'000;
  std::vector<int> heard;
  std::vector<Listener> tokens;
  for (int number = 0; number < count; ++number) {
    const int priority = number < 2 ? 2'000'000'000 - number : -number / 3;
    tokens.push_back(unit.attachEvent("pong", [&heard, number](Event<>&) { heard.push_back(number); }, {priority}));
  }
  std::vector<int> kept;
  int removed = 0;
  for (int number = 0; number < count; ++number) {
    if (number % 1000 == 1) {
      kept.push_back(number);
    } else {
      removed += unit.removeEvent("pong", tokens[static_cast<std::size_t>(number)]) ? 1 : 0;
    }
  }
  CHECK(removed == count - 20);
  CHECK_FALSE(unit.removeEvent("pong", tokens.back()));
  unit.dispatchEvent("pong");
  CHECK(heard == kept);
  detail::validate(world);
}

TEST_CASE_METHOD(Probed, "a listener that removes itself keeps what it captured until it returns") {
  Listener token;
  token = unit.attachEvent("pong", [&, text = std::string(100, 'x')](Event<>&) {
    unit.removeEvent("pong", token);
    unit.dispatchEvent("pong");
    log.push_back(text.substr(0, 1));
  });
  unit.dispatchEvent("pong");
  unit.dispatchEvent("pong");
  CHECK(ran() == "x");
}

TEST_CASE_METHOD(Probed, "disconnecting a listener's connection frees what it captured, but not while it runs") {
  const auto captured = std::make_shared<int>();
  connectionOf(unit, "pong", unit.attachEvent("pong", [captured](Event<>&) {})).disconnect();
  CHECK(captured.use_count() == 1);

  Listener token;
  token = unit.attachEvent("pong", [&, captured](Event<>&) {
    connectionOf(unit, "pong", token).disconnect();
    log.push_back(std::to_string(captured.use_count()));
  });
  unit.dispatchEvent("pong");
  unit.dispatchEvent("pong");
  CHECK(ran() == "2");
  CHECK(captured.use_count() == 1);

  const auto outlasting = connectionOf(unit, "pong", unit.attachEvent("pong", [captured](Event<>&) {}));
  const boost::signals2::shared_connection_block block(outlasting);
  unit.destroy();
  CHECK(captured.use_count() == 1);
  detail::validate(world);
}

TEST_CASE_METHOD(Probed, "of two priorities for one keyword the first counts, and other listeners are none the worse") {
  const Entity other = world.spawn();
  other.attachEvent("ping", logs("1"));
  unit.setPriorities("A", {{"ping", 15}, {"ping", 5}, {"ping", 15}});
  unit.dispatchEvent("ping");
  unit.destroy();
  other.dispatchEvent("ping");
  CHECK(ran() == "BACZ1");
  detail::validate(world);
}
