#pragma once

#include <boost/crc.hpp>
#include <cstddef>
#include <vector>

namespace test {

/// Ends a forged packet with the checksum that a mirror asks for.
inline void seal(std::vector<std::byte>& packet) {
  boost::crc_32_type crc;
  crc.process_bytes(packet.data(), packet.size());
  for (unsigned shift = 0; shift < 32; shift += 8) packet.push_back(static_cast<std::byte>(crc.checksum() >> shift));
}

}  // namespace test
