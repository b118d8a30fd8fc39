#include <cmath>
#include <rondel/targets.hpp>

#include "support/support.hpp"

using namespace rondel;
using namespace test;

namespace {

struct Arena {
  static Damage hit(Entity target, Damage damage) {
    target.dispatchEvent(events::damaged, damage);
    return damage;
  }

  World world{standardRegistry()};
};

std::vector<Drawing> drawingsOf(World& world) {
  std::vector<Drawing> drawings;
  world.broadcast(events::draw, {&drawings});
  return drawings;
}

}  // namespace

TEST_CASE_METHOD(Arena, "the standard handlers stand at their documented priorities") {
  const Entity unit = world.spawn(Life{}, Armor{}, Shield{}, SpikedArmor{}, Vulnerable{}, Resistance{}, Invulnerable{},
                                  ShieldRegeneration{});
  std::vector<int> priorities;
  for (const auto& handler : unit.getEventList(events::damaged)) priorities.push_back(handler.priority);
  CHECK(priorities == std::vector{500, 400, 300, 200, 100, 0, -100, -200});
}

TEST_CASE_METHOD(Arena, "a negative or NaN amount counts as 0") {
  const Entity unit = world.spawn(Life{.health = 50}, Shield{.value = 50}, ShieldRegeneration{}, HealthRegeneration{},
                                  Vulnerable{}, Armor{});
  const Entity bare = world.spawn(Life{.health = 50}, Shield{.value = 50});
  const std::uint64_t before = world.hash();
  for (const double amount : {-5.0, std::nan("")}) {
    for (const Entity target : {unit, bare}) {
      for (const char* keyword : {"damaged", "healed", "regeneration", "shieldRegeneration"}) {
        CHECK_FALSE(target.dispatchEvent(keyword, {{"amount", amount}}).stopped());
      }
    }
  }
  CHECK(world.hash() == before);
}

TEST_CASE_METHOD(Arena, "Life leaves the amount, dies once, and is not healed from 0") {
  const Entity killer = world.spawn();
  const Entity unit = world.spawn(Life{.max = 10});
  std::vector<Handle> deaths;
  unit.attachEvent(events::died, [&](Event<Death>& death) { deaths.push_back(death->source); });
  const Damage result = hit(unit, {.amount = HUGE_VAL, .source = killer});
  CHECK(result.dealt == 10);
  CHECK(result.amount == HUGE_VAL);
  CHECK(hit(unit, {.amount = 5}).dealt == 0);
  unit.dispatchEvent(events::healed, {.amount = 5});
  CHECK(unit.read(&Life::health) == 0);
  CHECK(deaths == std::vector{killer.handle()});
}

TEST_CASE_METHOD(Arena, "an empty Shield stops nothing, and dust does not get past a full one") {
  CHECK_FALSE(world.spawn(Shield{.value = 0}).dispatchEvent(events::damaged, {.amount = 0}).stopped());
  CHECK(world.spawn(Shield{.max = 0.3}).dispatchEvent(events::damaged, {.amount = 0.1 + 0.2}).stopped());
}

TEST_CASE_METHOD(Arena, "Resistance applies only to a listed element") {
  const Entity unit = world.spawn(Life{}, Resistance{.factors = {{"ice", 0.5}, {"fire", 0}}});
  CHECK(hit(unit, {.amount = 10, .element = "ice"}).dealt == 5);
  CHECK(hit(unit, {.amount = HUGE_VAL, .element = "fire"}).dealt == 0);
  CHECK(hit(unit, {.amount = 10}).dealt == 10);
}

TEST_CASE_METHOD(Arena, "an attacker's modifier between Attack's two handlers changes every hit") {
  const Entity target = world.spawn(Life{}, Resistance{.factors = {{"fire", 2}}});
  const Entity attacker = world.spawn(Attack{.damage = 4, .element = "ice", .hits = 3});
  attacker.attachEvent(events::attack, [](Event<Strike>& strike) { strike->amount *= 2; }, {.priority = 500});
  Strike strike{.target = target, .amount = 1, .element = "fire"};
  attacker.dispatchEvent(events::attack, strike);
  CHECK(strike.dealt == 60);
}

TEST_CASE_METHOD(Arena, "ShieldRegeneration waits only after a hit that did harm") {
  const Entity unit = world.spawn(Shield{.value = 0}, Life{}, Armor{5}, ShieldRegeneration{.rate = 2, .delay = 1});
  hit(unit, {.amount = 5});
  CHECK(unit.read(&ShieldRegeneration::wait) == 0);
  hit(unit, {.amount = 6});
  world.update(1.5);
  CHECK(unit.read(&Shield::value) == 1);
}

TEST_CASE_METHOD(Arena, "Motion with no Transform still gains speed") {
  const Entity ghost = world.spawn(Motion{.ax = 2});
  world.update(2);
  CHECK(ghost.read(&Motion::vx) == 4);
  CHECK(ghost.read(&Motion::ax) == 0);
}

TEST_CASE_METHOD(Arena, "another component can add to a drawing, or replace it") {
  const Entity unit = world.spawn(Appearance{.sprite = "knight"}, Transform{.x = 3});
  world.spawn(Appearance{.sprite = "ghost", .visible = false});
  unit.attachEvent(events::draw, [](Event<Draw>& draw) { draw->add({.sprite = "sword"}); }, {.priority = -1});
  std::vector<Drawing> drawings = drawingsOf(world);
  REQUIRE(drawings.size() == 2);
  CHECK(drawings[0].x == 3);
  CHECK(drawings[1].sprite == "sword");

  const auto polymorph = [](Event<Draw>& draw) {
    draw->add({.sprite = "sheep"});
    draw.stopEvent();
  };
  unit.attachEvent(events::draw, polymorph, {.priority = 1});
  drawings = drawingsOf(world);
  REQUIRE(drawings.size() == 1);
  CHECK(drawings[0].sprite == "sheep");
  CHECK(unit.dispatchEvent("draw").stopped());
}

TEST_CASE_METHOD(Arena, "ContactDamage hits exactly the pairs that a search of every pair finds, in slot order") {
  Random random(5);
  std::vector<std::pair<Handle, Handle>> hits;
  for (int made = 0; made < 600; ++made) {
    const auto extent = [&] { return random.chance(0.05) ? random.between(0, 200) : random.between(0, 3); };
    const Entity unit = world.spawn(Transform{random.between(-30, 30), random.between(-30, 30)},
                                    Hitbox{extent(), extent()}, Faction{random.chance(0.5) ? "red" : ""});
    if (made % 2 == 0) unit.attachComponent(ContactDamage{});
    if (made == 8) unit.getComponent<Transform>()->x = std::nan("");
    if (made == 10) unit.getComponent<Transform>()->x = 1e300;
    unit.attachEvent(events::damaged, [&](Event<Damage>& hit) { hits.emplace_back(hit->source, hit.self()); });
  }
  std::vector<std::pair<Handle, Handle>> expected;
  const auto box = [](Entity unit) { return unit.getComponent<Hitbox>()->at(*unit.getComponent<Transform>()); };
  const std::vector<Entity> units = world.entities();
  for (const Entity a : units) {
    for (const Entity b : units) {
      if (a != b && a.hasComponent<ContactDamage>() && !Faction::allied(a, b) && box(a).overlaps(box(b)))
        expected.emplace_back(a, b);
    }
  }
  world.update(0);
  CHECK(expected.size() > 500);
  CHECK(hits == expected);
}

TEST_CASE_METHOD(Arena, "ContactDamage: touching is not overlapping, and ten tenths make a second") {
  world.spawn(Transform{}, Hitbox{}, ContactDamage{.amount = 1});
  const Entity beside = world.spawn(Transform{.x = 1}, Hitbox{}, Life{});
  const Entity inside = world.spawn(Transform{.x = 1, .size = 1.1}, Hitbox{}, Life{});
  for (int frame = 0; frame < 11; ++frame) world.update(0.1);
  CHECK(beside.read(&Life::health) == 100);
  CHECK(inside.read(&Life::health) == 98);
}

TEST_CASE_METHOD(Arena, "ContactDamage: a heap of boxes hits every pair") {
  for (int made = 0; made < 100; ++made)
    world.spawn(Transform{}, Hitbox{}, Life{.max = 1000}, ContactDamage{.amount = 1});
  world.update(0);
  for (const Entity unit : world.entities()) CHECK(unit.read(&Life::health) == 901);
}

TEST_CASE_METHOD(Arena, "ContactDamage: an attacker that a handler moves or readies hits from where it then is") {
  const auto place = [&](double x, double wait) {
    return world.spawn(Transform{.x = x}, Hitbox{}, Life{}, ContactDamage{.amount = 1, .wait = wait});
  };
  place(0, 0);
  const Entity struck = place(0, 9);
  const Entity moved = place(10, 0);
  const Entity readied = place(20, 9);
  const Entity left = place(10, 9);
  const Entity met = place(20, 9);
  struck.attachEvent(events::damaged, [&](Event<Damage>&) {
    moved.getComponent<Transform>()->x = 20;
    readied.getComponent<ContactDamage>()->wait = 0;
  });
  world.update(0);
  CHECK(left.read(&Life::health) == 100);
  CHECK(met.read(&Life::health) == 98);
}

TEST_CASE_METHOD(Arena,
                 "an attack's hits end when the target or the attacker is destroyed, and its first always lands") {
  const Entity mantis = world.spawn(Attack{.damage = 10, .hits = 5});
  const Entity corpse = world.spawn(Life{.health = 0});
  const Entity trap = world.spawn(Life{});
  int hits = 0;
  corpse.attachEvent(events::damaged, [&](Event<Damage>&) { ++hits; });
  trap.attachEvent(events::damaged, [&](Event<Damage>&) { mantis.destroy(); });
  mantis.dispatchEvent(events::attack, {.target = corpse});
  mantis.dispatchEvent(events::attack, {.target = trap});
  CHECK(hits == 1);
  CHECK(trap.read(&Life::health) == 90);
}

TEST_CASE("extra values go from an attack to each hit, and from heal to healed, where both declare them") {
  Registry registry = standardRegistry();
  for (const char* keyword : {"attack", "damaged", "heal", "healed"}) registry.addEvent(keyword, "", {{"power", 0}});
  registry.addEvent("attack", "", {{"aim", 0}, {"style", 0}});
  registry.addEvent("damaged", "", {{"style", "plain"}});
  World world(registry);
  const Entity unit = world.spawn(Life{}, Attack{.hits = 2}, Heal{});
  Strings seen;
  const auto note = [&](Event<>& event) {
    seen.push_back(Value(Value::List{event.get<Value>("power"), event.has("aim"), event.get<Value>("style")}).str());
    event.set("power", 0);
  };
  unit.attachEvent("damaged", note);
  unit.attachEvent("healed", note);
  unit.dispatchEvent("attack", {{"target", unit}, {"power", 3}, {"aim", 1}, {"style", 1}});
  unit.dispatchEvent("heal", {{"target", unit}, {"power", 4}});
  CHECK(seen == Strings{R"([3, false, "plain"])", R"([3, false, "plain"])", "[4, false, null]"});
}

TEST_CASE("ContactDamage hits as often at any frame rate, and saves no hits up while it touches nothing") {
  for (const int frames : {1, 3, 7, 40, 250, 600, 1440}) {
    World world(standardRegistry());
    world.spawn(Transform{}, Hitbox{}, ContactDamage{.amount = 1, .cooldown = 0.1});
    world.update(50);
    const Entity post = world.spawn(Transform{}, Hitbox{}, Life{.max = 1000});
    for (int frame = 0; frame < frames; ++frame) world.update(10.0 / frames);
    INFO(frames);
    CHECK(post.read(&Life::health) == 900);
  }
}

TEST_CASE("C++ finds and kills targets as rules do") {
  World world(standardRegistry());
  const Entity far = world.spawn(Transform{.x = 6, .y = 8}, Life{}, Invulnerable{});
  const Entity centre = world.spawn(Transform{});
  const Entity near = world.spawn(Transform{.x = 3, .y = 4});
  CHECK(distance(near, far) == 5);
  CHECK(within(centre, 5) == std::vector{near});
  CHECK(within(centre, 10) == std::vector{far, near});
  CHECK(within(world.spawn(), 10).empty());

  std::vector<Handle> killers;
  far.attachEvent(events::died, [&](const Death& death) { killers.push_back(death.source); });
  CHECK(!dead(far));
  kill(far, centre);
  kill(far, near);
  CHECK(dead(far));
  CHECK(killers == std::vector{centre.handle()});
  CHECK(!dead(near));
  near.destroy();
  CHECK(dead(near));
}
