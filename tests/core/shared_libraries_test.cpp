#include "plugins/plugin.hpp"
#include "support/support.hpp"

TEST_CASE("one component type agrees across two shared libraries built with hidden visibility") {
  const Plugin first = firstPlugin();
  const Plugin second = secondPlugin();
  REQUIRE(first.type != second.type);

  rondel::Registry registry = test::standardRegistry();
  first.add(registry);
  second.add(registry);
  rondel::World world(registry);
  const rondel::Entity unit = world.spawn(rondel::Life{});
  second.attach(unit);
  CHECK(first.freeze(unit) == 2);
  CHECK(second.freeze(unit) == 1);
  CHECK(unit.read(&rondel::Life::health) == 100);
  CHECK(unit.removeComponent<Ward>());
}
