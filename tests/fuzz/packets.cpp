#include "support/packets.hpp"

#include <rondel/core/detail/inspection.hpp>
#include <rondel/effects.hpp>
#include <rondel/mirror.hpp>
#include <rondel/prefabs.hpp>
#include <stdexcept>

#include "fuzz/target.hpp"
#include "support/loot.hpp"

namespace {

using namespace rondel;
using Packet = std::vector<std::byte>;

constexpr MirrorOptions limits{.mostMemory = 4 << 20};

/// A whole packet with every kind of state, and one that follows from it.
struct Samples {
  explicit Samples(Registry base) : registry(std::move(base)) {
    // A Pulse ends at its first period, as a packet may rightly make millions of them due.
    const MemoryFiles files{{"game.json", R"json({
      "components": {"Pulse": {"fields": {"period": 2}, "rules": [{"every": "period", "do": "remove(self, 'Pulse')"}]}},
      "prefabs": {"haste": {"components": {"Effect": {"duration": 2}, "Bonus": {"add": {"Shield.value": 9}}}},
                  "hero": {"components": {"Life": {}, "Shield": {}, "Resistance": {}, "Kit": {}, "Loot": {}, "Pulse": {}},
                           "children": [{"as": "ring", "components": {"Bonus": {"add": {"Resistance.factors.ice": 1}}}}]}}})json"}};
    loadLibrary(registry, {"game.json"}, {.files = &files});
    World server(registry);
    Publisher publisher(server, {.events = {"damaged"}});
    const std::vector<Entity> heroes = server.spawnMany(server.prefab("hero"), 3);
    heroes[0].attachComponent(Life{}, 3);
    heroes[0].setPriorities("Life", {{"damaged", 3}});
    apply(heroes[0], server.prefab("haste"), heroes[1]);
    whole = publisher.packet();
    World client(registry);
    publisher.acknowledge(Mirror(client).apply(whole));
    heroes[0].dispatchEvent(events::damaged, {.amount = 70, .source = heroes[1]});
    heroes[1].write("Kit", "prices", Value::Map{{"sword", 3}});
    heroes[2].destroy();
    server.update(1.5);
    change = publisher.packet();
  }

  Registry registry;
  Packet whole;
  Packet change;
};

/// The first two bytes choose a sample and a place in it. The rest is written over the sample from there, or else
/// replaces all that follows. The checksum is then made right, so that the reader goes on.
Packet packetFrom(const Samples& samples, std::string_view input) {
  const auto choice = static_cast<unsigned char>(input[0]);
  Packet packet = (choice & 1U) != 0 ? samples.change : samples.whole;
  packet.resize(packet.size() - 4);
  const std::size_t place = ((choice >> 2U) * 256U + static_cast<unsigned char>(input[1])) % packet.size();
  input.remove_prefix(2);
  packet.resize((choice & 2U) != 0 ? place + input.size() : std::max(packet.size(), place + input.size()));
  std::ranges::copy(std::as_bytes(std::span(input)), packet.begin() + static_cast<std::ptrdiff_t>(place));
  test::seal(packet);
  return packet;
}

}  // namespace

/// A packet that is refused must change nothing. One that is accepted must give a world that works.
void tryInput(const Registry& registry, std::string_view text) {
  static const Samples samples(registry);
  if (text.size() < 2) return;
  World client(samples.registry);
  Mirror mirror(client, limits);
  mirror.cue(events::damaged, [](const Cue<Damage>& /*cue*/) {});
  mirror.onTurnover([](const Turnover& /*turnover*/) {});
  if ((text[0] & 1) != 0) mirror.apply(samples.whole);
  const std::uint64_t hash = client.hash();
  try {
    mirror.apply(packetFrom(samples, text));
  } catch (const Error&) {
    if (client.hash() != hash) throw std::logic_error("a packet that was refused has changed the world");
    return;
  }
  detail::validate(client);
  detail::FirstException().attempt([&] { client.update(1); });
  detail::validate(client);
}
