#pragma once

// What the arena's ends say to each other: a byte for the kind, and then numbers or bytes.

#include <cstddef>
#include <span>
#include <vector>

#include "components.hpp"

namespace arena {

enum class Message : std::uint8_t {
  /// Reliable, from a player to the host and back, with the fingerprint of the sender's rules.
  play,
  /// Reliable, from a watcher.
  watch,
  /// From a `Peer`.
  inputs,
  /// From a `Publisher`, and from a `Mirror`.
  packet,
  receipt,
  /// Reliable: the last packet of a match that is over.
  lastPacket,
};

class Outgoing {
 public:
  explicit Outgoing(Message kind, std::span<const std::byte> rest = {}) : bytes{static_cast<std::byte>(kind)} {
    bytes.insert(bytes.end(), rest.begin(), rest.end());
  }

  Outgoing& number(std::uint64_t number) {
    for (int size = 8; size != 0; --size, number >>= 8U) bytes.push_back(static_cast<std::byte>(number));
    return *this;
  }

  std::vector<std::byte> bytes;
};

class Incoming {
 public:
  explicit Incoming(std::span<const std::byte> bytes) : rest(bytes) {}

  Message kind() { return static_cast<Message>(number(1)); }
  std::uint64_t number(std::size_t size = 8) {
    if (rest.size() < size) throw Error("a message is cut off");
    std::uint64_t number = 0;
    for (std::size_t place = 0; place < size; ++place) number |= static_cast<std::uint64_t>(rest[place]) << 8 * place;
    rest = rest.subspan(size);
    return number;
  }

  std::span<const std::byte> rest;
};

/// An input is one byte, with the directions as -1, 0 or 1.
inline std::uint8_t inputOf(const Orders& orders) {
  const auto bitsOf = [](double direction) { return direction > 0 ? 1 : direction < 0 ? 2 : 0; };
  return static_cast<std::uint8_t>(bitsOf(orders.x) | bitsOf(orders.y) << 2 | (orders.swing ? 16 : 0) |
                                   (orders.ability & 3) << 5);
}

inline Orders ordersOf(std::uint8_t input) {
  const auto directionOf = [](int bits) { return (bits & 1) - (bits >> 1 & 1) * 1.0; };
  return {directionOf(input), directionOf(input >> 2), (input & 16) != 0, input >> 5 & 3};
}

}  // namespace arena
