#include <rondel/catch2.hpp>

#include "game.hpp"

using namespace rpg;

static double health(Entity unit) { return unit.read(&Life::health); }

TEST_CASE_METHOD(Game, "worn items feed attributes and stats, and those in the bag give nothing") {
  const Entity knight = spawn("knight"), belt = loot(knight, "belt"), sword = loot(knight, "sword");
  CHECK(health(knight) == 100);
  CHECK(attack(knight, spawn("spider")) == 12);

  equip(knight, belt);
  equip(knight, sword);
  CHECK(knight.read(&Attributes::vitality) == 14);
  CHECK(health(knight) == 120);
  CHECK(knight.read(&Attack::damage) == 16);

  equip(knight, loot(knight, "club"));
  CHECK(sword.parent() == knight.child("bag"));
  CHECK(attack(knight, spawn("spider")) == 18);
}

TEST_CASE_METHOD(Game, "a boss feels its parts, and weakens as they break") {
  const Entity knight = spawn("knight"), golem = spawn("golem"), right = golem.child("right");
  CHECK(attack(golem, knight) == 14);
  CHECK(attack(knight, golem) == 3);

  for (const char* part : {"shell", "left", "left"}) attack(knight, golem.child(part));
  CHECK(health(golem) == 62);
  CHECK(attack(golem, knight) == 9);
  CHECK(attack(knight, golem) == 12);

  kill(golem, knight);
  CHECK_FALSE(right.alive());
}

TEST_CASE_METHOD(Game, "poisons run side by side, each in its source's name") {
  const Entity knight = spawn("knight"), spider = spawn("spider"), mate = spawn("spider"), hag = spawn("hag");
  for (const Entity foe : {spider, spider, spider, mate, hag}) attack(foe, knight);
  CHECK(knight.read(&Attack::damage) == 7);

  std::map<Handle, double> harm;
  knight.attachEvent(events::damaged, [&](const Damage& hit) { harm[hit.source] += hit.dealt; }, {.priority = -1});
  world.advance(10);
  CHECK(harm == std::map<Handle, double>{{spider, 16}, {mate, 8}, {hag, 18}});
  CHECK(health(knight) == 38);
  CHECK(knight.read(&Attack::damage) == 12);
}

TEST_CASE_METHOD(Game, "a dispel ends the poisons, and leaves a blessing") {
  const Entity knight = spawn("knight");
  for (const char* foe : {"spider", "hag"}) attack(spawn(foe), knight);
  spawn("banner");
  world.advance(1);
  dispel(knight, "poison");
  CHECK(knight.read(&Attack::damage) == 12);
  CHECK(knight.read(&Armor::reduction) == 3);
  world.advance(10);
  CHECK(health(knight) == 87);
}

TEST_CASE_METHOD(Game, "an aura reaches allies within its radius, and does not stack") {
  const Entity knight = spawn("knight", 5), mage = spawn("mage", 6), goblin = spawn("goblin", 1);
  for (const double x : {0.0, 0.5}) spawn("banner", x);
  world.advance(1);
  CHECK(knight.read(&Armor::reduction) == 3);
  CHECK(mage.read(&Armor::reduction) == 0);
  CHECK(goblin.read(&Armor::reduction) == 2);

  knight.getComponent<Transform>()->x = 9;
  world.advance(1.5);
  CHECK(knight.read(&Armor::reduction) == 0);
}

TEST_CASE_METHOD(Game, "chain lightning jumps to the nearest foe, while the mana lasts") {
  const Entity mage = spawn("mage"), knight = spawn("knight", 3), first = spawn("spider", 2);
  const Entity third = spawn("spider", 6), second = spawn("goblin", 4), fourth = spawn("spider", 7);
  CHECK_FALSE(mage.dispatchEvent(cast, {.target = first}).stopped());
  CHECK(mage.dispatchEvent(cast, {.target = first}).stopped());
  CHECK(std::vector{health(first), health(second), health(third), health(fourth)} == std::vector{11., 25., 29., 35.});
  CHECK(health(knight) == 100);
  CHECK(mage.read(&Mana::left) == 10);
}

TEST_CASE_METHOD(Game, "a tooltip has exact odds, and leaves no mark") {
  const Entity knight = spawn("knight"), goblin = spawn("goblin");
  for (const char* item : {"sword", "boots"}) equip(knight, loot(knight, item));
  CHECK(tooltip(knight, goblin) == std::map<double, double>{{14, 0.75}, {30, 0.125}, {35, 0.125}});
  CHECK(health(goblin) == 35);
  CHECK(bars.at(goblin) == Bar{35, 35});
}

TEST_CASE_METHOD(Game, "a health bar follows wounds, items and healing") {
  const Entity knight = spawn("knight");
  knight.dispatchEvent(events::damaged, {.amount = 50});
  CHECK(bars.at(knight) == Bar{50, 100});
  equip(knight, loot(knight, "belt"));
  CHECK(bars.at(knight) == Bar{60, 120});
  knight.dispatchEvent(events::healed, {.amount = 15});
  CHECK(bars.at(knight) == Bar{75, 120});
}

/// Plays the first release up to the camp. The stored camp.save.json is a copy of what this wrote.
static void saveAtCamp(const char* path) {
  Game game;
  const Entity knight = game.spawn("knight"), mage = game.spawn("mage");
  const Entity golem = game.spawn("golem", 10), spider = game.spawn("spider", 20);
  for (const char* item : {"sword", "belt", "club"}) equip(knight, loot(knight, item));
  for (const char* item : {"belt", "amulet"}) equip(mage, loot(mage, item));
  mage.dispatchEvent(cast, {.target = golem.child("left")});
  for (const Entity foe : {golem, golem, golem, golem, spider, spider, spider, spider, spider}) attack(foe, knight);
  game.world.advance(1.5);
  saveWorld(game.world, path, {{"knight", knight}, {"mage", mage}, {"golem", golem}});
}

TEST_CASE("a save from the first release goes on after the patch") {
  saveAtCamp(SCRATCH "/fresh.save.json");
  Game game(Release::patched);
  const std::string path = GENERATE(as<std::string>{}, SCRATCH "/fresh.save.json", DATA "/camp.save.json");
  const NamedHandles names = game.load(path);
  const auto named = [&](const char* name) { return game.world.entity(names.at(name)); };
  const Entity knight = named("knight"), mage = named("mage"), golem = named("golem");

  CHECK(game.bars.at(knight) == Game::Bar{75, 150});  // It was 60 of 120.
  CHECK(game.bars.at(mage) == Game::Bar{150, 150});   // It was 120 of 120.
  CHECK(mage.read(&Focus::left) == 30);
  CHECK(mage.read(&Focus::max) == 50);
  CHECK_FALSE(golem.child("left").alive());

  game.world.advance(10);
  CHECK(game.bars.at(knight) == Game::Bar{69, 150});
  CHECK(attack(knight, golem) == 15);
  mage.dispatchEvent(cast, {.target = golem});
  CHECK(mage.read(&Focus::left) == 10);
  CHECK(game.bars.at(golem) == Game::Bar{110, 160});
  equip(knight, knight.child("bag").children().at(0));
  CHECK(knight.read(&Attack::damage) == 16);

  game.load(path);
  CHECK(game.bars.at(knight) == Game::Bar{75, 150});
  CHECK(game.bars.at(golem) == Game::Bar{140, 160});
}
