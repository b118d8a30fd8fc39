#pragma once

#include <cstdint>

namespace rondel::detail {

/// SplitMix64's mixing function (Steele, Lea and Flood, 2014): one changed bit changes half of the result. The seeds of
/// numbered runs depend on it, so it must stay as it is.
constexpr std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

}  // namespace rondel::detail
