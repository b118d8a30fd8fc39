#pragma once

// Spreadsheets, and `--set`, as the JSON that they stand for. Each function reports what is wrong.

#include <rondel/prefabs/detail/explanation.hpp>

#include "sheets/grid.hpp"
#include "text/json_tree.hpp"
#include "values/edits.hpp"

namespace rondel::detail {

/// A sheet of prefabs is read in two goes, as only the components can say what its cells mean.
std::optional<Grid> readPrefabGrid(std::string bytes, const std::string& file, Report& report);
/// As a file's "prefabs".
std::unique_ptr<Document> prefabsIn(const Grid& grid, const ComponentNames& components, const Reader& reader);

std::optional<Grid> readTableGrid(std::string bytes, const std::string& file, Report& report);
/// By the first column, and then by the header.
JsonTree tableIn(const Grid& grid, Report& report);

/// `LoadOptions::set`, as a file's "prefabs". `sources` gets what its places point into.
std::unique_ptr<Document> patchesIn(std::span<const std::string> settings, const ComponentNames& components,
                                    const Reader& reader, std::vector<std::shared_ptr<const Source>>& sources,
                                    GivenSettings& given);

}  // namespace rondel::detail
