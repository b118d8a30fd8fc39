#pragma once

#include <array>
#include <memory>
#include <rondel/core/detail/pages.hpp>
#include <vector>

namespace rondel::detail {

/// A value for each of some slots. A page on which no slot has ever had one takes no memory.
template <class T>
class PagedArray {
 public:
  [[nodiscard]] T* find(std::uint32_t slot) const { return used.has(slot) ? &at(slot) : nullptr; }
  /// Quicker than `find`, but for a slot that has none it may give a default value rather than null.
  [[nodiscard]] const T* peek(std::uint32_t slot) const {
    return pageOf(slot) < pages_.size() && pages_[pageOf(slot)] ? &at(slot) : nullptr;
  }
  /// Gives the slot a default value if it has none.
  T& operator[](std::uint32_t slot) {
    if (peek(slot) == nullptr) addPage(pageOf(slot));
    used.add(slot);
    return at(slot);
  }
  /// For a slot that has a value.
  [[nodiscard]] T& at(std::uint32_t slot) const { return (*pages_[pageOf(slot)])[placeOf(slot)]; }
  void erase(std::uint32_t slot) {
    if (used.remove(slot)) at(slot) = T{};
  }
  void clear() {
    forEach([](std::uint32_t /*slot*/, T& value) { value = T{}; });
    used.clear();
  }
  /// Frees the pages on which no slot has a value now.
  void trim() {
    for (std::uint32_t page = 0; page < pages_.size(); ++page) {
      if (used.page(page) == 0) pages_[page].reset();
    }
  }

  /// Calls `visit(slot, value)` for each, in slot order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < used.pageCount(); ++page)
      forSlots(page, used.page(page), [&](std::uint32_t slot) { visit(slot, at(slot)); });
  }

  SlotSet used;

 private:
  RONDEL_NOINLINE void addPage(std::uint32_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page] = std::make_unique<std::array<T, pageSize>>();
  }

  std::vector<std::unique_ptr<std::array<T, pageSize>>> pages_;
};

}  // namespace rondel::detail
