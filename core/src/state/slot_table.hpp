#pragma once

#include <algorithm>
#include <cstring>
#include <rondel/core/detail/table.hpp>
#include <utility>
#include <vector>

namespace rondel::detail {

/// A value for each of some slots. A page on which no slot has one takes no rows.
template <class T>
class SlotTable {
  static_assert(sizeof(T) >= sizeof(std::uint32_t));

 public:
  explicit SlotTable(TableName name) : used(name / 0), pages_(name / 1), rows_(name / 2), spare_(name / 3) {}

  /// A default value for a slot that has none.
  const T& operator[](std::uint32_t slot) const { return pageOf(slot) < pages_.size() ? rows_[rowOf(slot)] : blank; }
  [[nodiscard]] const T* find(std::uint32_t slot) const { return used.has(slot) ? &rows_[rowOf(slot)] : nullptr; }

  /// For a slot that has a value.
  T& edit(std::uint32_t slot) { return rows_.edit(rowOf(slot)); }
  /// Gives the slot a default value if it has none.
  RONDEL_INLINE T& add(std::uint32_t slot) {
    if (pageOf(slot) >= pages_.size() || pages_[pageOf(slot)] == 0) addPage(pageOf(slot));
    used.add(slot);
    return edit(slot);
  }
  RONDEL_INLINE void erase(std::uint32_t slot) {
    if (!used.remove(slot)) return;
    edit(slot) = T{};
    if (used.page(pageOf(slot)) == 0) removePage(pageOf(slot));
  }
  void clear() {
    used.clear();
    pages_.clear();
    rows_.clear();
    spare_.clear();
  }
  /// Frees the spare rows.
  void trim() {
    std::vector<std::pair<std::uint32_t, T>> kept;
    forEach([&](std::uint32_t slot, const T& value) { kept.emplace_back(slot, value); });
    clear();
    for (const auto& [slot, value] : kept) add(slot) = value;
    rows_.shrink();
  }

  /// Calls `visit(slot, value)` for each, in slot order: on one page, or on all.
  template <class Visit>
  void forPage(std::uint32_t page, Visit visit) const {
    forSlots(page, used.page(page), [&](std::uint32_t slot) { visit(slot, rows_[rowOf(slot)]); });
  }
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t page = 0; page < used.pageCount(); ++page) forPage(page, visit);
  }

  SlotSet used;

 private:
  static constexpr T blank{};

  [[nodiscard]] std::uint32_t rowOf(std::uint32_t slot) const { return pages_[pageOf(slot)] + placeOf(slot); }
  RONDEL_NOINLINE void removePage(std::uint32_t page) {
    const std::uint32_t first = std::exchange(pages_.edit(page), 0);
    std::memcpy(static_cast<void*>(&rows_.edit(first)), &spare_[0], sizeof(first));
    spare_.edit(0) = first;
  }
  RONDEL_NOINLINE void addPage(std::uint32_t page) {
    if (rows_.empty()) rows_.push(T{}, pageSize);
    if (spare_.empty()) spare_.push(0);
    if (page >= pages_.size()) pages_.push(0, page + 1 - pages_.size());
    const std::uint32_t first = spare_[0];
    pages_.edit(page) = first != 0 ? first : rows_.push(T{}, pageSize);
    if (first == 0) return;
    std::memcpy(&spare_.edit(0), &rows_[first], sizeof(first));
    rows_.edit(first) = T{};
  }

  /// Each page's first row. The rows from 0 stay blank, and serve all pages that have none of their own.
  Table<std::uint32_t> pages_;
  Table<T> rows_;
  /// The first row of a page that has become blank, for another to use, or 0. That row holds the next such.
  Table<std::uint32_t> spare_;
};

}  // namespace rondel::detail
