#include <limits>
#include <rondel/core/detail/inspection.hpp>

#include "support/property.hpp"

using namespace rondel;
using namespace test;

TEST_CASE("spawnMany and destroyMany do what single calls do") {
  forAllPrograms("both worlds stay alike", [](const std::vector<Op>& program) {
    const Registry registry = standardRegistry();
    const std::array prefabs{Prefab(registry, "plain", {{Life{}}, {Armor{3}}, {Attack{}}, {Motion{.vx = 1}}}),
                             Prefab(registry, "empty", {}), Prefab(registry, "armored", {{Armor{2}}})};
    World many(registry, {.maxGeneration = 3});
    World single(registry, {.maxGeneration = 3});
    std::vector<Handle> all;
    for (const Op& op : program) {
      const auto count = static_cast<std::size_t>(op[1]);
      if (op[0] % 3 != 0 || all.empty()) {
        const Prefab& prefab = prefabs.at(static_cast<std::size_t>(op[2]) % prefabs.size());
        const std::vector<Entity> made = many.spawnMany(prefab, count);
        RC_ASSERT(made.size() == count);
        for (const Entity entity : made) RC_ASSERT(single.spawn(prefab).handle() == all.emplace_back(entity));
      } else {
        // Some are stale or come twice, and one has a duration and takes a child with it.
        std::vector<Handle> doomed;
        for (std::size_t index = 0; index < count; ++index)
          doomed.push_back(
              all[(static_cast<std::size_t>(op[2]) * 7 + index * static_cast<std::size_t>(op[3] % 3)) % all.size()]);
        for (World* world : {&many, &single}) {
          world->entity(all.back()).attachComponent(Shield{}, 5);
          if (world->entity(all[all.size() / 2])) world->entity(all[all.size() / 2]).spawnChild(prefabs[0]);
        }
        many.destroyMany(doomed);
        for (const Handle handle : doomed) single.entity(handle).destroy();
      }
      detail::validate(many);
      RC_ASSERT(many.hash() == single.hash());
    }
  });
}

TEST_CASE("a spawnMany that fails leaves none of its entities") {
  World world(standardRegistry(), {.capacity = 100});
  const Prefab unit(world.registry(), "unit", {{Life{}}});
  expectParts(errorOf([&] { world.spawnMany(unit, 101); }), {"\"unit\" 101 times", "capacity of 100"});
  expectParts(errorOf([&] { world.spawnMany(unit, std::numeric_limits<std::size_t>::max()); }), {"cannot spawn"});
  CHECK(world.size() == 0);

  int left = 70;
  const auto refuse = [&](Event<>& /*event*/) {
    if (--left == 0) throw Error("enough");
  };
  world.worldEntity().attachEvent(events::spawned, refuse, {.of = HandlerOptions::Scope::any});
  CHECK(errorOf([&] { world.spawnMany(unit, 100); }) == "enough");
  CHECK(world.size() == 0);
}
