#include "store/slots.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <numeric>

#include "format.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {
namespace {

/// So few empty pages are left to their kinds, which in most games come back. Recordings spell out their handles, so
/// with another number those that users have stored could replay otherwise.
constexpr std::size_t emptyPagesKept = 8;

}  // namespace

std::uint32_t Slots::kindNamed(Symbol name) {
  const std::uint64_t key = Name(name).hash();
  if (kindNumbers_.find(key) == 0) {
    kinds_.push_back({name, {}});
    kindNumbers_.set(key, static_cast<std::uint32_t>(kinds_.size()));
  }
  return kindNumbers_.find(key) - 1;
}

void Slots::forgetUnusedKinds() {
  std::vector<Symbol> names;
  for (const Kind& kind : std::exchange(kinds_, {})) names.push_back(kind.name);
  kindNumbers_ = {};
  setPages(std::exchange(pages_, {}), names);
}

std::string Slots::label(Handle handle) const {
  if (handle.slot == 0) return "world";
  const Symbol kind = kindOfPage(pageOf(handle.slot));
  return formatted("{}#{}", kind.empty() ? "entity" : kind.view(), handle.slot);
}

std::vector<std::uint32_t> Slots::byAge() const {
  std::vector<std::uint32_t> slots;
  slots.reserve(live_);
  for (std::uint32_t slot = 0; const SlotWord word : words_) {
    if ((word & aliveBit) != 0) slots.push_back(slot);
    ++slot;
  }
  // A radix sort, as a hash needs this order each frame. Boost's spreadsort took three times the instructions.
  const auto bits = static_cast<unsigned>(std::bit_width(std::min<std::size_t>(slots.size(), 1024)));
  std::vector<std::uint32_t> sorted(slots.size());
  for (unsigned shift = 0; bits != 0 && shift < 32 && nextBirth_ >> shift != 0; shift += bits) {
    const auto digitOf = [&](std::uint32_t slot) { return births_[slot] >> shift & ((1U << bits) - 1); };
    std::vector<std::uint32_t> starts(std::size_t{1} << bits);
    for (const std::uint32_t slot : slots) ++starts[digitOf(slot)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint32_t slot : slots) sorted[starts[digitOf(slot)]++] = slot;
    slots.swap(sorted);
  }
  return slots;
}

void Slots::renumberBirths() {
  if (world_->previews != 0) throw Error(formatted("a preview cannot spawn more than {} entities", birthsInPreview));
  const std::vector<std::uint32_t> slots = byAge();
  nextBirth_ = 0;
  for (const std::uint32_t slot : slots) births_[slot] = nextBirth_++;
}

Mask Slots::takeSeveralWithin(std::uint32_t kind, std::uint32_t number, std::size_t most) {
  const std::vector<std::uint32_t>& open = kinds_[kind].open;
  if (open.empty() || open.front() != number || nextBirth_ > lastBirth - pageSize) return 0;
  PageState& page = pages_[number];
  if (page.free == page.usable) return 0;
  Mask free = page.free;
  std::uint32_t birth = nextBirth_;
  for (; most != 0 && free != 0; --most, free &= free - 1) births_[number * pageSize + firstPlace(free)] = birth++;
  live_ += birth - std::exchange(nextBirth_, birth);
  const Mask taken = std::exchange(page.free, free) ^ free;
  if (free == 0) dropClosedPages(kind);
  return taken;
}

Column& Slots::column(std::size_t number) {
  if (number == columnCount()) columns_.push_back(std::make_unique<Column>(words_.size()));
  return number == 0 ? words_ : *columns_[number - 1];
}

void Slots::copyTo(Copy& copy) const {
  copy.words = words_;
  copy.columns.resize(columns_.size());
  for (std::size_t index = 0; index < columns_.size(); ++index) copy.columns[index] = *columns_[index];
  copy.pages = pages_;
  copy.kinds.clear();
  for (const Kind& kind : kinds_) copy.kinds.push_back(kind.name);
  copy.live = live_;
  copy.births = births_;
  copy.nextBirth = nextBirth_;
}

void Slots::copyFrom(const Copy& copy) {
  const std::size_t room = words_.capacity();
  words_ = copy.words;
  if (words_.capacity() != room) world_->routes.clear();
  resizeColumns();
  for (std::size_t index = 0; index < std::min(columns_.size(), copy.columns.size()); ++index)
    *columns_[index] = copy.columns[index];
  live_ = copy.live;
  births_ = copy.births;
  births_.resize(words_.size());  // The slots of a save that is being read have none yet.
  nextBirth_ = copy.nextBirth;
  setPages(copy.pages, copy.kinds);
}

void Slots::setPages(const std::vector<PageState>& pages, const std::vector<Symbol>& kinds) {
  for (Kind& kind : kinds_) kind.open.clear();
  empty_.clear();
  emptyCount_ = 0;
  pages_ = pages;
  for (std::uint32_t number = 0; number < pages_.size(); ++number) {
    PageState& page = pages_[number];
    if (page.kind >= kinds_.size() || kinds_[page.kind].name != kinds[page.kind])
      page.kind = kindNamed(kinds[page.kind]);
    if (page.free == 0) continue;
    reopen(number);
    if (page.free == page.usable) noteEmpty(number, true);
  }
}

/// Routes point into the columns, so they are forgotten whenever one moves.
void Slots::resizeColumns() {
  world_->slotWords = words_;
  world_->refreshDirectSlots();
  births_.resize(words_.size());
  for (const auto& column : columns_) {
    if (column->capacity() < words_.size()) world_->routes.clear();
    column->resize(words_.size());
  }
}

void Slots::releaseAndNote(std::uint32_t slot) {
  PageState& page = pages_[pageOf(slot)];
  if (words_[slot] == retired) {
    page.usable &= ~bitOf(slot);
  } else {
    if (page.free == 0) reopen(pageOf(slot));
    page.free |= bitOf(slot);
  }
  if (page.free == page.usable && page.free != 0) noteEmpty(pageOf(slot), true);
}

void Slots::findPage(std::uint32_t kind) {
  std::uint32_t number = 0;
  if (emptyCount_ > emptyPagesKept) {
    while (empty_.page(number) == 0) ++number;
    number = number * pageSize + firstPlace(empty_.page(number));
    willChange(number);
    dropClosedPages(std::exchange(pages_[number].kind, kind));
  } else {
    if (pages_.size() >= pageOf(0xffff'ffff))
      throw Error("the world has used all 4,294,967,232 slots that a handle can name");
    if (words_.capacity() < words_.size() + pageSize) world_->routes.clear();
    words_.resize(words_.size() + pageSize, 1);
    resizeColumns();
    number = static_cast<std::uint32_t>(pages_.size());
    pages_.push_back({.kind = kind});
    noteEmpty(number, true);
  }
  reopen(number);
}

void Slots::dropClosedPages(std::uint32_t kind) {
  std::vector<std::uint32_t>& open = kinds_[kind].open;
  while (!open.empty() &&
         (open.front() >= pages_.size() || pages_[open.front()].free == 0 || pages_[open.front()].kind != kind)) {
    std::ranges::pop_heap(open, std::greater{});
    open.pop_back();
  }
}

void Slots::reopen(std::uint32_t page) {
  std::vector<std::uint32_t>& open = kinds_[pages_[page].kind].open;
  open.push_back(page);
  std::ranges::push_heap(open, std::greater{});
  if (open.size() <= 2 * pages_.size()) return;
  std::ranges::sort(open);
  open.erase(std::ranges::unique(open).begin(), open.end());
}

void Slots::notePage(std::uint32_t page) { changes_.emplace_back(page, pages_[page]); }

void Slots::setPage(std::uint32_t number, const PageState& state) {
  const PageState old = std::exchange(pages_[number], state);
  const bool isEmpty = state.free == state.usable && state.free != 0;
  if (empty_.has(number) != isEmpty) noteEmpty(number, isEmpty);
  if (state.free != 0 && (old.free == 0 || old.kind != state.kind)) reopen(number);
  dropClosedPages(old.kind);
}

void Slots::rollBack(const Mark& mark) {
  for (; changes_.size() > mark.changes; changes_.pop_back()) setPage(changes_.back().first, changes_.back().second);
  live_ = mark.live;
  nextBirth_ = mark.nextBirth;
  if (pages_.size() == mark.pages) return;
  for (; pages_.size() > mark.pages; pages_.pop_back())
    setPage(static_cast<std::uint32_t>(pages_.size() - 1), {.kind = pages_.back().kind, .free = 0});
  words_.resize(pages_.size() * pageSize);
  resizeColumns();
}

void Slots::reset(std::uint32_t slot, SlotWord word, std::uint32_t birth) {
  words_[slot] = word;
  births_[slot] = birth;
  clearHandlerBits(slot);
}

void Slots::clearHandlerBits(std::uint32_t slot) {
  words_[slot] &= ~handlerBitsOfSlot;
  for (const auto& column : columns_) (*column)[slot] = 0;
}

void Slots::noteEmpty(std::uint32_t page, bool empty) {
  assert(empty_.has(page) != empty);
  if (empty) {
    empty_.add(page);
    ++emptyCount_;
  } else {
    empty_.remove(page);
    --emptyCount_;
  }
}

void Slots::validate(std::size_t waiting) const {
  std::size_t live = 0;
  std::size_t taken = 0;
  std::size_t empty = 0;
  for (std::uint32_t number = 0; number < pages_.size(); ++number) {
    const PageState& page = pages_[number];
    forSlots(number, fullPage, [&](std::uint32_t slot) {
      const bool alive = (words_[slot] & aliveBit) != 0;
      live += alive ? 1 : 0;
      requireInvariant(!alive || (page.usable & ~page.free & bitOf(slot)) != 0, "a live entity's slot is taken");
      requireInvariant(!alive || births_[slot] < nextBirth_, "the next entity will be the youngest");
      requireInvariant(alive || words_[slot] == generationOf(words_[slot]), "an empty slot has no bits");
    });
    taken += static_cast<std::size_t>(std::popcount(page.usable & ~page.free));
    const bool isEmpty = page.free == page.usable && page.free != 0;
    empty += isEmpty ? 1 : 0;
    requireInvariant(empty_.has(number) == isEmpty, "the empty pages are listed");
    const std::vector<std::uint32_t>& open = kinds_[page.kind].open;
    requireInvariant(page.free == 0 || (std::ranges::count(open, number) != 0 &&
                                        pages_[open.front()].kind == page.kind && pages_[open.front()].free != 0),
                     "a kind lists its open pages");
  }
  // A preview cannot see the slots that wait for the dispatches outside it.
  const bool areAllKnown = world_->previews != 0 ? taken >= live + waiting : taken == live + waiting;
  requireInvariant(live == live_ && areAllKnown && empty == emptyCount_, "the slots' counts are right");
}

}  // namespace rondel::detail
