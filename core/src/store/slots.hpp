#pragma once

#include <rondel/core/detail/runtime.hpp>
#include <rondel/core/symbol.hpp>
#include <utility>
#include <vector>

namespace rondel::detail {

/// Hands out slots. Each page belongs to one kind (a prefab's name) for good, so that like entities lie together.
/// A spawn takes its kind's lowest free slot: what comes next follows from the state alone, with no free list to save.
class Slots {
 public:
  Slots(Runtime& world, std::uint32_t maxGeneration) : world_(&world), maxGeneration_(maxGeneration) {}

  /// The number by which `take` knows a kind.
  std::uint32_t kindNamed(Symbol name);
  [[nodiscard]] Symbol kindOfPage(std::uint32_t page) const { return kinds_[pages_[page].kind].name; }
  [[nodiscard]] std::uint32_t pageCount() const { return static_cast<std::uint32_t>(pages_.size()); }
  [[nodiscard]] std::size_t liveCount() const { return live_; }

  struct Copy {
    std::vector<Slot> records{};
    /// Each page's kind, and its free slots.
    std::vector<std::pair<Symbol, Mask>> pages{};
    std::size_t live = 0;
  };
  void copyTo(Copy& copy) const;
  void copyFrom(const Copy& copy);

  /// The slot that `take` will give.
  std::uint32_t next(std::uint32_t kind) {
    const std::vector<std::uint32_t>& open = kinds_[kind].open;
    if (open.empty()) addPage(kind);
    return open.front() * pageSize + firstPlace(pages_[open.front()].free);
  }
  void take(std::uint32_t slot, std::uint32_t shape) {
    Page& page = pages_[pageOf(slot)];
    page.free &= ~bitOf(slot);
    if (page.free == 0) closeLowest(page.kind);
    records_[slot].shape = shape;
    ++live_;
  }
  /// `next` and `take` in one, if the slot is in that page and is not its last. Otherwise it returns 0, which is never
  /// free.
  std::uint32_t takeWithin(std::uint32_t kind, std::uint32_t page, std::uint32_t shape) {
    const std::vector<std::uint32_t>& open = kinds_[kind].open;
    if (open.empty() || open.front() != page) return 0;
    const Mask free = pages_[page].free;
    if ((free & (free - 1)) == 0) return 0;
    pages_[page].free = free & (free - 1);
    const std::uint32_t slot = page * pageSize + firstPlace(free);
    records_[slot].shape = shape;
    ++live_;
    return slot;
  }
  /// Makes the slot's handle stale. The slot is not handed out again before `release`.
  void vacate(std::uint32_t slot) {
    Slot& record = records_[slot];
    record = {record.generation >= maxGeneration_ ? retired : record.generation + 1, Slot::deadShape};
    --live_;
  }
  void release(std::uint32_t slot) {
    if (records_[slot].generation == retired) return;
    Mask& free = pages_[pageOf(slot)].free;
    if (std::exchange(free, free | bitOf(slot)) == 0) reopen(pageOf(slot));
  }

 private:
  static constexpr std::uint32_t retired = 0;

  struct Page {
    std::uint32_t kind = 0;
    Mask free = fullPage;
  };
  struct Kind {
    Symbol name;
    /// Its pages that have a free slot: a heap with the lowest in front.
    std::vector<std::uint32_t> open;
  };

  void addPage(std::uint32_t kind);
  void closeLowest(std::uint32_t kind);
  void reopen(std::uint32_t page);

  Runtime* world_;
  std::uint32_t maxGeneration_;
  std::vector<Slot> records_;
  std::vector<Page> pages_;
  std::vector<Kind> kinds_;
  KeyTable<std::uint32_t> kindNumbers_;  // One more than the index.
  std::size_t live_ = 0;
};

}  // namespace rondel::detail
