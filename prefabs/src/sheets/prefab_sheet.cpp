#include <algorithm>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "sheets/columns.hpp"
#include "sheets/sheets.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

/// In lower case if there is one, since a component may be called Name.
std::optional<std::size_t> nameColumn(const Grid& grid, std::size_t row) {
  std::optional<std::size_t> loose;
  for (std::size_t column = 0; column < grid.width(row); ++column) {
    const std::string title = grid.text(row, column);
    if (trimmed(title) == "name") return column;
    if (!loose && isWord(title, "name")) loose = column;
  }
  return loose;
}

std::optional<std::size_t> findHeader(const Grid& grid) {
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    if (nameColumn(grid, row)) return row;
  }
  return std::nullopt;
}

/// The type of one of a prefab's own keys, or null.
const FieldType* typeOfKey(std::string_view key) {
  if (key == "extends" || key == "was" || key == "children") return &fieldType<std::vector<std::string>>;
  if (key == "abstract" || key == "patch") return &fieldType<bool>;
  return key == "doc" ? &fieldType<std::string> : nullptr;
}

class PrefabSheet {
 public:
  PrefabSheet(const Grid& grid, const ComponentNames& components, const Reader& reader)
      : grid_(&grid),
        report_(&reader.report()),
        name_(nameColumn(grid, grid.headerRow()).value_or(0)),
        numerals_(grid.delimiter()),
        columns_(grid.header().size()),
        ranks_(columns_.size()) {
    std::map<std::vector<std::string>, std::size_t> byPath;
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      const std::string_view title = cellText(grid.header()[index]);
      const Place place = grid.place(grid.headerRow(), index);
      if (grid.holdsError(grid.headerRow(), index, *report_)) continue;
      if (index == name_ || title.empty() || title.starts_with('#')) continue;
      const FieldType* own = typeOfKey(components.has(title) ? title : folded(title));
      const std::optional<SheetColumn> column =
          own != nullptr ? SheetColumn{{folded(title)}, own} : readOther(title, place, components, reader);
      if (column && byPath.emplace(column->path, index).second) {
        columns_[index] = *column;
      } else if (column) {
        report_->error(place, "an earlier column has the same title");
      }
    }
    std::size_t rank = 0;
    for (const auto& entry : byPath) ranks_[entry.second] = rank++;
  }

  std::unique_ptr<Document> read() {
    for (std::size_t row = grid_->headerRow() + 1; row < grid_->rows(); ++row) {
      for (std::size_t index = 0; index < width(row); ++index) {
        const std::string cell = grid_->text(row, index);
        for (const std::string_view number : columns_[index].numbersIn(cell)) numerals_.learn(number);
      }
    }
    DocumentBuilder builder(grid_->place(grid_->headerRow(), name_));
    for (std::size_t row = grid_->headerRow() + 1; row < grid_->rows(); ++row) {
      if (!repeatsHeader(row) && grid_->fitsHeader(row, *report_)) readRow(row, builder);
    }
    return builder.finish();
  }

 private:
  static std::optional<SheetColumn> readOther(std::string_view title, Place place, const ComponentNames& components,
                                              const Reader& reader) {
    if (title.find('.') != std::string::npos || components.names().findLoosely(title) || components.has(title) ||
        !components.isComplete())
      return readColumn(title, place, components, reader);
    std::vector<std::string_view> known{"extends", "abstract", "patch", "doc", "was", "children"};
    reader.report().offer({}, title, known);
    reader.report().offer({NameKind::component}, title);
    known.insert(known.end(), components.names().all().begin(), components.names().all().end());
    const std::string_view likely = likelySpelling(title, known);
    reader.report().error(place, formatted("unknown column {}{}", quote(title),
                                           likely.empty() ? ": a title is a component, a field such as Life.max, or a "
                                                            "note that starts with #"
                                                          : formatted("; did you mean {}?", quote(likely))));
    return std::nullopt;
  }

  [[nodiscard]] std::size_t width(std::size_t row) const { return std::min(grid_->width(row), columns_.size()); }

  /// As a long sheet may, above each group of rows.
  [[nodiscard]] bool repeatsHeader(std::size_t row) const {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (trimmed(grid_->text(row, index)) != grid_->header()[index]) return false;
    }
    return true;
  }

  void readRow(std::size_t row, DocumentBuilder& builder) {
    std::vector<std::size_t> filled;
    for (std::size_t index = 0; index < width(row); ++index) {
      if (grid_->isBlank(row, index)) continue;
      if (!columns_[index].path.empty() && !grid_->holdsError(row, index, *report_)) filled.push_back(index);
      if (grid_->header()[index].empty() && untitled_.insert(index).second) {
        report_->warning(grid_->place(row, index),
                         "this column has no title, and is passed over: give it one, or # if it has notes");
      }
    }
    if (grid_->holdsError(row, name_, *report_)) return;
    const std::string nameCell = grid_->text(row, name_);
    const std::string_view name = cellText(nameCell);
    if (filled.empty() && (name.empty() || name.starts_with('#'))) return;

    std::ranges::sort(filled, {}, [&](std::size_t index) { return ranks_[index]; });
    PrefabRow prefab(grid_->place(row, name_));
    prefab.tree.key = name;
    for (const std::size_t index : filled) {
      if (auto value = columns_[index].read(grid_->text(row, index), grid_->place(row, index), numerals_, *report_))
        prefab.add(columns_[index], *std::move(value), *report_);
    }
    builder.add(prefab.tree);
  }

  const Grid* grid_;
  Report* report_;
  std::size_t name_;
  Numerals numerals_;
  /// Those that give no value have an empty path.
  std::vector<SheetColumn> columns_;
  /// Each one's place in the order of paths.
  std::vector<std::size_t> ranks_;
  std::set<std::size_t> untitled_;
};

}  // namespace

std::optional<Grid> readPrefabGrid(std::string bytes, const std::string& file, Report& report) {
  return Grid::read(
      std::move(bytes), file, findHeader,
      R"(a sheet of prefabs needs a header with a "name" column. A table is named under "tables" instead)", report);
}

std::unique_ptr<Document> prefabsIn(const Grid& grid, const ComponentNames& components, const Reader& reader) {
  return PrefabSheet(grid, components, reader).read();
}

}  // namespace rondel::detail
