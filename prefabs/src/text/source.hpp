#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <rondel/prefabs/diagnostic.hpp>
#include <string>
#include <vector>

namespace rondel::detail {

/// The text of one file, as UTF-8. Places in it are byte offsets; lines and columns are worked out only for messages.
class Source : public std::enable_shared_from_this<Source> {
 public:
  /// Stands for the whole of a file that could not be read.
  static constexpr std::uint32_t nowhere = 0xffff'ffff;

  Source(std::string file, std::string text) : file_(std::move(file)), text_(std::move(text)) {}

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::string& wholeText() const { return text_; }

  struct Position {
    std::size_t line = 1;
    std::size_t column = 1;
    /// How many UTF-16 units stand before it in its line, which is how editors count.
    std::size_t units = 0;
  };
  [[nodiscard]] Position position(std::uint32_t offset) const;

  /// Where a spreadsheet's cells are.
  struct Cells {
    /// The offset of each, and then one more that lies past the end.
    std::vector<std::uint32_t> starts;
    /// For each row, its first among `starts`; and then that last one.
    std::vector<std::uint32_t> rows;
    std::vector<std::string> header;
    std::size_t headerRow = 0;
    char delimiter = ',';

    /// The row and the column of the cell that holds this byte.
    [[nodiscard]] std::pair<std::size_t, std::size_t> at(std::uint32_t offset) const;
  };
  std::optional<Cells> cells;
  /// "row 4, column C (Life.max): ", or an empty string if it is no spreadsheet.
  [[nodiscard]] std::string cellAt(std::uint32_t offset) const;

 private:
  [[nodiscard]] Position advance(Position position, std::size_t from, std::size_t to) const;

  std::string file_;
  std::string text_;
  /// The position at every few thousand bytes, so that a huge file on one line is no slower.
  mutable std::vector<Position> milestones_;
  mutable std::once_flag indexed_;
};

/// A `Location` that does not own its source.
struct Place {
  const Source* source = nullptr;
  std::uint32_t offset = 0;

  [[nodiscard]] Location location() const {
    return source != nullptr ? Location(source->shared_from_this(), offset) : Location();
  }
  static Place of(const Location& where) { return {where.source_.get(), where.offset_}; }
  friend bool operator==(const Place&, const Place&) = default;
};

}  // namespace rondel::detail
