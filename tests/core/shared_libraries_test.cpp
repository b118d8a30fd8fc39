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

#ifdef PINNED_PLUGIN
#include <dlfcn.h>

TEST_CASE("a world goes on after the host has closed a plugin that is pinned") {
  void* library = dlopen(PINNED_PLUGIN, RTLD_NOW);
  REQUIRE(library != nullptr);
  const Plugin plugin = reinterpret_cast<decltype(&pinnedPlugin)>(dlsym(library, "pinnedPlugin"))();
  rondel::Registry registry = test::standardRegistry();
  plugin.add(registry);
  rondel::World world(registry);
  const rondel::Entity unit = world.spawn(rondel::Life{});
  plugin.attach(unit);
  REQUIRE(dlclose(library) == 0);
  unit.dispatchEvent(rondel::events::damaged, {.amount = 5, .element = "ice"});
  CHECK(unit.read("Ward", "charges").as<int>() == 2);
}
#endif
