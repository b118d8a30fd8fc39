// A game's own position, for `distance` and `within`.

#include <array>
#include <cmath>
#include <rondel/targets.hpp>

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Body {
  std::array<float, 3> at{};
  float lift = 0;

  static void describe(Spec<Body>& spec) {
    spec.name("Body");
    spec.field("at", &Body::at);
    spec.field("lift", &Body::lift);
  }
};

Registry withBodies(const std::vector<Symbol>& position) {
  Registry registry = standardRegistry();
  registry.add<Body>();
  registry.setPosition(position);
  return loadRules(R"(
component Sonar {
  heard: entities
  near = 0
  modify Sonar.near { set: count(within(self, 4)) }
  on update { heard = within(self, 4) }
}
component Wings { modify Body.lift { add: 10 } })",
                   R"({"prefabs": {"bat": {"components": {"Body": {}, "Sonar": {}}}}})", registry)
      .registry();
}

}  // namespace

TEST_CASE("position: within goes by three floats of an array, in rules and in modifiers, as things move") {
  World world(withBodies({"Body.at.0", "Body.at.1", "Body.at.2"}));
  Random dice(5);
  const auto somewhere = [&] { return static_cast<float>(dice.between(-9, 9)); };
  std::vector<Entity> bats(120);
  for (Entity& bat : bats) bat = world.spawn(world.prefab("bat"));
  std::size_t pairs = 0;
  for (int round = 0; round < 4; ++round) {
    for (const Entity bat : bats) bat.getComponent<Body>()->at = {somewhere(), somewhere(), somewhere()};
    world.update(1);
    for (const Entity bat : bats) {
      const std::array<float, 3> here = bat.read(&Body::at);
      Value::List near;
      for (const Entity other : bats) {
        const std::array<float, 3> there = other.read(&Body::at);
        if (other != bat && std::hypot(here[0] - there[0], here[1] - there[1], here[2] - there[2]) <= 4)
          near.emplace_back(other);
      }
      pairs += near.size();
      REQUIRE(bat.read("Sonar", "heard") == near);
      REQUIRE(bat.read("Sonar", "near") == near.size());
    }
  }
  CHECK(pairs > 1000);
}

TEST_CASE("position: a modifier moves an entity as a write does") {
  World world(withBodies({"Body.at.0", "Body.lift"}));
  const Entity listener = world.spawn(world.prefab("bat"));
  const Entity flier = world.spawn(Body{});
  CHECK(listener.read("Sonar", "near") == 1);
  flier.attachComponent(Instance(world.registry().findComponent("Wings")));
  CHECK(listener.read("Sonar", "near") == 0);
  flier.removeComponent("Wings");
  CHECK(listener.read("Sonar", "near") == 1);
}

TEST_CASE("position: fields that cannot be one are refused") {
  const auto refusal = [](const std::vector<Symbol>& position) { return errorOf([&] { withBodies(position); }); };
  expectParts(refusal({"Body.lift"}), {"two or three"});
  expectParts(refusal({"Body.lift", "Body.lift"}), {"twice"});
  expectParts(refusal({"Body.lift", "Life.max"}), {"one component"});
  expectParts(refusal({"Body.lift", "Body.at.3"}), {"has no \"3\""});
  expectParts(refusal({"Body.lift", "Body.at"}), {"no number"});
  expectParts(diagnose(R"({"position": ["Transform.x", "Transform.yy"]})"), {"units.json:1:", "has no field \"yy\""});
}

namespace flight {
struct Transform {
  double x = 0;
  double y = 0;
  double z = 0;

  static void describe(Spec<Transform>& spec) {
    spec.name("Transform");
    spec.field("x", &Transform::x);
    spec.field("y", &Transform::y);
    spec.field("z", &Transform::z);
  }
};
}  // namespace flight

TEST_CASE("position: beside a game's own Transform, distance and within ask for its fields") {
  Registry registry = test::standardRegistry();
  registry.add<flight::Transform>();
  test::expectParts(
      test::errorOf([&] { test::loadRules("function f() { return distance(world, world) }", "{}", registry); }),
      {"Transform.x", "Transform.y", "Transform.z"});
  World world(registry);
  const Entity low = world.spawn(flight::Transform{});
  const Entity high = world.spawn(flight::Transform{.z = 9});
  test::expectParts(test::errorOf([&] { distance(low, high); }), {"setPosition"});
  test::expectParts(test::errorOf([&] { within(low, 10); }), {"setPosition"});
  registry.setPosition({"Transform.x", "Transform.y", "Transform.z"});
  world.adopt(registry);
  CHECK(distance(low, high) == 9);
}
