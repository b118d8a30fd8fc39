// What a world remembers in order to be quick must never show. Each case first repeats a call, so that it is
// remembered.

#include <set>
#include <utility>

#include "support/support.hpp"

using namespace rondel;
using namespace test;

namespace {

/// So many of these that some share a place in the world's cache.
template <int Number>
struct Numbered {
  int count = Number;

  void onUpdate(const Update& /*update*/) { count += 1000; }

  static void describe(Spec<Numbered>& spec) {
    spec.name("Numbered" + std::to_string(100 + Number));
    spec.field("count", &Numbered::count);
    spec.template on<&Numbered::onUpdate>(events::update);
  }
};

template <int... Number>
void checkCounters(std::integer_sequence<int, Number...> /*numbers*/) {
  Registry registry;
  registry.add<Numbered<Number>...>();
  registry.fuse<&Numbered<Number>::onUpdate...>(events::update);
  World world(registry);
  const Entity unit = world.spawn(Numbered<Number>{}...);
  world.update(1);
  CHECK(std::vector{unit.read(&Numbered<Number>::count)...} == std::vector{(1000 + Number)...});
}

struct Warm {
  Warm() {
    for (int round = 0; round < 3; ++round) {
      unit = world.spawn(prefab);
      unit.attachComponent(Vulnerable{2});
      unit.removeComponent<Vulnerable>();
    }
  }

  World world{standardRegistry(), {.capacity = 10}};
  Prefab prefab{world.registry(),
                "unit",
                {{Life{}}, {Armor{1}}, {Transform{.x = 4}}, {ShieldRegeneration{.delay = 2}}, {Appearance{}}}};
  Entity unit;
};

}  // namespace

TEST_CASE("many component types each keep their own data") { checkCounters(std::make_integer_sequence<int, 40>()); }

TEST_CASE("many keywords each keep their own handlers") {
  World world(standardRegistry());
  const Entity unit = world.spawn(Life{.max = 5000});
  for (int number = 0; number < 2000; ++number) {
    unit.dispatchEvent("word" + std::to_string(number), Damage{.amount = 100});
    unit.dispatchEvent(events::damaged, {.amount = 1});
  }
  CHECK(unit.read(&Life::health) == 3000);
}

TEST_CASE("a keyword that nobody had heard of reaches a component that comes later") {
  World world{Registry()};
  const Entity unit = world.spawn();
  for (int round = 0; round < 2; ++round) unit.dispatchEvent(events::damaged, {.amount = 1});
  CHECK_FALSE(unit.hasComponent<Life>());
  world.adopt(standardRegistry());
  unit.attachComponent(Life{});
  unit.dispatchEvent(events::damaged, {.amount = 1});
  CHECK(unit.read(&Life::health) == 99);
}

TEST_CASE_METHOD(Warm, "a repeated spawn gives all the prefab's values, and keeps to the capacity") {
  CHECK(unit.read(&Life::health) == 100);
  CHECK(unit.read(&Armor::reduction) == 1);
  CHECK(unit.read(&Transform::x) == 4);
  CHECK(unit.read(&ShieldRegeneration::delay) == 2);
  CHECK(unit.read(&Appearance::visible));
  while (world.size() < 10) world.spawn(prefab);
  CHECK_THROWS_AS(world.spawn(prefab), Error);
}

TEST_CASE_METHOD(Warm, "a duration does not outlast its component or its entity") {
  unit.attachComponent(Vulnerable{}, 1);
  unit.removeComponent<Vulnerable>();
  unit.attachComponent(Vulnerable{});
  const Entity timed = world.spawn(prefab);
  timed.attachComponent(Armor{}, 1);
  timed.destroy();
  const Entity heir = world.spawn(prefab);
  world.update(2);
  CHECK(unit.hasComponent<Vulnerable>());
  CHECK(heir.handle().slot == timed.handle().slot);
  CHECK(heir.hasComponent<Armor>());
}

TEST_CASE_METHOD(Warm, "repeated changes still reach listeners, tracers and loops") {
  int heard = 0;
  const Entity listened = world.spawn(prefab);
  listened.attachEvent(events::componentAttached, [&](Event<ComponentChange>&) { ++heard; });
  listened.attachComponent(Vulnerable{});
  CHECK(heard == 1);

  int turns = 0;
  world.each<Life>(without<Vulnerable>, [&](Life&) {
    ++turns;
    unit.attachComponent(Vulnerable{});
    world.spawn(prefab);
  });
  CHECK(turns == 2);

  struct Counting final : Tracer {
    void record(const TraceEntry& entry) override { kinds.push_back(entry.kind); }
    std::vector<TraceEntry::Kind> kinds;
  } tracer;
  world.addTracer(tracer);
  unit.removeComponent<Vulnerable>();
  unit.attachComponent(Vulnerable{});
  world.spawn(prefab).destroy();
  world.removeTracer(tracer);
  using enum TraceEntry::Kind;
  for (const auto kind : {removed, attached, spawned, destroyed}) CHECK(std::ranges::count(tracer.kinds, kind) == 1);
}

TEST_CASE("no two standard components, and no two standard keywords, share a place in a cache") {
  const Registry registry = standardRegistry();
  const detail::Cache<int, 8> cache;
  std::set<const void*> places;
  for (const TypePtr& type : registry.components()) places.insert(&cache.first(Name(type->cppName).hash()));
  CHECK(places.size() == registry.components().size());
  places.clear();
  for (const EventInfo& event : registry.events()) places.insert(&cache.first(Name(event.keyword).hash()));
  CHECK(places.size() == registry.events().size());
}
