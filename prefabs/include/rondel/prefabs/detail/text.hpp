#pragma once

// What the tools need of the file formats, and users do not.

#include <rondel/prefabs/save_file.hpp>

namespace rondel::detail {

/// Whether a file has `steps`. Throws `LoadError` if it has none, and is no library either.
bool isScenario(const std::filesystem::path& file);

/// How many cells text takes on a terminal.
std::size_t widthOf(std::string_view text);

/// What `saveWorld` writes.
Value saveAsValue(const World& world, const NamedHandles& names = {});

}  // namespace rondel::detail
