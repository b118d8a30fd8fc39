#include "rules/vm/cell.hpp"

#include <algorithm>
#include <rondel/core/detail/values.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

constexpr std::uint32_t lowBits = (1U << 28U) - 1;

constexpr std::size_t cellsFor(std::size_t bytes) { return (bytes + sizeof(Cell) - 1) / sizeof(Cell); }

}  // namespace

Cell* Arena::takeElsewhere(std::size_t count) {
  if (count > mostCells - mark_.total)
    throw Fault(formatted("its lists and texts take more than the limit of {} MiB at once", mostArenaBytes >> 20U));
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

/// The cell before its `Name` says how many bytes after the letters nobody uses.
Cell Arena::textAt(Name letters, std::size_t room) {
  Cell* cells = take(1 + cellsFor(sizeof(Name)));
  cells[0] = Cell::of(room);
  return Cell::of(Uninterned::symbolFor(*new (cells + 1) Name(letters)));
}

Cell Arena::text(Name text) {
  const std::string_view view = text.view();
  if (view.empty() || interns_) return Cell::of(Symbol(text));
  char* letters = reinterpret_cast<char*>(take(cellsFor(view.size())));
  std::ranges::copy(view, letters);
  return textAt(Uninterned::continued(text, {letters, view.size()}), 0);
}

Cell Arena::joined(Cell left, Cell right) {
  const std::string_view start = left.text().view();
  const std::string_view added = right.text().view();
  if (start.empty() || added.empty()) return start.empty() ? right : left;
  const std::size_t size = start.size() + added.size();
  if (size > longestText) throw Fault(formatted("a text of {} bytes is past the limit of {}", size, longestText));
  char* letters = const_cast<char*>(start.data());
  std::size_t room = size / 2;
  if (Cell* spare = holds(left.text()) ? left.as<Cell*>() - 1 : nullptr;
      spare != nullptr && spare->as<std::size_t>() >= added.size()) {
    room = std::exchange(*spare, {}).as<std::size_t>() - added.size();
  } else {
    letters = reinterpret_cast<char*>(take(cellsFor(size + room)));
    std::ranges::copy(start, letters);
  }
  std::ranges::copy(added, letters + start.size());
  return textAt(Uninterned::continued(left.text(), {letters, size}), room);
}

bool Arena::holds(Symbol text) const {
  const void* letters = text.view().data();
  return std::ranges::any_of(chunks_, [&](const Chunk& chunk) {
    const std::less<const void*> isBefore;
    return !isBefore(letters, chunk.cells.get()) && isBefore(letters, chunk.cells.get() + chunk.size);
  });
}

}  // namespace rondel::detail::lang
