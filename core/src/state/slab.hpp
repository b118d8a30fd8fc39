#pragma once

#include <algorithm>
#include <cstring>
#include <rondel/core/detail/table.hpp>

namespace rondel::detail {

/// Where a list lies in its `Slab`: inside a block of 2 to the power `order` items, which starts at a multiple of that.
struct List {
  std::uint32_t start = 0;
  std::uint32_t size : 27 = 0;
  std::uint32_t order : 5 = 0;
};

/// Many lists in one table. Adding at a list's end, or taking from either end, takes constant time.
template <class T>
class Slab {
 public:
  explicit Slab(TableName name) : items_(name / 0), free_(name / 1) {}

  /// It is good until the slab next changes.
  std::span<const T> operator[](List list) const { return {items_.begin() + list.start, list.size}; }
  T& edit(List list, std::uint32_t index) { return items_.edit(list.start + index); }

  /// Each returns where the list lies afterwards.
  [[nodiscard]] List insert(List list, std::uint32_t index, T item) {
    if (list.size == 0) list = takeBlock(0);
    if (list.size != 0 && ((list.start + list.size) & (capacityOf(list) - 1)) == 0) list = moved(list);
    T* first = &items_.edit(list.start + index, list.size - index + 1);
    if (index != list.size) std::copy_backward(first, first + (list.size - index), first + (list.size - index + 1));
    *first = item;
    ++list.size;
    return list;
  }
  [[nodiscard]] List erase(List list, std::uint32_t index) {
    if (list.size == 1) return release(list);
    --list.size;
    if (index == list.size) return list;
    if (2 * index < list.size) {
      T* first = &items_.edit(list.start++, index + 1);
      std::copy_backward(first, first + index, first + index + 1);
    } else {
      T* first = &items_.edit(list.start + index, list.size - index + 1);
      std::copy(first + 1, first + 1 + (list.size - index), first);
    }
    return list;
  }
  /// What is left does not keep a much larger block.
  [[nodiscard]] List eraseFirst(List list, std::uint32_t count) {
    if (count == list.size) return release(list);
    list.start += count;
    list.size = (list.size - count) & 0x7ff'ffffU;
    return 4U * list.size < capacityOf(list) ? moved(list) : list;
  }
  /// For a list that is not empty.
  List release(List list) {
    giveBack(list.start & ~(capacityOf(list) - 1), list.order);
    return {};
  }

  void clear() {
    items_.clear();
    free_.clear();
  }
  /// Frees the memory, if no list is left.
  void trim() {
    std::size_t unused = 0;
    for (std::uint32_t order = 0; order < free_.size(); ++order) {
      for (std::uint32_t block = free_[order]; block != none; block = nextFree(block)) unused += 1U << order;
    }
    if (unused == items_.size()) clear();
    items_.shrink();
  }

 private:
  static constexpr std::uint32_t none = 0xffff'ffff;

  static std::uint32_t capacityOf(List list) { return 1U << list.order; }
  [[nodiscard]] std::uint32_t nextFree(std::uint32_t block) const {
    std::uint32_t next = 0;
    std::memcpy(&next, &items_[block], sizeof(next));
    return next;
  }
  void giveBack(std::uint32_t block, std::uint32_t order) {
    std::memcpy(static_cast<void*>(&items_.edit(block)), &free_[order], sizeof(std::uint32_t));
    free_.edit(order) = block;
  }
  RONDEL_INLINE List takeBlock(std::uint32_t order) {
    if (free_.empty() || free_[order] == none) addBlock(order);
    const std::uint32_t block = free_[order];
    free_.edit(order) = nextFree(block);
    return {block, 0, order & 31U};
  }
  RONDEL_NOINLINE void addBlock(std::uint32_t order) {
    if (free_.empty()) free_.push(none, 32);
    for (std::uint32_t smaller = 0; smaller <= order; ++smaller) {
      if (smaller == order || (items_.size() >> smaller & 1U) != 0) giveBack(items_.push({}, 1U << smaller), smaller);
    }
  }
  RONDEL_NOINLINE List moved(List list) {
    List roomy = takeBlock(static_cast<std::uint32_t>(std::bit_width(list.size + list.size / 2U)));
    roomy.size = list.size;
    std::copy_n((*this)[list].data(), std::size_t{list.size}, &items_.edit(roomy.start, list.size));
    release(list);
    return roomy;
  }

  Table<T> items_;
  /// By order, the first free block. Each holds the start of the next.
  Table<std::uint32_t> free_;
};

}  // namespace rondel::detail
