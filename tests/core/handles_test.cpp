#include <set>
#include <unordered_set>

#include "support/support.hpp"

using namespace rondel;
using namespace test;

TEST_CASE("a null, stale or made-up handle gives the zero entity") {
  World world(standardRegistry());
  const Entity old = world.spawn(Life{});
  old.destroy();
  const Entity heir = world.spawn(Life{});
  REQUIRE(heir.handle().slot == old.handle().slot);

  for (const Entity zero : {Entity(), old, world.entity({}), world.entity({5, 1}), world.entity({1U << 30U, 1})}) {
    CHECK_FALSE(zero.alive());
    CHECK(zero.getComponent<Life>() == nullptr);
    CHECK(zero.read(&Life::health) == 0);
    CHECK(zero.prefabName().empty());
    CHECK(zero.attachComponent(Armor{}) == nullptr);
    CHECK_FALSE(zero.removeComponent<Life>());
    CHECK_FALSE(zero.removeEvent("x", zero.attachEvent("x", [](Event<>&) {})));
    CHECK_FALSE(zero.dispatchEvent(events::damaged, {.amount = 5}).stopped());
    CHECK(zero.getEventList(events::damaged).empty());
    zero.queueEvent(events::damaged, {.amount = 5});
    zero.stopEvent();
    zero.destroy();
  }
  CHECK(heir.read(&Life::health) == 100);
  CHECK(heir.components().size() == 1);
  CHECK(world.size() == 1);
}

TEST_CASE("a slot whose generation runs out is retired, so no handle comes back to life") {
  World world(Registry{}, {.maxGeneration = 3});
  std::set<Handle> seen;
  for (int made = 0; made < 300; ++made) {
    const Entity entity = world.spawn();
    REQUIRE(entity.handle().generation <= 3);
    REQUIRE(seen.insert(entity).second);
    entity.destroy();
  }
  CHECK(seen.rbegin()->slot == 100);
  CHECK_FALSE(world.entity({1, 0}).alive());
}

TEST_CASE("a spawn past a fixed capacity is a clear error, and leaves the world as it was") {
  World world(standardRegistry(), {.capacity = 2});
  const Entity first = world.spawn();
  world.spawn();
  const std::uint64_t before = world.hash();
  expectParts(errorOf([&] { world.spawn(Life{}); }), {"capacity of 2"});
  CHECK(world.hash() == before);
  first.destroy();
  CHECK(world.spawn().alive());
}

TEST_CASE("a capacity that makes no sense is a clear error") {
  for (const std::int64_t capacity : {0LL, -1LL, 1LL << 40}) {
    expectParts(errorOf([&] { World(Registry(), {.capacity = capacity}); }), {"capacity", std::to_string(capacity)});
  }
}

TEST_CASE("the world entity takes components, and cannot be destroyed") {
  World world(standardRegistry());
  world.worldEntity().attachComponent(Life{});
  expectParts(errorOf([&] { world.worldEntity().destroy(); }), {"world entity"});
  CHECK(world.worldEntity().read(&Life::health) == 100);
  CHECK(world.entities().empty());
}

TEST_CASE("the generator gives PCG32's published draws for seed 42") {
  // The first outputs of pcg32-demo in the reference implementation, which seeds with 42 and stream 54.
  Random random(42);
  for (const std::uint32_t draw : {0xa15c02b7U, 0x7b47f409U, 0xba1d3330U, 0x83d2f293U}) CHECK(random.next() == draw);
  CHECK_THROWS_AS(random.below(0), Error);
}

TEST_CASE("handles and symbols are keys of standard containers, and entities are targets as handles are") {
  World world(standardRegistry());
  for (int made = 0; made < 40; ++made) world.spawn(Life{});
  const std::vector<Entity> units = world.entities();
  CHECK(std::unordered_set<Handle>(units.begin(), units.end()).size() == 40);
  CHECK(units[1].handle() >= units[0].handle());
  CHECK(std::unordered_set<Symbol>{"ice", "fire", "ice"}.size() == 2);
  world.dispatchEvent(units, events::damaged, {.amount = 1});
  for (const Entity unit : units) CHECK(unit.read(&Life::health) == 99);
}

TEST_CASE("the null handle names nothing, even as the world ends") {
  bool found = true;
  {
    World world(standardRegistry());
    world.worldEntity().attachComponent(Life{});
    const std::shared_ptr<void> atTheEnd(
        nullptr, [&found, none = world.entity({})](void*) { found = none.hasComponent<Life>(); });
    world.spawn().attachEvent("never", [atTheEnd](Event<>&) {});
  }
  CHECK_FALSE(found);
}
