#include "rules/vm/cell.hpp"

#include <algorithm>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

constexpr std::uint32_t lowBits = (1U << 28U) - 1;

constexpr std::size_t cellsFor(std::size_t bytes) { return (bytes + sizeof(Cell) - 1) / sizeof(Cell); }

}  // namespace

Cell* Arena::takeElsewhere(std::size_t count) {
  if (count > mostCells - mark_.total)
    throw Fault(formatted("its lists take more than the limit of {} MiB at once", mostArenaBytes >> 20U));
  std::size_t start = 0;
  for (std::size_t index = 0;; start += chunks_[index++].size) {
    if (index == chunks_.size()) {
      const std::size_t size = std::max(count, chunks_.empty() ? 32 : std::min(2 * chunks_.back().size, mostCells));
      chunks_.push_back({std::make_unique_for_overwrite<Cell[]>(size), size});
    }
    const std::size_t place = std::max<std::size_t>(mark_.place, start);
    if (place + count > start + chunks_[index].size) continue;
    current_ = {chunks_[index].cells.get(), chunks_[index].size, static_cast<std::uint32_t>(start)};
    mark_.place = static_cast<std::uint32_t>(place);
    return take(count);
  }
}

Cell Arena::row(std::size_t count, std::size_t room) {
  if (count > longestList) throw Fault(formatted("a list of {} items is past the limit of {}", count, longestList));
  if (count + room == 0) return {};
  room = std::min(room, longestList - count);
  Cell* cells = take(cellsFor(sizeof(Row)) + count + room);
  return Cell::of(new (cells) Row{cells + cellsFor(sizeof(Row)), static_cast<std::uint32_t>(count),
                                  static_cast<std::uint32_t>(room) & lowBits});
}

Cell Arena::copyOf(std::span<const Cell> items, std::size_t room) {
  const Cell copy = row(items.size(), room);
  std::ranges::copy(items, copy.items().begin());
  return copy;
}

Cell Arena::viewOf(std::span<Cell> items) {
  return Cell::of(new (take(cellsFor(sizeof(Row)))) Row{items.data(), static_cast<std::uint32_t>(items.size())});
}

Cell Arena::text(std::string_view text) {
  if (text.empty() || interns_) return Cell::of(Symbol(text));
  Cell* cells = take(cellsFor(sizeof(Name)) + cellsFor(text.size() + 1));
  char* letters = reinterpret_cast<char*>(cells + cellsFor(sizeof(Name)));
  *std::ranges::copy(text, letters).out = '\0';
  return Cell::of(Uninterned::symbolFor(*new (cells) Name(std::string_view(letters, text.size()))));
}

bool Arena::holds(Symbol text) const {
  const void* letters = text.view().data();
  return std::ranges::any_of(chunks_, [&](const Chunk& chunk) {
    const std::less<const void*> isBefore;
    return !isBefore(letters, chunk.cells.get()) && isBefore(letters, chunk.cells.get() + chunk.size);
  });
}

}  // namespace rondel::detail::lang
