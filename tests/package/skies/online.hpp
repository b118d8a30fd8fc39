// Carries the arena between machines, over lines that are slow and lose messages.
#pragma once

#include <map>
#include <rondel/mirror.hpp>
#include <set>
#include <vector>

#include "game.hpp"

namespace arena {

using Bytes = std::vector<std::byte>;

// One direction. It loses three messages in ten, and the others take two to five frames, so they may swap places.
class Line {
 public:
  explicit Line(std::uint64_t seed) : random_(seed) {}

  void send(Bytes bytes) {
    if (!random_.chance(0.3)) underWay_.emplace(now_ + 2 + random_.below(4), std::move(bytes));
  }

  // Lets one frame pass, and gives what has arrived.
  std::vector<Bytes> receive() {
    std::vector<Bytes> arrived;
    ++now_;
    while (auto message = underWay_.extract(now_)) arrived.push_back(std::move(message.mapped()));
    return arrived;
  }

 private:
  rondel::Random random_;
  std::uint64_t now_ = 0;
  std::multimap<std::uint64_t, Bytes> underWay_;
};

// Both ends of one player's connection to a server.
struct Client {
  Client(rondel::World& server, int seat, std::uint64_t seed)
      : publisher(server,
                  {.sees = [seat](rondel::Entity entity) { return visible(entity, seat); }, .events = {"damaged"}}),
        down(seed),
        up(seed + 1) {
    mirror.cue(rondel::events::damaged, [this](const rondel::Cue<rondel::Damage>& hit) { shown.insert(hit->dealt); });
  }

  void exchange() {
    down.send(publisher.packet());
    for (const Bytes& packet : down.receive()) up.send(mirror.apply(packet));
    for (const Bytes& receipt : up.receive()) publisher.acknowledge(receipt);
  }

  rondel::Publisher publisher;
  Line down;
  Line up;
  rondel::World world{rules()};
  rondel::Mirror mirror{world};
  std::multiset<double> shown;
};

}  // namespace arena
