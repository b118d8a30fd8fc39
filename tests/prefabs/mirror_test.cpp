#include <cmath>
#include <rondel/compare.hpp>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>
#include <rondel/mirror.hpp>

#include "support/files.hpp"
#include "support/loot.hpp"
#include "support/packets.hpp"

using namespace rondel;
using test::errorOf;
using test::expectParts;
using test::Strings;

namespace {

using Packet = std::vector<std::byte>;

constexpr std::string_view mirroredGame = R"({
  "tables": {"prices": [1, 2]},
  "components": {
    "Aura": {"fields": {"bonus": 3}, "modifiers": [{"stat": "Attack.damage", "of": "any", "add": "bonus"}]},
    "Pulse": {"fields": {"beats": 0, "period": 0.7}, "rules": [{"every": "period", "do": "beats += 1"}]},
    "Glow": {"local": true, "fields": {"color": "red"}}},
  "prefabs": {
    "hero": {"components": {"Life": {}, "Attack": {"damage": 10}, "Transform": {}, "Pulse": {}, "Glow": {}},
             "children": [{"as": "ring", "components": {"Bonus": {"add": {"Attack.damage": 5, "Life.max": 20}}}}]}}})";

Registry mirroredRules(std::string_view from = {}, std::string_view to = {}) {
  std::string text(mirroredGame);
  if (!from.empty()) text.replace(text.find(from), from.size(), to);
  return test::load(text, test::lootRegistry()).registry();
}

struct Line {
  explicit Line(PublisherOptions options = {}) : publisher(server, std::move(options)) {}

  Packet send() {
    Packet packet = publisher.packet();
    publisher.acknowledge(mirror.apply(packet));
    detail::validate(client);
    return packet;
  }

  World server{mirroredRules()};
  World client{mirroredRules()};
  Entity hero = server.spawn(server.prefab("hero"));
  Publisher publisher;
  Mirror mirror{client};
};

bool isNear(Entity entity) { return entity.read(&Transform::x) < 50; }

}  // namespace

TEST_CASE_METHOD(Line, "mirror: every kind of field and of state arrives, and arrives again when it changes") {
  const auto expectSame = [&] {
    send();
    for (const Difference& difference : compareWorlds(server, client)) FAIL_CHECK(difference.str("one"));
    CHECK(client.hash() == server.hash());
  };
  hero.attachComponent(test::Kit{true,
                                 -7,
                                 ~0ULL,
                                 -0.0F,
                                 NAN,
                                 "h\xffi",
                                 "tag",
                                 test::Mood::angry,
                                 hero,
                                 {"a", ""},
                                 {hero, {}},
                                 {{"x", -1}},
                                 std::vector{1e300, -0.0, -0x1p63}});
  hero.attachComponent(test::Loot{.drops = {{.item = "hero", .mood = test::Mood{3}}},
                                  .luck = HUGE_VAL,
                                  .thief = Handle{},
                                  .rolls = {{"b", {-1}}, {"a", {}}},
                                  .opened = {true, false}});
  hero.attachComponent(Shield{.value = 0});
  hero.attachComponent(Resistance{});
  hero.spawnChild(
          Prefab(server.registry(), "ward", {{Bonus{.add = {{"Shield.value", 20}, {"Resistance.factors.ice", 1}}}}}))
      .destroyAfter(4);
  hero.attachComponent(Attack{.damage = 1}, 2);
  hero.setPriorities("Life", {{"damaged", -7}});
  hero.dispatchEvent(events::damaged, {.amount = 15});
  server.random().below(9);
  expectSame();
  CHECK(!client.entity(hero).hasComponent("Glow"));
  for (int second = 0; second < 5; ++second) {
    hero.write("Kit", "items", Value::List(static_cast<std::size_t>(second), "x"));
    hero.write("Pulse", "period", 0.3 + second);
    server.update(1);
    expectSame();
  }
}

TEST_CASE_METHOD(Line, "mirror: the next packet puts right whatever the client has done") {
  const Snapshot small = server.save();
  send();
  client.entity(hero).destroy();
  client.spawnMany(client.prefab("hero"), 100);
  client.advance(3);
  send();
  CHECK(client.hash() == server.hash());
  server.spawnMany(server.prefab("hero"), 200);
  send();
  server.restore(small);
  send();
  CHECK(client.hash() == server.hash());
}

TEST_CASE_METHOD(Line,
                 "mirror: a packet takes at most 12 bytes for each changed number, and the first a tenth of a save") {
  const std::vector<Entity> heroes = server.spawnMany(server.prefab("hero"), 2000);
  CHECK(send().size() * 10 <= formatWorld(server).size());
  const std::size_t empty = send().size();
  CHECK(empty <= 32);
  for (const std::size_t step : {1U, 7U, 100U}) {
    for (std::size_t index = 0; index < heroes.size(); index += step)
      heroes[index].write("Transform", "y", std::sqrt(static_cast<double>(index + step) + 0.1));
    CHECK(send().size() <= empty + 12 * (heroes.size() / step + 1));
  }
}

TEST_CASE_METHOD(Line, "mirror: it follows however many receipts are lost, and whichever comes late") {
  send();
  std::vector<Packet> receipts;
  for (int round = 0; round < 200; ++round) {
    server.update(0.5);
    receipts.push_back(mirror.apply(publisher.packet()));
    REQUIRE(client.hash() == server.hash());
  }
  for (const std::size_t late : {3U, 135U, 136U, 150U, 140U}) {
    publisher.acknowledge(receipts[late]);
    server.update(0.5);
    mirror.apply(publisher.packet());
    REQUIRE(client.hash() == server.hash());
  }
}

TEST_CASE_METHOD(Line, "mirror: packets become small even if every receipt is a hundred late") {
  std::vector<Packet> receipts;
  Packet packet;
  for (std::size_t round = 0; round < 300; ++round) {
    if (round >= 100) publisher.acknowledge(receipts[round - 100]);
    receipts.push_back(mirror.apply(packet = publisher.packet()));
  }
  CHECK(packet.size() <= 32);
}

TEST_CASE_METHOD(Line, "mirror: a stat keeps its base when one item gives way to another like it") {
  send();
  const Life* life = client.entity(hero).getComponent<const Life>();
  const Entity ring = hero.child("ring");
  server.copy(ring, hero);
  ring.destroy();
  send();
  CHECK(client.hash() == server.hash());
  CHECK(client.entity(hero).getComponent<const Life>() == life);
}

TEST_CASE_METHOD(Line, "mirror: a bad packet or receipt is an error that changes nothing") {
  const Packet receipt = mirror.apply(publisher.packet());
  publisher.acknowledge(receipt);
  const std::uint64_t hash = client.hash();
  server.update(1);
  const Packet packet = publisher.packet();
  for (std::size_t index = 0; index < packet.size(); ++index) {
    Packet damaged = packet;
    damaged[index] ^= std::byte{4};
    expectParts(errorOf([&] { mirror.apply(damaged); }), {"damaged"});
    expectParts(errorOf([&] { mirror.apply(std::span(packet).first(index)); }), {"cut off"});
  }
  expectParts(errorOf([&] { mirror.apply(receipt); }), {"it is no packet"});
  expectParts(errorOf([&] { publisher.acknowledge(packet); }), {"it is no receipt"});
  expectParts(errorOf([&] { Mirror(client).apply(packet); }), {"a Mirror of its own"});
  const Packet whole = Publisher(server).packet();
  expectParts(errorOf([&] { Mirror(client, {.mostBytes = 20}).apply(whole); }), {"too large", "20"});
  expectParts(errorOf([&] { Mirror(client, {.mostMemory = 20'000}).apply(whole); }), {"too large", "20000"});
  CHECK(client.hash() == hash);
  mirror.apply(packet);
  CHECK(client.hash() == server.hash());
}

TEST_CASE_METHOD(Line, "mirror: a packet from other rules is refused with the cause") {
  const Packet packet = publisher.packet();
  const auto refusal = [&](std::string_view from, std::string_view to) {
    World other(mirroredRules(from, to));
    const std::string said = errorOf([&] { Mirror(other).apply(packet); });
    CHECK((other.registry().fingerprint() == server.registry().fingerprint()) == (other.size() != 0));
    return said;
  };
  expectParts(refusal(R"("beats": 0)", R"("beats": 1)"), {"other rules", "components"});
  expectParts(refusal(R"("damage": 10)", R"("damage": 11)"), {"other rules", "prefabs"});
  expectParts(refusal(R"("Life.max": 20)", R"("Life.max": 21)"), {"other rules", "prefabs"});
  expectParts(refusal("beats += 1", "beats += 2"), {"other rules", "rules, functions"});
  expectParts(refusal("[1, 2]", "[1, 3]"), {"other rules", "tables"});
  CHECK(refusal("red", "blue") == "(nothing was thrown)");
}

TEST_CASE_METHOD(Line, "mirror: it goes on once both ends have reloaded") {
  send();
  const auto reload = [](World& world) {
    world.adopt(test::load(R"({"components": {"Aaa": {"fields": {"x": 1}}}})", world.registry()).registry());
  };
  reload(server);
  hero.attachComponent(Instance(server.registry().findComponent("Aaa")));
  expectParts(errorOf([&] { send(); }), {"other rules"});
  reload(client);
  send();
  CHECK(client.hash() == server.hash());
}

TEST_CASE("mirror: stats read as on the server, though what modifies them is hidden") {
  Line line({.sees = [](Entity entity) { return isNear(entity) && entity.role() != "ring"; }});
  const Entity totem = line.server.spawn(Transform{.x = 99});
  totem.attachComponent(Instance(line.server.registry().findComponent("Aura")));
  const Prefab charm(line.server.registry(), "charm", {{Bonus{.add = {{"Attack.damage", -8}}}}});
  const Entity seen = line.hero.spawnChild(charm);
  totem.spawnChild(charm);
  const std::uint64_t dice = line.client.random().state();
  line.server.random().below(9);
  line.send();
  CHECK(line.client.size() == 2);
  CHECK(line.client.random().state() == dice);
  const Entity hero = line.client.entity(line.hero);
  CHECK(hero.children() == std::vector{line.client.entity(seen)});
  CHECK(hero.read(&Attack::damage) == 10);
  CHECK(hero.read(&Life::max) == 120);
  CHECK(hero.read(&Life::health) == 120);
}

TEST_CASE("mirror: a field names a hidden entity only while the client has that") {
  Line line({.sees = isNear});
  const Entity sniper = line.server.spawn(Transform{.x = 99});
  line.hero.attachComponent(test::Kit{.owner = sniper, .allies = {line.hero, sniper}});
  const auto expectNames = [&](Handle wanted) {
    line.send();
    CHECK(line.client.entity(line.hero).read(&test::Kit::owner) == wanted);
    CHECK(line.client.entity(line.hero).read(&test::Kit::allies) == std::vector<Handle>{line.hero, wanted});
  };
  expectNames({});
  sniper.write("Transform", "x", 1);
  expectNames(sniper);
  sniper.write("Transform", "x", 99);
  expectNames({});
  sniper.destroy();
  expectNames({});
}

TEST_CASE("mirror: the names that a server can make a client keep have a limit") {
  World server(standardRegistry());
  World client(standardRegistry());
  Publisher publisher(server);
  Mirror mirror(client, {.mostMemory = 200'000});
  const Entity unit = server.spawn(Attack{});
  publisher.acknowledge(mirror.apply(publisher.packet()));
  const std::string name(20'000, 'x');
  const auto sendNames = [&] {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      unit.write("Attack", "element", name + letter);
      // Another process would not know the name yet, so the packet gets one that is new to this one too.
      Packet packet = publisher.packet();
      packet.resize(packet.size() - 4);
      packet[packet.size() / 2] = std::byte{'y'};
      test::seal(packet);
      mirror.apply(packet);
    }
  };
  expectParts(errorOf(sendNames), {"too many different names", "200000 bytes"});
}

TEST_CASE("mirror: it follows its publisher to another world, and refuses another publisher") {
  Line line({.events = {"damaged"}});
  int hits = 0;
  line.mirror.cue(events::damaged, [&](const Cue<Damage>& /*hit*/) { ++hits; });
  for (int frame = 0; frame < 5; ++frame) {
    line.hero.dispatchEvent(events::damaged, {.amount = 1});
    line.send();
  }
  World cave(mirroredRules());
  const Entity twin = cave.copy(line.hero);
  REQUIRE(twin.handle() == line.hero.handle());
  Turnover last;
  line.mirror.onTurnover([&](const Turnover& turnover) { last = turnover; });
  line.send();
  expectParts(errorOf([&] { line.mirror.apply(Publisher(cave).packet()); }), {"another Publisher", "follow"});

  line.hero.dispatchEvent(events::damaged, {.amount = 1});
  const Packet late = line.publisher.packet();
  line.publisher.follow(cave);
  line.hero.dispatchEvent(events::damaged, {.amount = 1});
  line.server = World(mirroredRules());
  twin.dispatchEvent(events::damaged, {.amount = 1});
  line.send();
  line.mirror.apply(late);
  CHECK(line.client.hash() == cave.hash());
  CHECK(hits == 6);
  CHECK(last.went.size() == 2);
  CHECK(last.came.size() == 2);
}

TEST_CASE_METHOD(Line, "mirror: another publisher is refused, even if it starts from the same state") {
  Publisher restarted(server);
  for (int frame = 0; frame < 3; ++frame) send();
  mirror.apply(restarted.packet());
  expectParts(errorOf([&] { mirror.apply(restarted.packet()); }), {"another Publisher"});
}

TEST_CASE_METHOD(Line, "mirror: a misspelt keyword is refused at both ends") {
  expectParts(errorOf([&] { Publisher(server, {.events = {"damagd"}}); }), {"did you mean \"damaged\""});
  expectParts(errorOf([&] { mirror.cue("damagd", [](const Cue<>& /*cue*/) {}); }), {"did you mean \"damaged\""});
  CHECK_NOTHROW(Publisher(server, {.events = {"levelUp"}}));
}

TEST_CASE("mirror: the view hears of each chosen event once, and of who came and went") {
  Line line({.sees = isNear, .events = {"damaged"}, .mostEvents = 3});
  const Entity sniper = line.server.spawn(Life{}, Transform{.x = 99});
  Strings told;
  line.mirror.cue(events::damaged, [&](const Cue<Damage>& hit) {
    told.push_back(Value(hit->dealt).str() + (hit->source ? " from someone" : "") +
                   (hit.subject ? "" : " on the dead"));
  });
  line.mirror.onTurnover([&](const Turnover& turnover) {
    told.push_back(std::to_string(turnover.went.size()) + " went, " + std::to_string(turnover.came.size()) + " came");
  });
  line.send();
  line.hero.dispatchEvent(events::damaged, {.amount = 1, .source = sniper});
  const Packet lost = line.publisher.packet();
  for (int hit = 0; hit < 5; ++hit) sniper.dispatchEvent(events::damaged, {.amount = 2});
  line.hero.dispatchEvent(events::damaged, {.amount = 3, .source = line.hero});
  line.mirror.apply(line.publisher.packet());
  line.mirror.apply(lost);
  line.hero.dispatchEvent(events::damaged, {.amount = 4});
  line.hero.write("Transform", "x", 99);
  line.hero.dispatchEvent(events::damaged, {.amount = 5});
  line.hero.destroy();
  line.send();
  line.send();
  CHECK(told == Strings{"0 went, 2 came", "1", "3 from someone", "2 went, 0 came", "4 on the dead"});
}

TEST_CASE_METHOD(Line, "mirror: packets for several clients at once are those for each alone") {
  Publisher fog(server, {.sees = isNear});
  Publisher second(server);
  const std::vector<Packet> all = Publisher::packets(std::array{&publisher, &fog, &second});
  CHECK(all == std::vector{Publisher(server).packet(), Publisher(server, {.sees = isNear}).packet(), all.at(0)});
}
