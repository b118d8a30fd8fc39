#include <cmath>
#include <deque>
#include <map>
#include <rondel/peer.hpp>

#include "support/packets.hpp"
#include "support/support.hpp"

using namespace rondel;
using test::errorOf;
using test::expectParts;

namespace {

using PeerPacket = std::vector<std::byte>;

struct Swing {
  int force = 0;
  bool pierces = false;
  /// No field.
  int forgotten = 0;

  bool operator==(const Swing&) const = default;
  static void describe(Spec<Swing>& spec) {
    spec.name("Swing");
    spec.field("force", &Swing::force, {.min = 0, .max = 9});
    spec.field("pierces", &Swing::pierces);
  }
};

/// The order of the hits shows in the generator's draws.
void playSwings(World& world, std::span<const Swing> swings) {
  for (const Swing& swing : swings) {
    const double amount = swing.force * (1.0 + world.random().below(3));
    world.worldEntity().dispatchEvent(events::damaged, {.amount = amount, .piercing = swing.pierces});
  }
  world.update(1);
}

World swingWorld(const Registry& registry = test::standardRegistry()) {
  World world(registry);
  world.worldEntity().attachComponent(Life{.max = 1e6});
  world.worldEntity().attachComponent(Armor{.reduction = 1});
  return world;
}

Swing swingOf(int player, int frame) { return {(frame / (2 + player)) % 10, frame % 7 == player}; }

struct PeerEnd {
  explicit PeerEnd(const PeerOptions& options, int players = 2)
      : match(world, playSwings, {.players = players}), peer(match, options) {}

  World world = swingWorld();
  Rollback<Swing> match;
  Peer<Swing> peer;
};

}  // namespace

TEST_CASE("peer: any number end in the same world, however packets are lost, repeated and swapped") {
  constexpr int frames = 83;
  const int players = GENERATE(1, 2, 3);
  const int hashEvery = GENERATE(0, 1, 8);
  Random line(GENERATE(1U, 2U, 3U));
  std::deque<PeerEnd> ends;
  for (int player = 0; player < players; ++player)
    ends.emplace_back(PeerOptions{.player = player, .delay = player, .hashEvery = hashEvery}, players);
  std::multimap<int, std::pair<PeerEnd*, PeerPacket>> underWay;
  for (int tick = 0; tick < 5 * frames; ++tick) {
    while (auto arrived = underWay.extract(tick)) arrived.mapped().first->peer.apply(arrived.mapped().second);
    for (int player = 0; PeerEnd & end : ends) {
      if (end.match.frame() < frames) end.peer.advance(swingOf(player, end.match.frame()));
      end.match.catchUp();
      for (int other = 0; PeerEnd & receiver : ends) {
        for (std::uint32_t copies = other != player ? line.below(3) : 0; copies != 0; --copies)
          underWay.insert({tick + 1 + static_cast<int>(line.below(9)), {&receiver, end.peer.packet(other)}});
        ++other;
      }
      ++player;
    }
  }
  World truth = swingWorld();
  for (int frame = 0; frame < frames; ++frame) {
    std::vector<Swing> swings;
    for (int player = 0; player < players; ++player)
      swings.push_back(frame < player ? Swing{} : swingOf(player, frame - player));
    playSwings(truth, swings);
  }
  for (const PeerEnd& end : ends) {
    CHECK(end.peer.agreed() == frames);
    CHECK(end.world.hash() == truth.hash());
  }
}

TEST_CASE("peer: a packet stays small in a long match") {
  PeerEnd first({.player = 0});
  PeerEnd second({.player = 1});
  for (int frame = 0; frame < 2000; ++frame) {
    REQUIRE((first.peer.advance(swingOf(0, frame)) && second.peer.advance(swingOf(1, frame))));
    second.peer.apply(first.peer.packet(1));
    first.peer.apply(second.peer.packet(0));
  }
  CHECK(first.peer.packet(1).size() < 50);
}

TEST_CASE("peer: both ends are told the first frame after which their worlds differ") {
  PeerEnd first({.player = 0});
  PeerEnd second({.player = 1});
  for (int frame = 0; frame < 6; ++frame) {
    if (frame == 3) second.world.worldEntity().write("Armor", "reduction", 2);
    first.peer.advance({});
    second.peer.advance({});
  }
  first.peer.apply(second.peer.packet(0));
  const auto fromFirst = first.peer.packet(1);
  expectParts(errorOf<DesyncError>([&] { second.peer.apply(fromFirst); }), {"player 0", "after the frame 2"});
  expectParts(errorOf<DesyncError>([&] { first.peer.apply(second.peer.packet(0)); }),
              {"player 1", "after the frame 2"});
  CHECK(first.peer.agreed() == 2);
}

TEST_CASE("peer: a bad packet is an error that changes nothing, and a forged one never more than that") {
  PeerEnd first({.player = 0});
  for (int frame = 0; frame < 5; ++frame) first.peer.advance(swingOf(0, frame));
  const PeerPacket packet = first.peer.packet(1);
  expectParts(errorOf([&] { first.peer.apply(packet); }), {"from the player 0 to the player 1"});
  int refused = 0;
  for (std::size_t index = 0; index + 4 < packet.size(); ++index) {
    PeerEnd second({.player = 1});
    expectParts(errorOf([&] { second.peer.apply(std::span(packet).first(index)); }), {"cut off"});
    for (const std::byte change : {std::byte{1}, std::byte{0x20}, std::byte{0xff}}) {
      PeerEnd fresh({.player = 1});
      PeerPacket forged(packet.begin(), packet.end() - 4);
      forged[index] ^= change;
      test::seal(forged);
      try {
        fresh.peer.apply(forged);
        CHECK(fresh.match.input(0, 0).value().force <= 9);
      } catch (const Error&) {
        ++refused;
        CHECK_FALSE(fresh.match.input(0, 0));
      }
    }
  }
  CHECK(refused > 60);

  Registry other = test::standardRegistry();
  other.setPosition({"Transform.y", "Transform.x"});
  World world = swingWorld(other);
  Rollback<Swing> match(world, playSwings);
  expectParts(errorOf([&] { Peer(match, {.player = 1}).apply(packet); }), {"other rules"});
}

TEST_CASE("peer: what could not arrive as it was meant is refused at its own end") {
  PeerEnd end({});
  expectParts(errorOf([&] { end.peer.advance({.force = 10}); }), {"force", "at most 9"});
  expectParts(errorOf([&] { end.peer.advance({.forgotten = 1}); }), {"describe each of its members"});
  expectParts(errorOf([&] { (void)end.peer.packet(0); }), {"no other player 0"});
  expectParts(errorOf([&] { Peer(end.match, {.player = 2}); }), {"player must be from 0 to 1"});
  CHECK(end.peer.advance({}));
  expectParts(errorOf([&] { Peer(end.match, {}); }), {"has begun"});
}

TEST_CASE("peer: inputs that are too far ahead wait for a later packet, and -0 is played as 0") {
  const auto step = [](World& world, std::span<const double> turns) {
    world.worldEntity().write("Armor", "reduction", std::signbit(turns[0]) ? 1 : 2);
  };
  std::array worlds{swingWorld(), swingWorld()};
  std::array matches{Rollback<double>(worlds[0], step, {.window = 30}), Rollback<double>(worlds[1], step, {.lead = 4})};
  std::array peers{Peer(matches[0], {.player = 0}), Peer(matches[1], {.player = 1})};
  while (matches[0].frame() < 20) peers[0].advance(-0.0);
  for (int tick = 0; tick < 25; ++tick) {
    if (matches[1].frame() < 20) peers[1].advance(0);
    peers[1].apply(peers[0].packet(1));
    peers[0].apply(peers[1].packet(0));
  }
  CHECK(peers[0].agreed() == 20);
  CHECK(peers[1].agreed() == 20);
}
