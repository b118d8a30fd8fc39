#pragma once

#include "text/report.hpp"

namespace rondel::detail {

/// The rows and cells of a CSV or TSV file. Its source knows them too, so that a message can name a cell.
class Grid {
 public:
  /// Gives the header's row, if it finds one.
  using FindHeader = std::optional<std::size_t> (*)(const Grid& grid);

  /// Splits at tabs, semicolons or commas: whichever gives a header, and splits the most rows. Reports what is wrong,
  /// and then returns nothing. `headerless` is the message for a file in which there is no header.
  static std::optional<Grid> read(std::string bytes, const std::string& file, FindHeader findHeader,
                                  const char* headerless, Report& report);

  [[nodiscard]] std::size_t rows() const { return cells_->rows.size() - 1; }
  [[nodiscard]] std::size_t width(std::size_t row) const { return cells_->rows[row + 1] - cells_->rows[row]; }
  /// Without its quotes. Empty past the end of the row.
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
  [[nodiscard]] bool isBlank(std::size_t row, std::size_t column) const;
  [[nodiscard]] Place place(std::size_t row, std::size_t column) const;

  [[nodiscard]] std::size_t headerRow() const { return cells_->headerRow; }
  /// Its cells, without outer spaces.
  [[nodiscard]] const std::vector<std::string>& header() const { return cells_->header; }
  /// Whether a row has the header's delimiter, and its cells all have a column. Reports it if not.
  bool fitsHeader(std::size_t row, Report& report) const;
  /// Whether the row above the header could be the real one, with another delimiter than the rest. Reports it if so.
  bool hasHeaderAbove(Report& report) const;
  /// Whether a cell holds a formula's error in place of a value. Reports it if so, with `more` after that.
  bool holdsError(std::size_t row, std::size_t column, Report& report, std::string_view more = {}) const;
  [[nodiscard]] char delimiter() const { return cells_->delimiter; }
  [[nodiscard]] std::shared_ptr<const Source> source() const { return source_; }

 private:
  /// It reads no more than `mostRows`.
  Grid(std::shared_ptr<Source> source, char delimiter, std::size_t mostRows);

  /// How many cells a row would have with another delimiter. 0 unless its first cell holds that, outside quotes.
  [[nodiscard]] std::size_t widthWith(char other, std::size_t row) const;
  /// A row's width, less the blank cells at its end.
  [[nodiscard]] std::size_t filledWidth(std::size_t row) const;
  /// Whether a row's first cell has a space after that mark, as a sentence would.
  [[nodiscard]] bool usesAsPunctuation(char mark, std::size_t row) const;
  [[nodiscard]] bool isDelimitedBy(char other, std::size_t row) const;

  std::shared_ptr<Source> source_;
  Source::Cells* cells_;
  std::vector<bool> isQuoted_;
  /// Where the first cell is whose quote is never closed.
  std::optional<std::uint32_t> unclosed_;
};

}  // namespace rondel::detail
