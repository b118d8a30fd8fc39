#pragma once

#include <bit>

#include "state/slab.hpp"

namespace rondel::detail {

/// As a `SlotTable`, for values that few slots of a page have. It keeps only those, and takes longer to find one.
template <class T>
class PackedTable {
 public:
  explicit PackedTable(TableName name) : used(name / 0), pages_(name / 1), rows_(name / 2) {}

  /// A default value for a slot that has none.
  const T& operator[](std::uint32_t slot) const { return used.has(slot) ? at(slot) : blank; }

  /// `at` and `edit` are for a slot that has a value.
  [[nodiscard]] const T& at(std::uint32_t slot) const { return rows_[pages_[pageOf(slot)]][indexOf(slot)]; }
  T& edit(std::uint32_t slot) { return rows_.edit(pages_[pageOf(slot)], indexOf(slot)); }
  /// Gives the slot a default value if it has none.
  T& add(std::uint32_t slot) {
    if (used.has(slot)) return edit(slot);
    const std::uint32_t page = pageOf(slot);
    if (page >= pages_.size()) pages_.push({}, page + 1 - pages_.size());
    used.add(slot);
    pages_.edit(page) = rows_.insert(pages_[page], indexOf(slot), T{});
    return edit(slot);
  }
  void erase(std::uint32_t slot) {
    if (used.remove(slot)) pages_.edit(pageOf(slot)) = rows_.erase(pages_[pageOf(slot)], indexOf(slot));
  }
  /// Frees the memory, if no value is left.
  void trim() { rows_.trim(); }

  /// Calls `visit(slot, value)` for each on one page, in slot order.
  template <class Visit>
  void forPage(std::uint32_t page, Visit visit) const {
    std::uint32_t index = 0;
    forSlots(page, used.page(page), [&](std::uint32_t slot) { visit(slot, rows_[pages_[page]][index++]); });
  }
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < used.pageCount(); ++page) forPage(page, visit);
  }

  SlotSet used;

 private:
  static constexpr T blank{};

  [[nodiscard]] std::uint32_t indexOf(std::uint32_t slot) const {
    const Mask places = used.page(pageOf(slot));
    return places == fullPage ? placeOf(slot) : static_cast<std::uint32_t>(std::popcount(places & (bitOf(slot) - 1)));
  }

  Table<List> pages_;
  Slab<T> rows_;
};

}  // namespace rondel::detail
