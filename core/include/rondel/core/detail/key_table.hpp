#pragma once

#include <cstdint>
#include <vector>

namespace rondel::detail {

/// A hash table small enough to inline into a dispatch. Keys are hashes already, well mixed in their high half and
/// never zero. A missing key gives `V{}`. It cannot be iterated, so no order can come from it.
template <class V>
class KeyTable {
 public:
  [[nodiscard]] V find(std::uint64_t key) const { return entries_[indexOf(key)].value; }
  /// Quicker, but it also gives `V{}` for the rare key that lost its first place to another.
  [[nodiscard]] V findAtFirstPlace(std::uint64_t key) const {
    const Entry& entry = entries_[static_cast<std::uint32_t>(key >> 32U) & mask_];
    return entry.key == key ? entry.value : V{};
  }

  void set(std::uint64_t key, V value) {
    if ((count_ + 1) * 3 > mask_) grow();
    Entry& entry = entries_[indexOf(key)];
    count_ += entry.key == 0 ? 1 : 0;
    entry = {key, value};
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    V value{};
  };

  [[nodiscard]] std::uint32_t indexOf(std::uint64_t key) const {
    auto index = static_cast<std::uint32_t>(key >> 32U) & mask_;
    while (entries_[index].key != key && entries_[index].key != 0) [[unlikely]] {
      index = (index + 1) & mask_;
    }
    return index;
  }

  void grow() {
    std::vector<Entry> old(entries_.size() < 8 ? 8 : entries_.size() * 2);
    old.swap(entries_);
    mask_ = static_cast<std::uint32_t>(entries_.size() - 1);
    for (const Entry& entry : old) {
      if (entry.key != 0) entries_[indexOf(entry.key)] = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1);
  std::uint32_t mask_ = 0;
  std::uint32_t count_ = 0;
};

inline std::uint64_t keyOf(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) * 0x9e3779b97f4a7c15;
}

}  // namespace rondel::detail
