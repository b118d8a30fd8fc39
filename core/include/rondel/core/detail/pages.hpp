#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rondel::detail {

/// Slots come in pages of 64, so that one word says which slots of a page have something.
using Mask = std::uint64_t;
inline constexpr std::uint32_t pageSize = 64;
inline constexpr Mask fullPage = ~Mask{0};

constexpr std::uint32_t pageOf(std::uint32_t slot) { return slot / pageSize; }
constexpr std::uint32_t placeOf(std::uint32_t slot) { return slot % pageSize; }
constexpr Mask bitOf(std::uint32_t slot) { return Mask{1} << placeOf(slot); }
constexpr Mask bitIn(std::uint32_t page, std::uint32_t slot) { return pageOf(slot) == page ? bitOf(slot) : 0; }
constexpr std::uint32_t firstPlace(Mask mask) { return static_cast<std::uint32_t>(std::countr_zero(mask)); }
constexpr Mask placesAfter(std::uint32_t place) { return (fullPage << place) << 1U; }

/// Calls `visit(slot)` for each slot of a page that `mask` holds, in order.
template <class Visit>
void forSlots(std::uint32_t page, Mask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(page * pageSize + firstPlace(mask));
}

/// A set of slots, which takes no memory until something is added.
class SlotSet {
 public:
  [[nodiscard]] std::uint32_t pageCount() const { return static_cast<std::uint32_t>(masks_.size()); }
  [[nodiscard]] Mask page(std::uint32_t page) const { return page < masks_.size() ? masks_[page] : 0; }
  [[nodiscard]] bool has(std::uint32_t slot) const { return (page(pageOf(slot)) & bitOf(slot)) != 0; }

  void add(std::uint32_t slot);
  /// Returns whether it was there.
  bool remove(std::uint32_t slot) {
    if (!has(slot)) return false;
    masks_[pageOf(slot)] &= ~bitOf(slot);
    return true;
  }
  void clear() { masks_.clear(); }

 private:
  std::vector<Mask> masks_;
};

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
  [[nodiscard, gnu::always_inline]] T* find(std::uint32_t slot) const {
    if (!has(slot)) return nullptr;
    T* component = &at<T>(slot);
    if (component == nullptr) __builtin_unreachable();  // Spares the caller a second test.
    return component;
  }
  template <class T>
  [[gnu::always_inline]] void prefetch(std::uint32_t slot) const {  // g++ drops a call that only prefetches.
    if (has(slot)) __builtin_prefetch(&at<T>(slot));
  }
};

/// The part of a `Storage` that inline code reads.
struct Pool : Pages {
  std::size_t stride = 0;
  /// By shape, the shape with this component added or removed, if that change is known to be quiet. Otherwise 0.
  std::span<const std::uint32_t> quietChanges{};
  /// Whether any of these components has had a duration.
  bool everTimed = false;

  [[nodiscard]] std::byte* address(std::uint32_t slot) const {
    return pages[pageOf(slot)].data + placeOf(slot) * stride;
  }
};

}  // namespace rondel::detail
