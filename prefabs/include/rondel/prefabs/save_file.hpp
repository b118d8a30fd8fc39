#pragma once

#include <filesystem>
#include <map>
#include <rondel/core/world.hpp>
#include <string>
#include <string_view>

namespace rondel {

/// The game's own names for entities, kept in a save beside the world.
using NamedHandles = std::map<std::string, Handle>;

/// Writes a world as versioned JSON, by name, whole or not at all. Every later release opens it.
/// Throws `Error` inside a dispatch, if the file cannot be written, or if a field holds text that is not UTF-8.
void saveWorld(const World& world, const std::filesystem::path& file, const NamedHandles& names = {});
/// The same as text, for a game that stores it elsewhere.
std::string formatWorld(const World& world, const NamedHandles& names = {});

/// Restores a save, as `World::restore` does, and returns its names. A field that the save lacks takes its default.
/// Throws `LoadError`, and changes nothing, if the file is damaged or newer, or has what the world does not know.
NamedHandles loadWorld(World& world, const std::filesystem::path& file);
/// The same from text. `file` names it in messages.
NamedHandles parseWorld(World& world, std::string_view text, const std::filesystem::path& file);

}  // namespace rondel
