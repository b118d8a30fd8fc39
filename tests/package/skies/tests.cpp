#include <rondel/catch2.hpp>
#include <rondel/effects.hpp>
#include <rondel/peer.hpp>

#include "online.hpp"

using namespace arena;
using rondel::Cue, rondel::Damage, rondel::Effect, rondel::Entity, rondel::Life, rondel::World;
namespace events = rondel::events;

namespace {

double health(World& world, int seat) { return heroOf(world, seat).read(&Life::health); }
double mana(World& world, int seat) { return heroOf(world, seat).read("Mana", "value").as<double>(); }
Entity poisonOn(Entity hero) { return rondel::effectsOf(hero, "poison").at(0); }

// Blue, as `openFight` leaves it.
void checkBlue(Entity blue) {
  CHECK(blue.read(&Life::max) == 150);
  CHECK(blue.base(&Life::max) == 100);
  CHECK(blue.read(&Life::health) == 98);
  CHECK(poisonOn(blue).timeLeft() == 4.5);
  CHECK(blue.child("blast").timeLeft("AbilityCast") == 0.25);
}

// Each player bobs up and down, and taps both buttons to a beat of its own.
Pad script(int seat, int frame) {
  const int beat = frame % (23 + 6 * seat);
  const Button button = beat == 3 ? Button::dart : beat == 9 ? Button::blast : Button::none;
  return {.z = static_cast<std::int8_t>(frame / 5 % 3 - 1), .button = button};
}

}  // namespace

TEST_CASE("a blast takes time, costs mana, cools down and fills a sphere") {
  World world(rules());
  setUp(world);
  const Entity low = world.spawn(world.prefab("bat"), Transform{.x = 8, .z = -3});
  const Entity high = world.spawn(world.prefab("bat"), Transform{.x = 8, .z = 4});
  play(world, 0.25, {.button = Button::blast});
  CHECK(health(world, 1) == 100);
  play(world, 2, {.button = Button::blast});
  CHECK(health(world, 1) == 80);
  CHECK(mana(world, 0) == 70);
  CHECK(!low.alive());
  CHECK(high.alive());
  play(world, 10, {.button = Button::blast});
  CHECK(health(world, 1) == 40);
  CHECK(mana(world, 0) == 10);
}

TEST_CASE("a banner's courage ends for a hero who flies above it") {
  World world(rules());
  setUp(world);
  world.spawn(world.prefab("banner"));
  play(world, 0.5, {.z = 1});
  CHECK(heroOf(world, 0).read(&rondel::Armor::reduction) == 5);
  play(world, 1.5, {.z = 1});
  CHECK(heroOf(world, 0).read(&rondel::Armor::reduction) == 0);
}

TEST_CASE("a server shows each client only what its hero sees") {
  const std::uint64_t seed = GENERATE(10, 20, 30);
  World server(rules());
  setUp(server);
  Client blue(server, 0, seed);
  Client red(server, 1, seed + 2);
  std::vector<Client*> clients{&blue, &red};
  const auto serve = [&](double seconds, Pad bluePad = {}, Pad redPad = {}) {
    for (double time = 0; time < seconds; time += frameTime) {
      step(server, std::array{bluePad, redPad});
      for (Client* client : clients) client->exchange();
    }
  };

  serve(1, {.button = Button::blast}, {.button = Button::dart});
  serve(1);
  CHECK(health(blue.world, 1) == 80);
  serve(4, {}, {.z = 1});
  serve(1);
  CHECK(!heroOf(blue.world, 1).alive());
  CHECK(!heroOf(red.world, 0).alive());
  CHECK(blue.world.size() == 4);  // The hero, its two abilities and its amulet.
  CHECK(blue.shown == std::multiset<double>{20, 15, 2, 2, 2, 2, 2, 2});
  CHECK(red.shown == std::multiset<double>{20, 15, 2, 2, 2, 2, 2});  // The last tick of poison came in the fog.

  Client late(server, 0, seed + 4);
  clients.push_back(&late);
  serve(2, {}, {.z = -1});
  serve(1);
  CHECK(health(late.world, 0) == 88);
  CHECK(heroOf(late.world, 1).read(&Transform::z) == 8);
  CHECK(late.world.size() == blue.world.size());
  CHECK(late.shown.empty());
}

TEST_CASE("two peers agree over a bad line, and show each hit once") {
  constexpr int frames = 200;
  constexpr int delay = 2;
  const std::uint64_t seed = GENERATE(10, 20, 30);
  using Hits = std::multiset<std::pair<double, double>>;  // The time and the damage of each.

  World truth(rules());
  setUp(truth);
  Hits dealt;
  truth.worldEntity().attachEvent(events::damaged, [&](Damage& hit) { dealt.emplace(truth.time(), hit.dealt); },
                                  {.priority = -5, .of = rondel::Scope::any});
  play(truth, delay * frameTime);
  for (int frame = 0; frame < frames - delay; ++frame) step(truth, std::array{script(0, frame), script(1, frame)});
  REQUIRE(dealt.size() > 10);

  std::array worlds{World(rules()), World(rules())};
  for (World& world : worlds) setUp(world);
  std::size_t heard = 0;
  worlds[0].worldEntity().attachEvent(events::damaged, [&](Damage&) { ++heard; }, {.of = rondel::Scope::any});
  std::array matches{rondel::Rollback<Pad>(worlds[0], step), rondel::Rollback<Pad>(worlds[1], step)};
  std::array peers{rondel::Peer(matches[0], {.player = 0, .delay = delay}),
                   rondel::Peer(matches[1], {.player = 1, .delay = delay})};
  std::array lines{Line(seed), Line(seed + 1)};
  std::array<Hits, players> shown;
  for (const int seat : {0, 1}) {
    matches[seat].cue(events::damaged, [&hits = shown[seat]](const Cue<Damage>& hit) {
      if (hit.cancelled)
        hits.extract({hit.time, hit->dealt});
      else
        hits.emplace(hit.time, hit->dealt);
    });
  }

  for (int tick = 0; tick < 2 * frames; ++tick) {
    for (const int seat : {0, 1}) {
      for (const Bytes& packet : lines[1 - seat].receive()) peers[seat].apply(packet);
      if (matches[seat].frame() < frames) peers[seat].advance(script(seat, matches[seat].frame()));
      matches[seat].catchUp();
      lines[seat].send(peers[seat].packet(1 - seat));
    }
  }

  CHECK(heard > dealt.size());  // Frames with hits in them were played again.
  for (const int seat : {0, 1}) {
    REQUIRE(peers[seat].agreed() == frames);
    CHECK(matches[seat].hash(frames - 1) == truth.hash());
    CHECK(worlds[seat].hash() == worlds[1 - seat].hash());
    CHECK(shown[seat] == dealt);
  }
}

TEST_CASE("heroes change level with their items, effects and casts") {
  World town(rules());
  openFight(town);
  World cave(rules());
  cave.advance(100);
  Client blue(town, 0, 1);
  for (int frame = 0; frame < 50; ++frame) blue.exchange();
  travel(town, cave);
  blue.publisher.follow(cave);
  for (int frame = 0; frame < 20; ++frame) blue.exchange();
  CHECK(blue.world.time() == 100);
  checkBlue(heroOf(blue.world, 0));
  CHECK(town.size() == 1);  // The bat.
  checkBlue(heroOf(cave, 0));
  CHECK(cave.entity(poisonOn(heroOf(cave, 0)).read(&Effect::source)) == heroOf(cave, 1));
  play(cave, 5);
  CHECK(health(cave, 0) == 88);
  CHECK(health(cave, 1) == 80);
}

TEST_CASE("a saved fight goes on") {
  World world(rules());
  rondel::loadWorld(world, "stored/world.save.json");
  checkBlue(heroOf(world, 0));
  play(world, 5);
  CHECK(health(world, 0) == 88);
  CHECK(health(world, 1) == 80);
  CHECK(mana(world, 0) == 70);
}

TEST_CASE("a stored hero comes back, still poisoned") {
  World world(rules());
  checkBlue(rondel::loadEntity(world, "stored/hero.save.json"));
  play(world, 5);
  CHECK(health(world, 0) == 88);
  CHECK(mana(world, 0) == 100);  // The blast has lost its target, and costs nothing.
}
