#pragma once

#include <array>
#include <cstdint>

namespace rondel::detail {

/// Remembers what a slower search found. Each hash has two places, which are fixed addresses if the hash is a constant:
/// a look at the first takes 4 instructions, where a `KeyTable` takes 13.
template <class V, unsigned Bits>
class Cache {
 public:
  struct Entry {
    /// Says whose value it is. Zero is nobody's.
    std::uint64_t key = 0;
    V value{};
  };

  [[nodiscard]] const Entry& first(std::uint64_t hash) const { return entries_[firstIndex(hash)]; }
  [[nodiscard]] const Entry& second(std::uint64_t hash) const { return entries_[secondIndex(hash)]; }
  [[nodiscard]] Entry& first(std::uint64_t hash) { return entries_[firstIndex(hash)]; }
  [[nodiscard]] Entry& second(std::uint64_t hash) { return entries_[secondIndex(hash)]; }

  /// Takes the place that the key has, or else a free one, or else the second from whoever has that.
  void set(std::uint64_t hash, std::uint64_t key, V value) {
    const bool takesFirst = first(hash).key == key || (first(hash).key == 0 && second(hash).key != key);
    entries_[takesFirst ? firstIndex(hash) : secondIndex(hash)] = {key, value};
  }
  void clear() { entries_ = {}; }

 private:
  static constexpr std::size_t firstIndex(std::uint64_t hash) { return hash >> (64 - Bits); }
  static constexpr std::size_t secondIndex(std::uint64_t hash) { return firstIndex(hash << Bits); }

  std::array<Entry, std::size_t{1} << Bits> entries_{};
};

}  // namespace rondel::detail
