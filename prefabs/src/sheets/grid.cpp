#include "sheets/grid.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "sheets/cells.hpp"
#include "text/encoding.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

/// How many rows are looked at for the header and the delimiter.
constexpr std::size_t sampleRows = 200;
/// As in Excel and LibreOffice.
constexpr std::size_t mostColumns = 16'384;

constexpr std::array delimiters{'\t', ';', ','};

const char* pluralOf(char delimiter) {
  if (delimiter == '\t') return "tabs";
  return delimiter == ';' ? "semicolons" : "commas";
}

enum class Quotes : std::uint8_t { none, around, unclosed };

/// Moves `at` to the end of the cell that starts there. The form is RFC 4180's, with spaces allowed around the quotes.
Quotes skipCell(const char*& at, const char* end, char delimiter) {
  const auto isSpace = [](char letter) { return letter == ' '; };
  const char* closed = std::find_if_not(at, end, isSpace);
  at = std::find_if(at, end, [&](char letter) { return letter == delimiter || letter == '\n'; });
  if (closed == end || *closed != '"') return Quotes::none;
  // A doubled quote closes the text and opens it again.
  while (closed != end && *closed == '"') {
    closed = std::find(closed + 1, end, '"');
    if (closed == end) return Quotes::unclosed;
    ++closed;
  }
  closed = std::find_if_not(closed, end, isSpace);
  if (closed == end || *closed == delimiter || *closed == '\n') {
    at = closed;
    return Quotes::around;
  }
  // Google Sheets writes a cell such as `"Red" Rackham` to a TSV file as it is.
  return closed <= at ? Quotes::none : Quotes::unclosed;
}

}  // namespace

Grid::Grid(std::shared_ptr<Source> source, char delimiter, std::size_t mostRows)
    : source_(std::move(source)), cells_(&source_->cells.emplace(Source::Cells{})) {
  cells_->delimiter = delimiter;
  const std::string_view all = source_->text();
  std::uint32_t offset = 0;
  for (bool startsRow = true; offset <= all.size() && (!startsRow || cells_->rows.size() < mostRows); ++offset) {
    if (startsRow) cells_->rows.push_back(static_cast<std::uint32_t>(cells_->starts.size()));
    cells_->starts.push_back(offset);
    const char* at = all.data() + offset;
    const Quotes quotes = skipCell(at, all.data() + all.size(), delimiter);
    isQuoted_.push_back(quotes == Quotes::around);
    if (quotes == Quotes::unclosed && !unclosed_) unclosed_ = offset;
    offset = static_cast<std::uint32_t>(at - all.data());
    startsRow = offset < all.size() && *at == '\n';
  }
  cells_->rows.push_back(static_cast<std::uint32_t>(cells_->starts.size()));
  cells_->starts.push_back(offset);
}

std::optional<Grid> Grid::read(std::string bytes, const std::string& file, FindHeader findHeader,
                               const char* headerless, Report& report) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    report.error(file, "this is a workbook, whatever its name says: save it as CSV");
    return std::nullopt;
  }
  DecodedText decoded = decodeText(std::move(bytes), false);
  const auto source = std::make_shared<Source>(file, std::move(decoded.text));

  struct Choice {
    char delimiter = ',';
    std::optional<std::size_t> header;
    std::size_t splitRows = 0;
  } best;
  for (const char delimiter : delimiters) {
    const Grid sample(source, delimiter, sampleRows);
    Choice choice{delimiter, findHeader(sample)};
    if (!choice.header) continue;
    for (std::size_t row = *choice.header; row < sample.rows(); ++row)
      choice.splitRows += sample.width(row) > 1 ? 1U : 0U;
    if (sample.width(*choice.header) == 1) choice.splitRows = 0;
    if (!best.header || choice.splitRows > best.splitRows) best = choice;
  }

  Grid grid(source, best.delimiter, std::numeric_limits<std::size_t>::max());
  grid.cells_->headerRow = best.header.value_or(0);
  const std::size_t width = best.header ? grid.width(grid.headerRow()) : 0;
  for (std::size_t column = 0; column < std::min(width, mostColumns); ++column)
    grid.cells_->header.emplace_back(trimmed(grid.text(grid.headerRow(), column)));

  if (report.log != nullptr) report.log->files.push_back({source});
  const auto fail = [&](std::size_t offset, std::string message) {
    if (report.log != nullptr) report.log->files.back().isBroken = true;
    report.error({source.get(), static_cast<std::uint32_t>(offset)}, std::move(message));
    return std::nullopt;
  };
  if (decoded.broken) return fail(source->text().size(), "the file's UTF-16 or UTF-32 is cut off or damaged here");
  if (!best.header) return fail(0, headerless);
  if (grid.unclosed_)
    return fail(*grid.unclosed_, R"(this cell's opening quote is never closed. Inside quotes, write "" for one)");
  if (width > mostColumns)
    return fail(grid.place(grid.headerRow(), mostColumns).offset,
                formatted("this is past the limit of {} columns", mostColumns));
  if (decoded.legacy) {
    report.note(
        {source.get(), static_cast<std::uint32_t>(*decoded.legacy)},
        "the file is not UTF-8, and is read as Windows-1252: if its letters come out wrong, save it as CSV UTF-8");
  }
  return grid;
}

std::string Grid::text(std::size_t row, std::size_t column) const {
  if (column >= width(row)) return {};
  const std::size_t cell = cells_->rows[row] + column;
  const std::string_view written =
      source_->text().substr(cells_->starts[cell], cells_->starts[cell + 1] - 1 - cells_->starts[cell]);
  if (!isQuoted_[cell]) return std::string(written);
  std::string inner;
  const std::size_t last = written.rfind('"');
  for (std::size_t at = written.find('"') + 1; at < last; at += written[at] == '"' ? 2U : 1U) inner += written[at];
  return inner;
}

bool Grid::isBlank(std::size_t row, std::size_t column) const { return trimmed(text(row, column)).empty(); }

Place Grid::place(std::size_t row, std::size_t column) const {
  return {source_.get(), cells_->starts[cells_->rows[row] + std::min(column, width(row) - 1)]};
}

std::size_t Grid::widthWith(char other, std::size_t row) const {
  if (other == cells_->delimiter || isQuoted_[cells_->rows[row]] ||
      trimmed(text(row, 0)).find(other) == std::string::npos)
    return 0;
  const char* at = source_->text().data() + cells_->starts[cells_->rows[row]];
  const char* const end = source_->text().data() + cells_->starts[cells_->rows[row + 1]] - 1;
  for (std::size_t cells = 1;; ++cells, ++at) {
    skipCell(at, end, other);
    if (at == end) return cells;
  }
}

std::size_t Grid::filledWidth(std::size_t row) const {
  std::size_t cells = width(row);
  while (cells > 0 && isBlank(row, cells - 1)) --cells;
  return cells;
}

bool Grid::usesAsPunctuation(char mark, std::size_t row) const {
  return text(row, 0).find({mark, ' '}) != std::string::npos;
}

bool Grid::isDelimitedBy(char other, std::size_t row) const {
  const std::size_t cells = widthWith(other, row);
  if (cells < 2 || header().size() < 2 || trimmed(text(row, 0)).starts_with('#')) return false;
  if (width(row) == 1 || (width(row) < cells && cells == header().size())) return true;
  // Decimal commas split `orc;1,5` into as many cells as its semicolons do, and a spreadsheet pads `orc;5` to
  // `orc;5,,`.
  return other != ',' && cells >= filledWidth(row) && !usesAsPunctuation(other, row);
}

bool Grid::hasHeaderAbove(Report& report) const {
  std::size_t row = headerRow();
  while (row > 0 && filledWidth(row - 1) == 0) --row;
  if (row == 0 || filledWidth(row - 1) > 1) return false;
  --row;
  for (const char other : delimiters) {
    const std::size_t cells = widthWith(other, row);
    const bool isTitle = (cells == 2 || width(row) > 1) && usesAsPunctuation(other, row);
    if (cells < header().size() || isTitle) continue;
    report.error(place(row, 0), formatted("this header has {} between its cells, and the rows below have {}: use the "
                                          "same in all, or put quotes around this if it is a title",
                                          pluralOf(other), pluralOf(cells_->delimiter)));
    return true;
  }
  return false;
}

bool Grid::holdsError(std::size_t row, std::size_t column, Report& report, std::string_view more) const {
  const std::string cell = text(row, column);
  if (!isFormulaError(cell)) return false;
  report.error(place(row, column),
               formatted("{} is a formula's error: mend the formula, or put an apostrophe before it if it is text{}",
                         quote(trimmed(cell)), more));
  return true;
}

bool Grid::fitsHeader(std::size_t row, Report& report) const {
  for (const char other : delimiters) {
    if (!isDelimitedBy(other, row)) continue;
    report.error(place(row, 0), formatted("this row has {} between its cells, and the header has {}: use the same in "
                                          "all, or put quotes around this if it is one cell",
                                          pluralOf(other), pluralOf(cells_->delimiter)));
    return false;
  }
  for (std::size_t column = header().size(); column < width(row); ++column) {
    if (isBlank(row, column)) continue;
    report.error(place(row, column),
                 formatted("this row has more cells than the header: put quotes around a cell that holds {}",
                           cells_->delimiter == '\t' ? "a tab" : quote({&cells_->delimiter, 1})));
    return false;
  }
  return true;
}

}  // namespace rondel::detail
