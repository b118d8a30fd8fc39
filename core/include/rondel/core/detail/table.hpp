#pragma once

// All that a world keeps about its entities, beside their slots and components, lies in tables of plain bytes. A
// snapshot copies them, and a preview notes what each edit overwrites, so no part of core has code of its own for
// either.

#include <cstddef>
#include <cstdint>
#include <rondel/core/detail/pages.hpp>
#include <type_traits>

namespace rondel::detail {

class Tables;

/// Says which world a table belongs to, and names it there. With no world, it is scratch that nothing copies or undoes.
struct TableName {
  Tables* world = nullptr;
  std::uint64_t key = 0;

  /// The name of one of its parts.
  [[nodiscard]] TableName operator/(std::uint64_t part) const { return {world, (key ^ part) * 0x9e3779b97f4a7c15 + 1}; }
};

/// What all tables share, whatever their items are.
class RawTable {
 public:
  RawTable(TableName name, std::uint32_t itemSize);
  RawTable(const RawTable&) = delete;
  RawTable& operator=(const RawTable&) = delete;
  ~RawTable();

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  void truncate(std::uint32_t size) {
    willEdit(size, size_ - size);
    size_ = size;
  }
  void clear() { truncate(0); }
  /// Gives back the memory that it does not use. No preview may be running.
  void shrink() { reallocate(size_); }

 protected:
  void willEdit(std::uint32_t first, std::uint32_t count) {
    if (*previews_ != 0) [[unlikely]] {
      noteEdit(first, count);
    }
  }
  /// Adds items that have no values yet, and returns the index of the first.
  std::uint32_t extend(std::uint32_t count) {
    willEdit(0, 0);
    if (count > capacity_ - size_) grow(count);
    return (size_ += count) - count;
  }

  std::byte* bytes_ = nullptr;

 private:
  friend class Tables;
  void noteEdit(std::uint32_t first, std::uint32_t count);
  void grow(std::uint32_t count);
  void reallocate(std::uint32_t capacity);

  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  const std::uint32_t* previews_;
  TableName name_;
  std::uint32_t itemSize_;
  /// Its place among its world's tables, and whether it has ever held anything.
  std::uint32_t number_ : 31 = 0;
  bool isInUse_ : 1 = false;
};

/// A vector that can be changed only in ways which a preview can undo. Its items move when it grows.
template <class T>
class Table : public RawTable {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Table(TableName name = {}) : RawTable(name, sizeof(T)) {}

  const T& operator[](std::uint32_t index) const { return begin()[index]; }
  [[nodiscard]] const T* begin() const { return reinterpret_cast<const T*>(bytes_); }
  [[nodiscard]] const T* end() const { return begin() + size(); }

  /// The first of `count` items, to write to at once.
  T& edit(std::uint32_t index, std::uint32_t count = 1) {
    willEdit(index, count);
    return reinterpret_cast<T*>(bytes_)[index];
  }
  /// Returns the index of the first.
  std::uint32_t push(T value, std::uint32_t count = 1) {
    const std::uint32_t first = extend(count);
    T* added = reinterpret_cast<T*>(bytes_) + first;
    for (std::size_t index = 0; index < count; ++index) added[index] = value;
    return first;
  }
};

/// A set of slots, which takes no memory until something is added.
class SlotSet {
 public:
  explicit SlotSet(TableName name = {}) : masks_(name) {}

  [[nodiscard]] std::uint32_t pageCount() const { return masks_.size(); }
  [[nodiscard]] Mask page(std::uint32_t page) const { return page < masks_.size() ? masks_[page] : 0; }
  [[nodiscard]] bool has(std::uint32_t slot) const { return (page(pageOf(slot)) >> placeOf(slot) & 1U) != 0; }
  /// Calls `visit(slot)` for each, in order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (std::uint32_t number = 0; number < pageCount(); ++number) forSlots(number, page(number), visit);
  }

  void add(std::uint32_t page, Mask places) {
    if (page >= masks_.size()) growTo(page);
    masks_.edit(page) |= places;
  }
  void add(std::uint32_t slot) { add(pageOf(slot), bitOf(slot)); }
  /// Returns whether it was there.
  bool remove(std::uint32_t slot) {
    if (!has(slot)) return false;
    masks_.edit(pageOf(slot)) &= ~bitOf(slot);
    return true;
  }
  void clear() { masks_.clear(); }

 private:
  void growTo(std::uint32_t page);

  Table<Mask> masks_;
};

}  // namespace rondel::detail
