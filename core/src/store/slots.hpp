#pragma once

#include <algorithm>
#include <memory>
#include <rondel/core/detail/world_view.hpp>
#include <vector>

namespace rondel::detail {

/// Hands out slots, and keeps each one's word, columns and birth.
///
/// Each page serves one kind (a prefab's name), so that like entities lie together. A spawn takes its kind's lowest
/// free slot. A kind that has none takes over the lowest empty page if enough are empty, and otherwise gets a new one.
/// So what comes next follows from the state alone, with no free list to save.
class Slots {
 public:
  Slots(WorldView& world, std::uint32_t maxGeneration) : world_(&world), maxGeneration_(maxGeneration) {}

  /// The number by which `next` knows a kind.
  std::uint32_t kindNamed(Symbol name);
  [[nodiscard]] Symbol kindOfPage(std::uint32_t page) const { return kinds_[pages_[page].kind].name; }
  /// Whether most kinds have no page any more. `forgetUnusedKinds` gives all that remain new numbers.
  [[nodiscard]] bool hasManyUnusedKinds() const {
    return kinds_.size() > 2 * pages_.size() + 64 && world_->previews == 0;
  }
  void forgetUnusedKinds();
  [[nodiscard]] std::size_t liveCount() const { return live_; }
  /// As messages call an entity: "knight#64".
  [[nodiscard]] std::string label(Handle handle) const;

  /// A number that is lower for an entity that was spawned earlier. Only the order is state.
  [[nodiscard]] std::uint32_t birthOf(std::uint32_t slot) const { return births_[slot]; }
  /// The live entities' slots, oldest first.
  [[nodiscard]] std::vector<std::uint32_t> byAge() const;
  void skipBirths(std::uint32_t count) { nextBirth_ += std::min(count, lastBirth - nextBirth_); }

  /// Column 0 is the slots' own words. Asking for the one after the last adds it. A column stays where it is.
  Column& column(std::size_t number);
  [[nodiscard]] std::size_t columnCount() const { return 1 + columns_.size(); }
  void clearHandlerBits(std::uint32_t slot);

  struct PageState {
    std::uint32_t kind = 0;
    Mask free = fullPage;
    /// All but the slots whose generation has run out.
    Mask usable = fullPage;
  };
  struct Copy {
    Column words{};
    std::vector<Column> columns{};
    std::vector<PageState> pages{};
    std::vector<Symbol> kinds{};
    std::vector<std::uint32_t> births{};
    std::uint32_t nextBirth = 0;
    std::size_t live = 0;
  };
  void copyTo(Copy& copy) const;
  void copyFrom(const Copy& copy);

  /// Where a preview began. `rollBack` brings back all but the slots' words and births, which are for `reset`.
  struct Mark {
    std::size_t changes = 0;
    std::size_t pages = 0;
    std::size_t live = 0;
    std::uint32_t nextBirth = 0;
  };
  /// Before the outermost preview, as no birth may get a new number in one.
  void makeRoomForBirths() {
    if (nextBirth_ > lastBirth - birthsInPreview && live_ < lastBirth - birthsInPreview) renumberBirths();
  }
  [[nodiscard]] Mark mark() const { return {changes_.size(), pages_.size(), live_, nextBirth_}; }
  void rollBack(const Mark& mark);
  /// It has no handler bits afterwards.
  void reset(std::uint32_t slot, SlotWord word, std::uint32_t birth);

  /// The slot that `take` will give.
  std::uint32_t next(std::uint32_t kind) {
    const std::vector<std::uint32_t>& open = kinds_[kind].open;
    if (open.empty()) findPage(kind);
    return open.front() * pageSize + firstPlace(pages_[open.front()].free);
  }
  void take(std::uint32_t slot) {
    if (nextBirth_ == lastBirth) renumberBirths();
    births_[slot] = nextBirth_++;
    willChange(pageOf(slot));
    PageState& page = pages_[pageOf(slot)];
    if (page.free == page.usable) noteEmpty(pageOf(slot), false);
    page.free &= ~bitOf(slot);
    if (page.free == 0) dropClosedPages(page.kind);
    words_[slot] |= aliveBit;
    ++live_;
  }
  /// `next` and `take` in one, but for the alive bit, if the slot is in that page and is neither its first nor its last
  /// to be taken. Otherwise it returns 0, which is never free.
  std::uint32_t takeWithin(std::uint32_t kind, std::uint32_t number) {
    const std::vector<std::uint32_t>& open = kinds_[kind].open;
    if (open.empty() || open.front() != number) return 0;
    PageState& page = pages_[number];
    const Mask free = page.free;
    if ((free & (free - 1)) == 0 || free == page.usable || nextBirth_ == lastBirth) return 0;
    page.free = free & (free - 1);
    ++live_;
    const std::uint32_t slot = number * pageSize + firstPlace(free);
    births_[slot] = nextBirth_++;
    return slot;
  }
  /// Takes up to `most` free slots of one page, which may include the last. It gives them as a mask of that page.
  Mask takeSeveralWithin(std::uint32_t kind, std::uint32_t number, std::size_t most);
  /// Makes the slot's handle stale, and clears its bits. The slot is not handed out again before `release`.
  void vacate(std::uint32_t slot) {
    const std::uint32_t generation = generationOf(words_[slot]);
    words_[slot] = generation >= maxGeneration_ ? retired : generation + 1;
    for (const auto& column : columns_) (*column)[slot] = 0;
    --live_;
  }
  void release(std::uint32_t slot) {
    willChange(pageOf(slot));
    PageState& page = pages_[pageOf(slot)];
    const Mask free = page.free | bitOf(slot);
    if (words_[slot] == retired || page.free == 0 || free == page.usable) [[unlikely]] {
      return releaseAndNote(slot);
    }
    page.free = free;
  }

  /// Throws `Error` if its records contradict each other. `waiting` is how many slots are vacated and not yet released.
  void validate(std::size_t waiting) const;

 private:
  static constexpr std::uint32_t retired = 0;
  static constexpr std::uint32_t lastBirth = 0xffff'ffff;
  static constexpr std::uint32_t birthsInPreview = 1U << 28U;

  struct Kind {
    Symbol name;
    /// Its pages that have a free slot: a heap with the lowest in front. Below the front it may hold some twice, and
    /// some that another kind has taken over or a preview has closed again.
    std::vector<std::uint32_t> open;
  };

  void willChange(std::uint32_t page) {
    if (world_->previews != 0) [[unlikely]] {
      notePage(page);
    }
  }
  void notePage(std::uint32_t page);
  void setPage(std::uint32_t number, const PageState& state);
  /// For a slot that retires, or is the first or the last of its page to be free.
  void releaseAndNote(std::uint32_t slot);
  void findPage(std::uint32_t kind);
  void dropClosedPages(std::uint32_t kind);
  void reopen(std::uint32_t page);
  void noteEmpty(std::uint32_t page, bool empty);
  void setPages(const std::vector<PageState>& pages, const std::vector<Symbol>& kinds);
  void resizeColumns();
  /// Closes the gaps that the destroyed have left, when the numbers have run out.
  void renumberBirths();

  WorldView* world_;
  std::uint32_t maxGeneration_;
  Column words_;
  std::vector<std::unique_ptr<Column>> columns_;
  std::vector<std::uint32_t> births_;
  std::uint32_t nextBirth_ = 0;
  std::vector<PageState> pages_;
  std::vector<Kind> kinds_;
  KeyTable<std::uint32_t> kindNumbers_;  // One more than the index.
  /// The numbers of the pages that have a free slot and no entity.
  SlotSet empty_;
  std::size_t emptyCount_ = 0;
  std::size_t live_ = 0;
  /// While previews run, each page as it was before each change.
  std::vector<std::pair<std::uint32_t, PageState>> changes_;
};

}  // namespace rondel::detail
