#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <deque>
#include <optional>
#include <rondel/core/random.hpp>
#include <span>
#include <string>
#include <vector>

namespace arena {

/// Makes a line worse than it is, to try the game on one machine.
struct LineOptions {
  /// In milliseconds, for all that arrives.
  unsigned delay = 0;
  /// The chance that a message is lost, unless it is reliable.
  double loss = 0;
};

/// One end of any number of connections, over ENet.
class Network {
 public:
  using Peer = ENetPeer*;
  struct Arrival {
    enum class Kind : std::uint8_t { connected, message, disconnected };

    Kind kind = Kind::message;
    Peer peer = nullptr;
    std::vector<std::byte> bytes{};
  };

  /// An address is "HOST", "HOST:PORT" or ":PORT". What is left out is 127.0.0.1 or 7777. If it `listens`, the port 0
  /// is any that is free. Otherwise it connects.
  Network(const std::string& address, bool listens, const LineOptions& line);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  /// Waits up to three seconds for what is reliable to arrive.
  ~Network();

  [[nodiscard]] std::string ownAddress() const;
  /// The next thing that has happened, if any. It does not wait.
  std::optional<Arrival> poll();
  void send(Peer peer, std::span<const std::byte> bytes, bool isReliable);
  /// After what has been sent to it.
  static void disconnect(Peer peer) { enet_peer_disconnect_later(peer, 0); }

 private:
  ENetHost* host_ = nullptr;
  LineOptions line_;
  rondel::Random random_{1};
  /// Each with the time from which it counts as arrived.
  std::deque<std::pair<enet_uint32, Arrival>> delayed_;
};

}  // namespace arena
