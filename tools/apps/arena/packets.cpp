// For tools/determinism, which lets one build of this read another's packets.
//
//     arena_packets serve DATA    prints the packets of a fight, each with the hash and the receipt that it should give
//     arena_packets follow DATA   applies the packets of those lines, and prints them with its own hashes and receipts

#include <rondel/mirror.hpp>

#include "game.hpp"

namespace {

using namespace rondel;
using Bytes = std::vector<std::byte>;

std::ostream& operator<<(std::ostream& out, const Bytes& bytes) {
  out << bytes.size();
  for (const std::byte byte : bytes) out << ' ' << static_cast<int>(byte);
  return out;
}

std::istream& operator>>(std::istream& in, Bytes& bytes) {
  std::size_t size = 0;
  bytes.clear();
  in >> size;
  for (int byte = 0; bytes.size() < size && in >> byte;) bytes.push_back(static_cast<std::byte>(byte));
  return in;
}

void serve(arena::Game& server, arena::Game& client) {
  server.start(2);
  Publisher publisher(server.world(), {.events = {"damaged"}});
  Mirror mirror(client.world());
  for (int frame = 0; frame < 400; ++frame) {
    server.step(std::array{arena::Orders{1, 0, true}, arena::Orders{1, frame % 100 < 50 ? -1.0 : 1.0, true}});
    if (frame % 10 != 0) continue;
    const Bytes packet = publisher.packet();
    const Bytes receipt = mirror.apply(packet);
    if (frame % 30 == 0) publisher.acknowledge(receipt);
    std::cout << packet << ' ' << server.world().hash() << ' ' << receipt << '\n';
  }
}

void follow(arena::Game& client) {
  Mirror mirror(client.world());
  std::uint64_t theirHash = 0;
  for (Bytes packet, theirReceipt; std::cin >> packet >> theirHash >> theirReceipt;) {
    const Bytes receipt = mirror.apply(packet);
    std::cout << packet << ' ' << client.world().hash() << ' ' << receipt << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw Error("Usage: arena_packets serve|follow DATA");
  arena::Game server(argv[2]);
  arena::Game client(argv[2]);
  if (argv[1] == std::string_view("serve")) serve(server, client);
  if (argv[1] == std::string_view("follow")) follow(client);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
