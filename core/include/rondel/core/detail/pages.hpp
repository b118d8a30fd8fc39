#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <rondel/core/detail/compiler.hpp>
#include <span>
#include <vector>

namespace rondel::detail {

/// Slots come in pages of 64, so that one word says which slots of a page have something.
using Mask = std::uint64_t;
inline constexpr std::uint32_t pageSize = 64;
inline constexpr Mask fullPage = ~Mask{0};

constexpr std::uint32_t pageOf(std::uint32_t slot) { return slot / pageSize; }
constexpr std::uint32_t placeOf(std::uint32_t slot) { return slot % pageSize; }
constexpr std::uint32_t slotAt(std::uint32_t page, std::size_t place) {
  return page * pageSize + static_cast<std::uint32_t>(place);
}
constexpr Mask bitOf(std::uint32_t slot) { return Mask{1} << placeOf(slot); }
constexpr Mask bitIn(std::uint32_t page, std::uint32_t slot) { return pageOf(slot) == page ? bitOf(slot) : 0; }
constexpr Mask lowestBit(Mask mask) { return mask & (0 - mask); }
constexpr std::uint32_t firstPlace(Mask mask) { return static_cast<std::uint32_t>(std::countr_zero(mask)); }
constexpr Mask placesAfter(std::uint32_t place) { return (fullPage << place) << 1U; }

/// Calls `visit(slot)` for each slot of a page that `mask` holds, in order.
template <class Visit>
void forSlots(std::uint32_t page, Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(page * pageSize + firstPlace(mask));
}

/// 64 components of one type, or room for them.
struct Page {
  std::byte* data = nullptr;
  Mask present = 0;
};

/// The components of one type, indexed directly by slot.
struct Pages {
  std::span<Page> pages;

  [[nodiscard]] Mask present(std::uint32_t page) const { return page < pages.size() ? pages[page].present : 0; }
  [[nodiscard]] bool has(std::uint32_t slot) const { return ((present(pageOf(slot)) >> placeOf(slot)) & 1U) != 0; }
  template <class T>
  [[nodiscard]] T* page(std::uint32_t page) const {
    return reinterpret_cast<T*>(pages[page].data);
  }
  template <class T>
  [[nodiscard]] T& at(std::uint32_t slot) const {
    return page<T>(pageOf(slot))[placeOf(slot)];
  }
  template <class T>
  [[nodiscard]] RONDEL_INLINE T* find(std::uint32_t slot) const {
    if (!has(slot)) return nullptr;
    T* component = &at<T>(slot);
    assume(component != nullptr);  // Spares the caller a second test.
    return component;
  }
  template <class T>
  RONDEL_INLINE void prefetch(std::uint32_t slot) const {
    if (has(slot)) detail::prefetchLine(&at<T>(slot));
  }
};

}  // namespace rondel::detail
