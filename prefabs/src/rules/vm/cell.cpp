#include "rules/vm/cell.hpp"

#include <algorithm>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

constexpr std::size_t mostCells = mostArenaBytes / sizeof(Cell);
constexpr std::uint32_t lowBits = (1U << 28U) - 1;

constexpr std::size_t cellsFor(std::size_t bytes) { return (bytes + sizeof(Cell) - 1) / sizeof(Cell); }

}  // namespace

Cell* Arena::take(std::size_t count) {
  if (count > mostCells - mark_.total)
    throw Fault(formatted("its lists take more than the limit of {} MiB at once", mostArenaBytes >> 20U));
  std::size_t chunk = mark_.chunk;
  std::size_t used = mark_.used;
  for (; chunk < chunks_.size() && chunks_[chunk].size - used < count; ++chunk) used = 0;
  if (chunk == chunks_.size()) {
    const std::size_t size = std::max(count, chunks_.empty() ? 32 : std::min(2 * chunks_.back().size, mostCells));
    chunks_.push_back({std::make_unique_for_overwrite<Cell[]>(size), size});
  }
  mark_ = {chunk & 0xffU, (used + count) & lowBits, (mark_.total + count) & lowBits};
  return chunks_[chunk].cells.get() + used;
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

void Arena::trim() {
  while (!chunks_.empty() && chunks_.back().size > mostCells / 8) chunks_.pop_back();
}

}  // namespace rondel::detail::lang
