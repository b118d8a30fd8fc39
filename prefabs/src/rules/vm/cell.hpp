#pragma once

// The values of a running rule, and the memory that they lie in.

#include <cstdint>
#include <cstring>
#include <memory>
#include <rondel/core/error.hpp>
#include <rondel/core/handle.hpp>
#include <rondel/core/symbol.hpp>
#include <span>
#include <vector>

namespace rondel::detail::lang {

inline constexpr std::size_t longestList = 10'000'000;
/// In bytes, of a text that is joined from others.
inline constexpr std::size_t longestText = 1'000'000;
inline constexpr std::size_t mostArenaBytes = std::size_t{256} << 20U;

/// Why a rule cannot go on. The machine adds the place, and throws a `RuleError`.
class Fault : public Error {
 public:
  using Error::Error;
};

struct Row;

/// Any value: a double, a bool, a `Symbol`, a `Handle`, or a pointer to a `Row`. Only the compiler knows which. All
/// zero bits are each type's zero: 0, false, '', null, an empty list or map, and a record of zeros.
struct Cell {
  template <class T>
  static Cell of(T value) {
    Cell cell{};
    std::memcpy(&cell.bits, static_cast<const void*>(&value), sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return cell;
  }
  template <class T>
  [[nodiscard]] T as() const {
    T value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return value;
  }

  [[nodiscard]] double number() const { return as<double>(); }
  [[nodiscard]] bool flag() const { return as<bool>(); }
  [[nodiscard]] Symbol text() const { return as<Symbol>(); }
  [[nodiscard]] Handle entity() const { return as<Handle>(); }
  /// A list's items; a record's columns; an optional's item, if it has one; or a map's sorted keys and then its values.
  [[nodiscard]] std::span<Cell> items() const;
  [[nodiscard]] std::span<Cell> keys() const { return items().first(items().size() / 2); }
  [[nodiscard]] std::span<Cell> values() const { return items().last(items().size() / 2); }
  /// Of a record or an optional.
  [[nodiscard]] Cell column(std::size_t index) const { return index < items().size() ? items()[index] : Cell{}; }

  /// It has no default, so that a rule's cells cost nothing to set up. Each is written before it is read.
  std::uint64_t bits;
};

/// Rows are values: what one cell can see of a row never changes, so copying the cell copies the list.
struct Row {
  Cell* items = nullptr;
  std::uint32_t count = 0;
  /// Cells after the last item that nobody uses, so that adding to a list again and again takes linear time.
  std::uint32_t room : 31 = 0;
  /// Whether only one `let` has it, and so may change its items in place.
  std::uint32_t exclusive : 1 = 0;
};

inline std::span<Cell> Cell::items() const {
  const Row* row = as<Row*>();
  return row != nullptr ? std::span(row->items, row->count) : std::span<Cell>();
}

/// Hands out memory like a stack, and keeps it, so a warm rule allocates nothing. What it gives never moves.
/// Past `longestList`, `longestText` or `mostArenaBytes` it throws `Fault`.
class Arena {
 public:
  struct Mark {
    /// Where the next cell lies, with the chunks counted end to end, and how many cells are taken.
    std::uint32_t place = 0;
    std::uint32_t total = 0;
  };

  Arena() = default;
  /// One for constants interns its text, as a rule may store that where it outlasts this.
  static Arena forConstants() {
    Arena arena;
    arena.interns_ = true;
    return arena;
  }

  Cell* take(std::size_t count) {
    // A place before the current chunk wraps round.
    const std::size_t used = std::uint32_t{mark_.place - current_.start};
    if (used > current_.size || count > current_.size - used || count > mostCells - mark_.total)
      return takeElsewhere(count);
    mark_.place += static_cast<std::uint32_t>(count);
    mark_.total += static_cast<std::uint32_t>(count);
    return current_.cells + used;
  }
  /// Its items are still to be written.
  Cell row(std::size_t count, std::size_t room = 0);
  Cell copyOf(std::span<const Cell> items, std::size_t room = 0);
  /// A row of items that lie in another.
  Cell viewOf(std::span<Cell> items);
  /// Free text, such as a `std::string`. Interning it would keep it for good, so its `Symbol` points to a copy in here.
  /// Symbols compare by their text, so it does as any other, but no NUL follows it.
  Cell text(Name text);
  /// Adding to one text again and again takes linear time.
  Cell joined(Cell left, Cell right);
  [[nodiscard]] bool holds(Symbol text) const;

  [[nodiscard]] Mark mark() const { return mark_; }
  /// Takes back all that was given since.
  void release(Mark mark) { mark_ = mark; }
  /// Frees what only a very large rule has needed. Nothing may be in use.
  void trim() {
    for (; !chunks_.empty() && chunks_.back().size > mostCells / 8; chunks_.pop_back()) current_ = {};
  }

 private:
  static constexpr std::size_t mostCells = mostArenaBytes / sizeof(Cell);

  struct Chunk {
    std::unique_ptr<Cell[]> cells;
    std::size_t size = 0;
  };
  /// The chunk that it last took from.
  struct Current {
    Cell* cells = nullptr;
    std::size_t size = 0;
    std::uint32_t start = 1;
  };

  Cell* takeElsewhere(std::size_t count);
  Cell textAt(Name letters, std::size_t room);

  std::vector<Chunk> chunks_;
  Current current_;
  Mark mark_;
  bool interns_ = false;
};

}  // namespace rondel::detail::lang
