#pragma once

#include <bit>
#include <cstdint>

namespace rondel {

/// Names one entity of one world. Store it freely: once the entity is gone it is stale, and never names another.
/// All zero is null.
struct Handle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;

  /// Whether it is not null. It may still be stale: ask `Entity::alive`.
  constexpr explicit operator bool() const { return *this != Handle{}; }

  friend constexpr bool operator==(Handle a, Handle b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
  }
  friend constexpr bool operator<(Handle a, Handle b) {
    return a.slot != b.slot ? a.slot < b.slot : a.generation < b.generation;
  }
};

}  // namespace rondel
