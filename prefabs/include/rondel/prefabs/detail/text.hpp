#pragma once

// What the tools need of the file formats, and users do not.

#include <rondel/prefabs/save_file.hpp>

namespace rondel::detail {

/// Whether a file has `steps`. Throws `LoadError` if it has none, and is no library either.
bool isScenario(const std::filesystem::path& file);

/// `text`, with U+FFFD in place of whatever is not a letter in UTF-8, as in a file's name from another system.
std::string validUtf8(std::string_view text);

/// What `saveWorld` writes.
Value saveAsValue(const World& world, const NamedHandles& names = {});

}  // namespace rondel::detail
