#include <algorithm>
#include <map>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "sheets/cells.hpp"
#include "sheets/sheets.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

/// The leftmost that has anything in it, from that row on.
std::size_t firstColumn(const Grid& grid, std::size_t fromRow) {
  std::optional<std::size_t> first;
  for (std::size_t row = fromRow; row < grid.rows(); ++row) {
    for (std::size_t column = 0; column < std::min(grid.width(row), first.value_or(grid.width(row))); ++column) {
      if (grid.isBlank(row, column)) continue;
      first = column;
      break;
    }
  }
  return first.value_or(0);
}

/// The first row that is more than half as full as the fullest, which a title is not.
std::optional<std::size_t> findKeysRow(const Grid& grid) {
  const std::size_t first = firstColumn(grid, 0);
  std::vector<std::size_t> filled(grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    for (std::size_t column = first + 1; column < grid.width(row); ++column)
      filled[row] += grid.isBlank(row, column) ? 0U : 1U;
  }
  const std::size_t fullest = std::ranges::max(filled);
  const auto header = std::ranges::find_if(filled, [&](std::size_t count) { return 2 * count > fullest; });
  return header != filled.end() ? std::optional(static_cast<std::size_t>(header - filled.begin())) : std::nullopt;
}

/// What a column's cells have in them. It has lists if any has a `|`, and numbers if most are, so that a slip in one is
/// an error.
struct TableColumn {
  std::size_t items = 0;
  std::size_t numbers = 0;
  std::size_t flags = 0;
  bool hasLists = false;
  bool isRead = false;
  bool isText = false;

  [[nodiscard]] bool hasNumbers() const { return 2 * numbers > items; }
};

class TableSheet {
 public:
  TableSheet(const Grid& grid, const TableOptions& options, const Reader& reader)
      : grid_(&grid),
        options_(&options),
        report_(&reader.report()),
        numerals_(grid.delimiter()),
        columns_(grid.header().size()),
        firstRow_(grid.headerRow() + 1 + options.skip) {
    for (const std::string& title : grid.header()) titles_.add(cellText(title));
    const auto columnNamed = [&](Json title) { return reader.match(title.text(), title.place(), titles_, "column"); };
    for (const Json title : options.keys) {
      if (const std::optional<std::size_t> index = columnNamed(title)) keys_.push_back(*index);
    }
    if (options.keys.empty()) keys_.push_back(firstColumn(grid, grid.headerRow()));
    for (const Json title : options.texts) {
      if (const std::optional<std::size_t> index = columnNamed(title)) columns_[*index].isText = true;
    }
    std::set<std::string_view> seen;
    for (std::size_t index = options.keys.empty() ? keys_.front() : 0; index < columns_.size(); ++index) {
      if (std::ranges::count(keys_, index) != 0) continue;
      const std::string& title = grid.header()[index];
      columns_[index].isRead = !grid.holdsError(grid.headerRow(), index, *report_) && !title.starts_with('#');
      if (columns_[index].isRead && !title.empty() && !seen.insert(cellText(title)).second)
        report_->error(grid.place(grid.headerRow(), index), "an earlier column has the same title");
    }
  }

  JsonTree read() {
    JsonTree table(Value::Map(), grid_->place(grid_->headerRow(), keys_.empty() ? 0 : keys_.front()));
    if (keys_.size() < options_->keys.size()) return table;
    for (std::size_t row = firstRow_; row < grid_->rows(); ++row) {
      if (hasKeys(row)) forCells(row, count);
    }
    for (std::size_t row = firstRow_; row < grid_->rows(); ++row) {
      forCells(row, [&](const TableColumn& column, std::string_view text, std::size_t /*index*/) {
        for (const std::string_view item : cellItems(column.hasNumbers() ? text : "")) numerals_.learn(item);
      });
    }
    for (std::size_t row = pastHeadings(); row < grid_->rows(); ++row) {
      if (grid_->fitsHeader(row, *report_)) readRow(row, table);
    }
    if (options_->isPatch) table.add("patch", {true, table.place});
    return table;
  }

 private:
  /// An entry of the table, or one within that.
  struct Entry {
    std::size_t index = 0;
    std::size_t row = 0;
  };

  [[nodiscard]] bool isEmpty(std::size_t row, std::size_t column) const {
    return grid_->isBlank(row, column) || options_->emptyMarks.contains(trimmed(grid_->text(row, column)));
  }
  [[nodiscard]] bool hasKeys(std::size_t row) const {
    return std::ranges::none_of(keys_, [&](std::size_t column) { return isEmpty(row, column); });
  }

  /// Calls `visit(column, text, index)` for each that has something in it.
  template <class Visit>
  void forCells(std::size_t row, Visit visit) {
    for (std::size_t index = 0; index < std::min(grid_->width(row), columns_.size()); ++index) {
      if (columns_[index].isRead && !isEmpty(row, index))
        visit(columns_[index], cellText(grid_->text(row, index)), index);
    }
  }

  static void count(TableColumn& column, std::string_view text, std::size_t /*index*/) {
    if (column.isText) return;
    column.hasLists = column.hasLists || text.find('|') != std::string::npos;
    for (const std::string_view item : cellItems(text)) {
      ++column.items;
      column.numbers += Numerals::isNumber(item) ? 1U : 0U;
      column.flags += flagWord(item) ? 1U : 0U;
    }
  }

  /// Some sheets have types or units under their header, which is one mistake and not one for each cell. Returns the
  /// row after those.
  std::size_t pastHeadings() {
    std::size_t row = firstRow_;
    for (; row < grid_->rows() && hasKeys(row); ++row) {
      std::size_t words = 0;
      std::size_t numbers = 0;
      forCells(row, [&](const TableColumn& column, std::string_view text, std::size_t /*index*/) {
        const std::vector<std::string_view> items = cellItems(text);
        if (column.hasNumbers())
          ++(std::ranges::any_of(items, Numerals::isNumber) || isFormulaError(text) ? numbers : words);
      });
      if (numbers != 0 || words < 2) break;
    }
    if (row != firstRow_)
      report_->error(grid_->place(firstRow_, keys_.front()),
                     "this row has no number in any column of numbers. If it is part of the header, " +
                         advice(formatted(R"("skip": {})", row - grid_->headerRow() - 1)));
    return row;
  }

  /// What to write for an option.
  [[nodiscard]] std::string advice(const std::string& option) const {
    return options_->isLong
               ? "add " + option
               : formatted(R"(name the sheet as {{"$sheet": {}, {}}})", quote(options_->file.text()), option);
  }

  [[nodiscard]] std::string adviceForCell(std::string_view text, std::size_t row, std::size_t column) const {
    return formatted(R"(. If it stands for no value, {}; if the column is text, "text": [{}]{})",
                     advice(formatted(R"("empty": [{}])", quote(text))), quote(titles_.all()[column]),
                     row == firstRow_ ? formatted(R"(; to pass over this row, "skip": {})", options_->skip + 1) : "");
  }

  [[nodiscard]] Value valueOf(const TableColumn& column, std::string_view text, std::size_t row,
                              std::size_t index) const {
    const auto one = [&](std::string_view item) {
      if (!column.hasNumbers())
        return column.flags == column.items && column.items != 0 ? Value(flagWord(item).value_or(false)) : Value(item);
      const std::string more = Numerals::isNumber(item) ? "" : adviceForCell(text, row, index);
      return numerals_.read(item, grid_->place(row, index), *report_, more).value_or(0);
    };
    if (!column.hasLists) return one(text);
    Value::List items;
    for (const std::string_view item : cellItems(text)) items.push_back(one(item));
    return items;
  }

  bool holdsError(std::size_t row, std::size_t index) const {
    const std::string cell = grid_->text(row, index);
    return !columns_[index].isText && isFormulaError(cell) &&
           grid_->holdsError(row, index, *report_, adviceForCell(trimmed(cell), row, index));
  }

  JsonTree readCells(std::size_t row) {
    JsonTree entries(Value::Map(), grid_->place(row, keys_.front()));
    forCells(row, [&](TableColumn& column, std::string_view text, std::size_t index) {
      const Place place = grid_->place(row, index);
      if (!titles_.all()[index].empty()) {
        if (!holdsError(row, index)) entries.add(titles_.all()[index], {valueOf(column, text, row, index), place});
        return;
      }
      column.isRead = false;
      if (options_->isLong) return report_->note(place, "this column has no title, and is passed over");
      report_->error(
          place,
          formatted(
              R"(this column has no title: give it one, or # if it has notes. To pass it over, name the sheet as {{"$sheet": {}}})",
              quote(options_->file.text())));
    });
    return entries;
  }

  void readRow(std::size_t row, JsonTree& table) {
    bool hasValues = false;
    forCells(row, [&](const TableColumn& /*column*/, std::string_view /*text*/, std::size_t /*index*/) {
      hasValues = true;
    });
    if (!hasKeys(row)) {
      const auto isFilled = [&](std::size_t column) { return !isEmpty(row, column); };
      if (hasValues || std::ranges::any_of(keys_, isFilled))
        report_->note(grid_->place(row, *std::ranges::find_if_not(keys_, isFilled)),
                      "this row has no key, and is passed over");
      return;
    }
    if (std::ranges::any_of(keys_, [&](std::size_t column) { return holdsError(row, column); })) return;
    if (!hasValues && cellText(grid_->text(row, keys_.front())).starts_with('#')) return;

    JsonTree* entry = &table;
    std::vector<std::string> path;
    for (const std::size_t column : keys_) {
      path.emplace_back(cellText(grid_->text(row, column)));
      const auto [known, isNew] = entries_.try_emplace(path, Entry{entry->items.size(), row});
      if (isNew) entry->add(path.back(), {Value::Map(), grid_->place(row, column)});
      entry = &entry->items[known->second.index];
      if (!isNew && path.size() == keys_.size()) return refuseRepeat(row, known->second.row, path);
    }
    entry->items = readCells(row).items;
  }

  void refuseRepeat(std::size_t row, std::size_t earlier, const std::vector<std::string>& path) {
    report_->error(grid_->place(row, keys_.back()),
                   formatted("{} is also the key of row {}. To go by another column, or by several, {}",
                             quote(joined(path, ", ")), earlier + 1, advice(R"("key": [TITLE, ...])")));
  }

  const Grid* grid_;
  const TableOptions* options_;
  Report* report_;
  Numerals numerals_;
  Names titles_;
  std::vector<TableColumn> columns_;
  /// The columns that have the rows' keys, the outermost first.
  std::vector<std::size_t> keys_;
  std::size_t firstRow_;
  std::map<std::vector<std::string>, Entry> entries_;
};

}  // namespace

std::optional<Grid> readTableGrid(std::string bytes, const std::string& file, Report& report) {
  std::optional<Grid> grid =
      Grid::read(std::move(bytes), file, findKeysRow,
                 "a table's sheet needs a header, a column of keys, and at least one column of values", report);
  if (grid && grid->hasHeaderAbove(report)) return std::nullopt;
  return grid;
}

JsonTree tableIn(const Grid& grid, const TableOptions& options, const Reader& reader) {
  return TableSheet(grid, options, reader).read();
}

}  // namespace rondel::detail
