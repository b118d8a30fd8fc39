#include "support/kit.hpp"
#include "support/probes.hpp"

using namespace rondel;
using namespace test;

namespace {

/// Uses all that is state: slots, fields of every kind, priorities, durations, the time and the generator.
void live(World& world, int frames) {
  for (int frame = 0; frame < frames; ++frame) {
    const Entity born =
        world.spawn(Prefab(world.registry(), frame % 2 == 0 ? "even" : "odd", {{Life{}}, {Armor{}, {{"damaged", -5}}}}),
                    HealthRegeneration{});
    born.attachComponent(Kit{.motto = std::string(50, 'm'), .owner = born, .items = {"a"}},
                         world.random().between(0, 30));
    const std::vector<Entity> all = world.entities();
    const Entity chosen = all[world.random().below(static_cast<std::uint32_t>(all.size()))];
    chosen.dispatchEvent(events::damaged, {.amount = world.random().between(0, 40)});
    if (world.random().chance(0.4)) chosen.destroy();
    world.update(0.1);
  }
}

struct Cached {
  const Life* life = nullptr;
  std::string scratch{};
  Strings* log = nullptr;

  void link(Entity self) { life = self.getComponent<Life>(); }
  void note(Entity /*self*/) const {
    if (log != nullptr) log->emplace_back("hook");
  }

  static void describe(Spec<Cached>& spec) {
    spec.name("Cached");
    spec.onLink<&Cached::link>();
    spec.onAttach<&Cached::note>();
    spec.onDetach<&Cached::note>();
  }
};

}  // namespace

TEST_CASE("saving, restoring and going on equals never having stopped") {
  World world(kitRegistry(), {.seed = 3});
  live(world, 300);
  const Snapshot snapshot = world.save();
  const WorldImage image = world.image();
  const std::uint64_t saved = world.hash();
  live(world, 300);
  const std::uint64_t expected = world.hash();
  REQUIRE(expected != saved);

  Registry reordered;
  reordered.add<Kit, HealthRegeneration>();
  addStandardComponents(reordered);
  World other(reordered);
  live(other, 7);
  for (World* target : {&world, &other, &world}) {
    target->restore(snapshot);
    CHECK(target->hash() == saved);
    live(*target, 300);
    CHECK(target->hash() == expected);
    target->restore(image);
    live(*target, 300);
    CHECK(target->hash() == expected);
  }
}

TEST_CASE("a snapshot outlives its world, and saving over one leaves its copies alone") {
  Snapshot first;
  Snapshot second;
  {
    World world(kitRegistry());
    live(world, 5);
    world.save(first);
    second = first;
    live(world, 5);
    world.save(second);
  }
  World world{Registry()};
  world.restore(first);
  CHECK(world.time() < 0.6);
  world.restore(second);
  CHECK(world.time() > 0.9);
  CHECK_THROWS_AS(World(kitRegistry(), {.capacity = 1}).restore(second), Error);
  CHECK_THROWS_AS(world.restore(Snapshot()), Error);
}

TEST_CASE_METHOD(Probed, "listeners stay only on entities that are alive both before and after a restore") {
  const Entity dying = world.spawn();
  const Snapshot snapshot = world.save();
  const Entity later = world.spawn();
  for (const Entity entity : {unit, dying, later}) entity.attachEvent("hello", logs("!"));
  dying.destroy();
  world.restore(snapshot);
  CHECK(dying.alive());
  CHECK_FALSE(later.alive());
  CHECK(world.spawn() == later);
  world.broadcast("hello");
  CHECK(ran() == "!");
}

TEST_CASE("a restore sends no events and runs only link hooks") {
  Strings log;
  Registry registry = standardRegistry();
  registry.add<Cached>();
  World world(registry);
  const Entity unit = world.spawn(Cached{.scratch = "kept", .log = &log}, Life{});
  const Ref<Life> life = unit.ref<Life>();
  const Snapshot snapshot = world.save();
  unit.removeComponent<Life>();
  world.spawn(Cached{.log = &log});
  unit.attachEvent(events::componentAttached, [&](auto&) { log.emplace_back("event"); });
  log.clear();
  world.restore(snapshot);
  CHECK(log.empty());
  CHECK(life);
  CHECK(unit.read(&Cached::life) == life.get());
  CHECK(unit.read(&Cached::scratch) == "kept");
  unit.destroy();
  CHECK(log == Strings{"hook"});
}

TEST_CASE_METHOD(Probed, "saving or restoring inside a dispatch is an error") {
  const Snapshot snapshot = world.save();
  unit.getComponent<A>()->act = [&](Event<>&) {
    expectParts(errorOf([&] { (void)world.save(); }), {"cannot save inside a dispatch"});
    expectParts(errorOf([&] { (void)world.image(); }), {"cannot save inside a dispatch"});
    expectParts(errorOf([&] { world.restore(snapshot); }), {"cannot restore inside a dispatch"});
  };
  unit.dispatchEvent("ping");
  CHECK(ran() == "ABCZ");
}

TEST_CASE("the hash covers each part of the state, and no padding") {
  const auto hashAfter = [](const std::function<void(World&, Entity)>& change) {
    World world(kitRegistry());
    change(world, world.spawn(Kit{.mask = 1ULL << 60U}, Armor{}));
    return world.hash();
  };
  const std::uint64_t plain = hashAfter([](World&, Entity) {});
  CHECK(plain == hashAfter([](World&, Entity unit) { reinterpret_cast<char*>(unit.getComponent<Kit>())[1] ^= 1; }));
  CHECK(plain != hashAfter([](World&, Entity unit) { ++unit.getComponent<Kit>()->mask; }));
  CHECK(plain != hashAfter([](World&, Entity unit) { unit.getComponent<Kit>()->items.emplace_back(); }));
  CHECK(plain != hashAfter([](World&, Entity unit) { unit.attachComponent(Armor{}, 1); }));
  CHECK(plain != hashAfter([](World&, Entity unit) { unit.setPriorities("Armor", {{"damaged", 1}}); }));
  CHECK(plain != hashAfter([](World& world, Entity) { world.random().next(); }));
  CHECK(plain != hashAfter([](World& world, Entity) { world.update(1); }));
  CHECK(plain != hashAfter([](World& world, Entity) { world.spawn().destroy(); }));
}
