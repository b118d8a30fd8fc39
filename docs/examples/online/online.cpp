#include <array>
#include <rondel/catch2.hpp>
#include <rondel/compare.hpp>
#include <rondel/components.hpp>
#include <rondel/mirror.hpp>
#include <rondel/peer.hpp>
#include <rondel/prefabs.hpp>
#include <rondel/targets.hpp>

using namespace rondel;

namespace {

struct Sprite {
  int image = 0;

  static void describe(Spec<Sprite>& spec) {
    spec.name("Sprite");
    spec.field("image", &Sprite::image);
    spec.local();
  }
};

Registry onlineRegistry() {
  Registry registry;
  addStandardComponents(registry);
  registry.add<Sprite>();
  return registry;
}

struct Pad {
  bool attacks = false;

  bool operator==(const Pad&) const = default;
  static void describe(Spec<Pad>& spec) {
    spec.name("Pad");
    spec.field("attacks", &Pad::attacks);
  }
};

struct Duel {
  World world{onlineRegistry()};
  std::array<Entity, 2> heroes{world.spawn(Life{}, Attack{.damage = 60}), world.spawn(Life{}, Attack{.damage = 60})};

  void step(std::span<const Pad> pads) {
    if (pads[0].attacks) heroes[0].dispatchEvent(events::attack, {.target = heroes[1]});
    if (pads[1].attacks) heroes[1].dispatchEvent(events::attack, {.target = heroes[0]});
    world.update(1.0 / 60);
  }
};

}  // namespace

TEST_CASE("changing level") {
  World town(onlineRegistry());
  const Entity hero = town.spawn(Life{});
  hero.attachComponent(Invulnerable{}, 5);
  town.advance(2);

  World cave(onlineRegistry());
  const Entity twin = cave.copy(hero);
  hero.destroy();
  CHECK(twin.timeLeft("Invulnerable") == 3);

  const std::string stored = formatEntity(twin);
  CHECK(parseEntity(town, stored, "hero.save.json").timeLeft("Invulnerable") == 3);
}

TEST_CASE("a mirror") {
  World server(onlineRegistry());
  World client(onlineRegistry());
  Entity hero = server.spawn(Life{}, Transform{.x = 5});
  server.spawn(Life{}, Transform{.x = 500});

  const auto isNear = [&hero](Entity entity) { return entity.parent() || distance(hero, entity) < 50; };
  Publisher publisher(server, {.sees = isNear, .events = {"damaged"}});
  Mirror mirror(client);
  double shown = 0;
  mirror.cue(events::damaged, [&](const Cue<Damage>& hit) { shown += hit->dealt; });

  hero.dispatchEvent(events::damaged, {.amount = 30});
  const std::vector<std::byte> packet = publisher.packet();     // Send it to the client.
  const std::vector<std::byte> receipt = mirror.apply(packet);  // Send it back.
  publisher.acknowledge(receipt);
  CHECK(client.entity(hero).read(&Life::health) == 70);
  CHECK(client.size() == 1);
  CHECK(shown == 30);
}

TEST_CASE("rollback") {
  Duel duel;
  Rollback<Pad> match(duel.world, [&](World& /*world*/, std::span<const Pad> pads) { duel.step(pads); });

  int numbers = 0;
  int deaths = 0;
  match.cue(events::damaged, [&](const Cue<Damage>& hit) { numbers += hit.cancelled ? -1 : 1; });
  match.cue(events::died, [&](const Cue<Death>& /*death*/) { ++deaths; }, {.waits = true});
  match.onTurnover([](const Turnover& turnover) {
    for (const Entity entity : turnover.came) entity.attachComponent(Sprite{});
  });

  match.give(0, 0, {});
  match.give(1, 0, {.attacks = true});
  match.advance();
  match.give(0, 1, {});
  match.advance();  // It guesses that the second player attacks again, which kills the first.
  CHECK(duel.heroes[0].read(&Life::health) == 0);

  match.give(1, 1, {});
  match.catchUp();
  CHECK(duel.heroes[0].read(&Life::health) == 40);
  CHECK(numbers == 1);
  CHECK(deaths == 0);
  CHECK(duel.heroes[0].hasComponent<Sprite>());

  Duel peer;
  peer.step(std::array{Pad{}, Pad{true}});
  peer.heroes[0].write("Life", "health", 41);
  const std::string theirText = formatWorld(peer.world);
  REQUIRE(match.hash(0) != peer.world.hash());

  World ours(onlineRegistry());
  ours.restore(match.snapshot(0));  // Each peer sends the other `formatWorld(ours)`.
  World theirs(onlineRegistry());
  parseWorld(theirs, theirText, "theirs.save.json");
  CHECK(compareWorlds(ours, theirs).at(0).str("hero") == "hero.Life.health is 40 in one and 41 in the other");

  Duel again;
  again.world.restore(match.start());
  Rollback<Pad> replay(again.world, [&](World& /*world*/, std::span<const Pad> pads) { again.step(pads); });
  while (replay.frame() < match.confirmed()) {
    for (const int player : {0, 1}) replay.give(player, replay.frame(), match.input(player, replay.frame()).value());
    replay.advance();
  }
  CHECK(again.world.hash() == match.hash(match.confirmed() - 1));
}

TEST_CASE("two peers") {
  Duel duel;
  Rollback<Pad> match(duel.world, [&](World& /*world*/, std::span<const Pad> pads) { duel.step(pads); });
  Peer peer(match, {.player = 0, .delay = 2});

  Duel far;
  Rollback<Pad> farMatch(far.world, [&](World& /*world*/, std::span<const Pad> pads) { far.step(pads); });
  Peer farPeer(farMatch, {.player = 1});
  const auto send = [&](const std::vector<std::byte>& packet) { farPeer.apply(packet); };
  for (int frame = 0; frame < 5; ++frame) {
    farPeer.advance({});
    const std::array arrived{farPeer.packet(0)};
    const Pad pad{.attacks = frame == 0};

    for (const std::vector<std::byte>& packet : arrived) peer.apply(packet);
    peer.advance(pad);
    send(peer.packet(1));
  }
  CHECK(far.heroes[1].read(&Life::health) == 40);
  CHECK(peer.agreed() == 5);
}

TEST_CASE("snapshots under another library") {
  Duel duel;
  std::array<Snapshot, 10> ring;
  const auto save = [&](std::size_t frame) {
    duel.world.save(ring[frame % ring.size()]);
    return duel.world.hash();
  };
  const auto load = [&](std::size_t frame) { duel.world.restore(ring[frame % ring.size()]); };

  const std::uint64_t checksum = save(0);
  duel.step(std::array{Pad{true}, Pad{true}});
  CHECK(save(1) != checksum);
  load(0);
  CHECK(duel.world.hash() == checksum);
}
