#include <cmath>

#include "support/probes.hpp"

using namespace rondel;
using namespace test;

TEST_CASE_METHOD(Probed, "update: time, then each entity, then the passes, then expiry") {
  const Entity troll = world.spawn(Life{.health = 1}, HealthRegeneration{});
  troll.attachComponent(Armor{}, 2);
  troll.attachEvent(events::update, [&](Event<Update>& update) {
    CHECK(world.time() == 2);
    CHECK(update->dt == 2);
    log.emplace_back("entity ");
  });
  unit.attachEvent(events::update, [](Event<Update>& update) { update->dt = 99; });
  troll.attachEvent(events::regeneration, logs("pass "));
  troll.attachEvent(events::componentRemoved, logs("expiry"));
  world.worldEntity().attachEvent(events::update, logs("world "));
  world.update(2);
  CHECK(ran() == "entity pass world expiry");
  CHECK(chainOf(world.worldEntity(), events::update) ==
        Strings{"Motion", "ContactDamage", "HealthRegeneration", "ShieldRegeneration", "listener"});
}

TEST_CASE_METHOD(Probed, "update: entities spawned meanwhile get their first in the next") {
  const Entity doomed = world.spawn();
  world.spawn().attachEvent(events::update, [&](Event<Update>&) {
    for (int made = 0; made < 100; ++made) world.spawn().attachEvent(events::update, logs("."));
  });
  unit.attachEvent(events::update, [&](Event<Update>&) { doomed.destroy(); });
  world.update(1);
  CHECK(ran().empty());
  world.update(1);
  CHECK(ran().size() == 100);
}

TEST_CASE_METHOD(Probed, "update: each entity's turn is an outermost dispatch, in a pass too") {
  for (int made = 0; made < 2; ++made) {
    const Entity troll = world.spawn(Life{}, HealthRegeneration{});
    troll.attachEvent("later", logs("q"));
    for (const char* keyword : {"update", "regeneration"}) {
      troll.attachEvent(keyword, [&](Event<>& event) {
        event.self().queueEvent("later");
        log.emplace_back(event.keyword().substr(0, 1));
      });
    }
  }
  unit.attachEvent("last", logs("!"));
  world.worldEntity().attachEvent(events::update, [&](Event<Update>&) { unit.queueEvent("last"); }, {.priority = 1000});
  world.update(1);
  CHECK(ran() == "uquqrqrq!");
}

TEST_CASE("update: the limit on events holds for each turn, not for the whole update") {
  World world(standardRegistry(), {.maxEvents = 3});
  for (int made = 0; made < 100; ++made) world.spawn(Life{.health = 1}, HealthRegeneration{}, StopRegeneration{});
  CHECK_NOTHROW(world.update(1));
}

TEST_CASE_METHOD(Probed, "update: stopping it on the world entity pauses the passes") {
  const Entity troll = world.spawn(Life{.health = 1}, HealthRegeneration{});
  world.worldEntity().attachEvent(events::update, [](Event<Update>& update) { update.stopEvent(); },
                                  {.priority = 1000});
  world.update(1);
  CHECK(troll.read(&Life::health) == 1);
}

TEST_CASE_METHOD(Probed, "a bad dt or duration is a clear error, and leaves the world as it was") {
  unit.attachComponent(Armor{1}, 5);
  const std::uint64_t before = world.hash();
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
    expectParts(errorOf([&] { world.update(bad); }), {"dt must be finite and not negative"});
    expectParts(errorOf([&] { unit.attachComponent(Armor{2}, bad); }), {"Armor", "duration"});
    expectParts(errorOf([&] { unit.attachComponent(Shield{}, bad); }), {"Shield", "duration"});
  }
  unit.getComponent<A>()->act = [&](Event<>&) { world.update(1); };
  expectParts(errorOf([&] { unit.dispatchEvent("ping"); }), {"inside a dispatch"});
  CHECK(world.hash() == before);
}

TEST_CASE_METHOD(Probed, "durations: a timer goes with its component and its entity") {
  unit.attachComponent(Armor{}, 1);
  unit.removeComponent<Armor>();
  unit.attachComponent(Armor{});
  world.spawn().attachComponent(Armor{}, 1);
  world.entities().back().destroy();
  const Entity heir = world.spawn(Armor{});
  world.update(5);
  CHECK(unit.hasComponent<Armor>());
  CHECK(heir.hasComponent<Armor>());
}

TEST_CASE_METHOD(Probed, "durations: the earliest goes first, and one that is renewed meanwhile stays") {
  unit.attachComponent(Shield{}, 1);
  unit.attachComponent(Armor{}, 2);
  unit.attachComponent(Vulnerable{}, 3);
  unit.attachEvent(events::componentRemoved, [&](Event<ComponentChange>& change) {
    log.push_back(change->component.str());
    unit.attachComponent(Vulnerable{}, 9);
  });
  world.update(10);
  CHECK(ran() == "ShieldArmor");
  CHECK(unit.timeLeft<Vulnerable>() == 1);
}

TEST_CASE("a query visits the entities that have some components and lack others") {
  World world(standardRegistry());
  for (int made = 0; made < 300; ++made) {
    const Entity unit = world.spawn(Life{.max = 1.0 * made});
    if (made % 2 == 0) unit.attachComponent(Armor{});
    if (made % 3 == 0) unit.attachComponent(Shield{});
  }
  double sum = 0;
  world.each<const Life, Armor>(without<Shield>, [&](const Life& life, Armor&) { sum += life.max; });
  CHECK(sum == 15000);
}

TEST_CASE_METHOD(Probed, "a query is safe while its body spawns, destroys, attaches or removes") {
  std::vector<Entity> units{unit};
  for (int made = 1; made < 200; ++made) units.push_back(spawn());
  units[150].removeComponent<A>();
  std::vector<Entity> visited;
  world.each<A>([&](Entity entity, A& probe) {
    if (visited.empty()) {
      units[1].destroy();
      units[100].removeComponent<A>();
      units[150].attachComponent(A{});
    }
    visited.push_back(entity);
    entity.destroy();
    spawn();
    REQUIRE(probe.note.size() == 100);
  });
  units.erase(units.begin() + 100);
  units.erase(units.begin() + 1);
  CHECK(visited == units);
}

namespace {

struct Reaper {
  static void pass(World& world, double /*dt*/) {
    world.entities().front().destroy();
    world.spawn(Prefab(world.registry(), "", {{A{}}}));
  }
  static void describe(Spec<Reaper>& spec) {
    spec.name("Reaper");
    spec.pass<&Reaper::pass>();
  }
};

}  // namespace

TEST_CASE("a pass may reuse the slot of an entity that lost a component earlier in the update") {
  Registry registry;
  registry.add<A, Reaper>();
  World world(registry);
  const Entity unit = world.spawn(A{});
  world.worldEntity().attachEvent(events::update, [&](Event<Update>&) { unit.removeComponent<A>(); }, {.priority = 1});
  world.update(1);
  CHECK(world.entities().front().read(&A::note) == std::string(100, 'A'));
}

namespace {

struct Metronome {
  double period = 1;
  int beats = 0;
  int bars = 0;
  double lastBeat = 0;

  void beat(Entity self) {
    ++beats;
    lastBeat = self.world().time();
  }
  void bar(Entity /*self*/) { ++bars; }

  static void describe(Spec<Metronome>& spec) {
    spec.name("Metronome");
    spec.field("period", &Metronome::period);
    spec.field("beats", &Metronome::beats);
    spec.field("bars", &Metronome::bars);
    spec.field("lastBeat", &Metronome::lastBeat);
    spec.every<&Metronome::beat>(&Metronome::period);
    spec.every<&Metronome::bar>(4);
  }
};

}  // namespace

TEST_CASE("C++ periods end at their own times, follow their field, and outlast an image") {
  Registry registry = standardRegistry();
  registry.add<Metronome>();
  World world(registry);
  const Entity player = world.spawn(Metronome{});
  world.update(2.5);
  CHECK(player.read(&Metronome::beats) == 2);
  CHECK(player.read(&Metronome::lastBeat) == 2);

  world.restore(world.image());
  SECTION("by name") { player.write("Metronome", "period", 3); }
  SECTION("through a pointer") { player.getComponent<Metronome>()->period = 3; }
  world.update(3);
  CHECK(player.read(&Metronome::beats) == 3);
  CHECK(player.read(&Metronome::lastBeat) == 5);
  CHECK(player.read(&Metronome::bars) == 1);
}
