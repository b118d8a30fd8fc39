#pragma once

// A packet has its mark, its number, the `PacketName` of the one that it follows from or else the digests of an
// `Agreement`, what `writeChanges` gives, the count of its events, its level if that has changed, the events, and a
// checksum. A receipt has its mark, a `PacketName` and a checksum.

#include "online/wire_state.hpp"

namespace rondel::detail {

/// Each is a first byte, and gets another value when the format changes.
inline constexpr std::uint64_t packetMark = 0x54;
inline constexpr std::uint64_t receiptMark = 0x52;
inline constexpr std::uint64_t peerMark = 0x53;

/// Whether a publisher still takes a receipt for a packet, so that a mirror must keep its state. The few older ones
/// serve a line whose round trip is longer than 64 packets.
constexpr bool isStillKept(std::uint64_t number, std::uint64_t latest) {
  return latest - number < (number % 32 == 0 ? 1024 : 64);
}

/// The checksum tells one publisher's packet from another's of that number.
struct PacketName {
  /// From 1. With 0 it names none.
  std::uint64_t number = 0;
  std::uint32_t checksum = 0;

  void write(ByteWriter& out) const {
    out.number(number);
    if (number != 0) out.fixed(checksum, sizeof(checksum));
  }
  static PacketName read(ByteReader& in) {
    const std::uint64_t number = in.number();
    return {number, number != 0 ? static_cast<std::uint32_t>(in.fixed(sizeof(checksum))) : 0};
  }
  friend bool operator==(const PacketName&, const PacketName&) = default;
};

}  // namespace rondel::detail
