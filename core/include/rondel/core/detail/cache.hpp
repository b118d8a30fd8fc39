#pragma once

#include <array>
#include <cstdint>
#include <rondel/core/detail/pages.hpp>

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
    const auto index = static_cast<std::uint32_t>(takesFirst ? firstIndex(hash) : secondIndex(hash));
    entries_[index] = {key, value};
    used_[pageOf(index)] |= bitOf(index);
  }
  /// Forgets those that `set` has given. It costs by their number, as a small world may do it at each change.
  void clear() {
    for (std::uint32_t word = 0; word < used_.size(); ++word) {
      forSlots(word, used_[word], [this](std::uint32_t index) { entries_[index].key = 0; });
      used_[word] = 0;
    }
  }

 private:
  static constexpr std::size_t firstIndex(std::uint64_t hash) { return hash >> (64 - Bits); }
  static constexpr std::size_t secondIndex(std::uint64_t hash) { return firstIndex(hash << Bits); }

  std::array<Entry, std::size_t{1} << Bits> entries_{};
  std::array<Mask, (std::size_t{1} << Bits) / pageSize> used_{};
};

}  // namespace rondel::detail
