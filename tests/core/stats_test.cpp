#include <rondel/effects.hpp>

#include "support/property.hpp"

using namespace rondel;
using namespace test;

namespace {

/// Armor by the bearer's missing health.
struct Grit {
  double rate = 0.1;

  [[nodiscard]] Modifier armor(Entity /*self*/, Entity subject) const {
    return {.add = rate * (subject.read(&Life::max) - subject.read(&Life::health))};
  }
  void onHealed(const Healing& /*healing*/) { rate *= 2; }

  static void describe(Spec<Grit>& spec) {
    spec.name("Grit");
    spec.field("rate", &Grit::rate);
    spec.modifier<&Grit::armor>(&Armor::reduction, {.of = Scope::parent});
    spec.on<&Grit::onHealed>(events::healed, {.of = Scope::parent});
  }
};

struct Geared {
  static Registry registry() {
    Registry registry = standardRegistry();
    registry.add<Grit>();
    return registry;
  }

  template <class Item>
  Entity wear(Item item) {
    return hero.spawnChild(Prefab(world.registry(), "item", {{item}}));
  }

  World world{registry()};
  Entity hero = world.spawn(Life{}, Armor{}, Attack{.damage = 0.1});
};

}  // namespace

TEST_CASE("modifiers taken off in any order give the base back bit for bit") {
  forAllPrograms("the base comes back", [](const std::vector<Op>& program) {
    Geared game;
    std::multimap<int, Entity> items;
    for (const Op& op : program) {
      items.emplace(op[0], game.wear(Bonus{.add = {{"Attack.damage", op[1] / 7.0 - 9}},
                                           .increase = {{"Attack.damage", op[2] / 300.0}},
                                           .multiply = {{"Attack.damage", op[3] / 99.0}},
                                           .key = op[0] % 2 == 0 ? "even" : ""}));
    }
    for (const auto& [order, item] : items) order % 3 == 0 ? item.destroy() : item.setParent({});
    RC_ASSERT(game.hero.read(&Attack::damage) == 0.1);
  });
}

TEST_CASE_METHOD(Geared, "a write through a pointer is seen by the end of its dispatch, or of the next update") {
  const Entity charm = wear(Grit{});
  hero.dispatchEvent(events::damaged, {.amount = 50});
  CHECK(hero.read(&Armor::reduction) == 5);
  hero.dispatchEvent(events::healed, {.amount = 10});
  CHECK(hero.read(&Armor::reduction) == 8);

  charm.getComponent<Grit>()->rate = 1;
  wear(Bonus{}).getComponent<Bonus>()->add = Bonus::Amounts{{"Attack.hits", 2}};
  world.update(0);
  CHECK(hero.read(&Armor::reduction) == 40);
  CHECK(hero.read(&Attack::hits) == 3);
}

TEST_CASE_METHOD(Geared, "a write through a pointer moves the base by the difference") {
  const Entity ring = wear(Bonus{.multiply = {{"Life.max", 2}}});
  hero.getComponent<Life>()->max += 10;
  CHECK(hero.base(&Life::max) == 110);
  world.update(0);
  CHECK(hero.read(&Life::max) == 220);
  ring.destroy();
  CHECK(hero.read(&Life::max) == 110);
}

TEST_CASE_METHOD(Geared, "a stat follows a batched pass") {
  hero.attachComponent(Life{.max = 100, .health = 50});
  hero.attachComponent(HealthRegeneration{.rate = 10});
  wear(Grit{});
  world.update(2);
  CHECK(hero.read(&Armor::reduction) == 3);
}

TEST_CASE_METHOD(Geared, "a max that modifiers take to zero kills, once") {
  int deaths = 0;
  hero.attachEvent(events::died, [&](Event<Death>& /*death*/) { ++deaths; });
  wear(Bonus{.multiply = {{"Life.max", 0}}}).destroy();
  CHECK(deaths == 1);
  CHECK(hero.read(&Life::health) == 0);
  CHECK(hero.read(&Life::max) == 100);
}

TEST_CASE_METHOD(Geared,
                 "an unknown stat, a result that is not finite, or applying what is no effect changes nothing") {
  const Entity ring = world.spawn(Bonus{.multiply = {{"Life.max", 1e308}}});
  expectParts(errorOf([&] { ring.setParent(hero); }), {"Life.max", "not a finite number"});
  expectParts(errorOf([&] { wear(Bonus{.add = {{"Life.mx", 1}}}); }), {"Life.mx", "max"});
  expectParts(errorOf([&] { apply(hero, Prefab(world.registry(), "rock", {})); }), {"rock", "no Effect"});
  CHECK(hero.children().empty());
  CHECK(world.size() == 2);
  CHECK(hero.read(&Life::max) == 100);
}

TEST_CASE("a stat may have terms and a formula of its own, and a carry") {
  Registry registry = standardRegistry();
  registry.addStat("Life.max", {.carry = Carry::shift, .terms = {"floor"}, .formula = [](const StatTerms& terms) {
                                  return terms.base + static_cast<double>(terms["add"].size() + terms["floor"].size());
                                }});
  World world(registry);
  const Entity hero = world.spawn(Life{.max = 100, .health = 40});
  hero.attachComponent(Bonus{.add = {{"Life.max", 77}}, .of = Scope::self});
  CHECK(hero.read(&Life::max) == 101);
  CHECK(hero.read(&Life::health) == 41);
  expectParts(errorOf([&] { registry.addStat("Faction.name", {}); }), {"Faction.name", "number"});
}
