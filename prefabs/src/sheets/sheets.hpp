#pragma once

// Spreadsheets, as the JSON that they stand for. Each function reports what is wrong.

#include <set>

#include "sheets/grid.hpp"
#include "text/json_tree.hpp"
#include "values/edits.hpp"

namespace rondel::detail {

/// A sheet of prefabs is read in two goes, as only the components can say what its cells mean.
std::optional<Grid> readPrefabGrid(std::string bytes, const std::string& file, Report& report);
/// As a file's "prefabs".
std::unique_ptr<Document> prefabsIn(const Grid& grid, const ComponentNames& components, const Reader& reader);

/// What `{"$sheet": PATH, ...}` says. A path alone has none of the rest.
struct TableOptions {
  Json file{};
  /// Columns' titles.
  std::vector<Json> keys{};
  std::vector<Json> texts{};
  std::size_t skip = 0;
  std::set<std::string, std::less<>> emptyMarks{};
  bool isPatch = false;
  /// Whether it has the long form, which is for a sheet that cannot be edited.
  bool isLong = false;
};
bool namesSheet(Json table);
TableOptions readTableOptions(Json table, const Reader& reader);

std::optional<Grid> readTableGrid(std::string bytes, const std::string& file, Report& report);
/// By the rows' keys, and then by the header.
JsonTree tableIn(const Grid& grid, const TableOptions& options, const Reader& reader);

}  // namespace rondel::detail
