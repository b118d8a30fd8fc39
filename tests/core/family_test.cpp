#include <rondel/family.hpp>

#include "support/probes.hpp"

using namespace rondel;
using namespace test;

TEST_CASE_METHOD(Probed, "a cycle of parents, or a family past 256 levels, is an error that changes nothing") {
  Entity last = unit;
  for (int level = 0; level < 256; ++level) {
    const Entity next = world.spawn();
    next.setParent(std::exchange(last, next));
  }
  const Entity loose = world.spawn();
  const std::uint64_t before = world.hash();
  expectParts(errorOf([&] { unit.setParent(last); }), {"its own ancestor"});
  expectParts(errorOf([&] { unit.setParent(unit); }), {"a child of itself"});
  expectParts(errorOf([&] { loose.setParent(last); }), {"256 levels"});
  expectParts(errorOf([&] { unit.setParent(loose); }), {"256 levels"});
  expectParts(errorOf([&] { last.spawnChild(Prefab(world.registry(), "leaf", {})); }), {"256 levels"});
  expectParts(errorOf([&] { world.worldEntity().setParent(loose); }), {"world entity"});
  CHECK(world.hash() == before);
  unit.destroy();
  CHECK(world.size() == 1);
}

TEST_CASE_METHOD(Probed, "the hash tells parents, the order of children and lifetimes apart") {
  const Entity first = world.spawn();
  const Entity second = world.spawn();
  std::vector<std::uint64_t> hashes{world.hash()};
  for (const Entity child : {first, second, first}) {
    child.setParent(unit);
    hashes.push_back(world.hash());
  }
  first.destroyAfter(1);
  hashes.push_back(world.hash());
  std::ranges::sort(hashes);
  CHECK(std::ranges::adjacent_find(hashes) == hashes.end());
}

TEST_CASE_METHOD(Probed, "a tree that would pass the world's capacity is not begun") {
  World small(world.registry(), {.capacity = 3});
  const Prefab head(world.registry(), "head", {});
  const auto hydra = [&](std::uint32_t heads) {
    return Prefab(world.registry(), "hydra", {}, {{head, "neck", heads}});
  };
  expectParts(errorOf([&] { small.spawn(hydra(3)); }), {"capacity of 3"});
  CHECK(small.size() == 0);
  CHECK(small.spawn(hydra(2)).child("neck").role() == "neck");
}

TEST_CASE_METHOD(Probed,
                 "a listener cannot hear others' updates, or all entities by a value, or a value that is no entity") {
  const auto listen = [&](Name keyword, HandlerOptions options) {
    return errorOf([&] { unit.attachEvent(keyword, logs("x"), options); });
  };
  expectParts(listen(events::update, {.of = Scope::parent}), {"update"});
  expectParts(listen(events::died, {.of = Scope::any, .as = "source"}), {"any"});
  expectParts(listen(events::damaged, {.as = "amount"}), {"amount"});
}
