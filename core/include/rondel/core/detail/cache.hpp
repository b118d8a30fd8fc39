#pragma once

#include <array>
#include <cstdint>

namespace rondel::detail {

/// Remembers what a slower search found. Each hash has one place, which is a fixed address if the hash is a constant:
/// 4 instructions where a `KeyTable` takes 13. Of two hashes that share a place, one takes the slower way.
template <class V>
class Cache {
 public:
  struct Entry {
    /// Says whose value it is. Zero is nobody's.
    std::uint64_t key = 0;
    V value{};
  };

  [[nodiscard]] Entry& at(std::uint64_t hash) { return entries_[hash >> 56U]; }
  [[nodiscard]] const Entry& at(std::uint64_t hash) const { return entries_[hash >> 56U]; }
  void clear() { entries_ = {}; }

 private:
  std::array<Entry, 256> entries_{};
};

}  // namespace rondel::detail
