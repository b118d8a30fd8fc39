#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string_view>  // For std::hash.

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
  /// By slot, and then by generation.
  friend constexpr auto operator<=>(Handle, Handle) = default;
};

}  // namespace rondel

template <>
struct std::hash<rondel::Handle> {
  std::size_t operator()(rondel::Handle handle) const {
    return std::hash<std::uint64_t>()(std::bit_cast<std::uint64_t>(handle));
  }
};
