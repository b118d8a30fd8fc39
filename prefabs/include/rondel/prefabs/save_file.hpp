#pragma once

#include <filesystem>
#include <map>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/library.hpp>
#include <string>
#include <string_view>

namespace rondel {

/// The game's own names for entities, kept in a save beside the world.
using NamedHandles = std::map<std::string, Handle>;

/// What `LoadOptions::migrate` may change. Values are as in the file, where a handle is text such as "64:1".
struct LoadOptions::Save {
  struct Record {
    /// These two only say which it is. The handle is null for a prefab.
    Handle handle{};
    std::string prefab{};
    /// By component, and then by field.
    std::map<std::string, std::map<std::string, Value>> components{};
    /// Leaves an entity out, with its children.
    bool dropped = false;
  };

  /// The entities, of which a save's first is the world entity, and then their prefabs as they were, which a rebase
  /// compares them with.
  std::span<Record> records{};
};

/// Writes a world as versioned JSON, by name, whole or not at all. Every later release opens it.
/// Throws `Error` inside a dispatch, if the file cannot be written, or if a field holds text that is not UTF-8.
void saveWorld(const World& world, const std::filesystem::path& file, const NamedHandles& names = {});
/// A save as text, for a game that stores it elsewhere.
std::string formatWorld(const World& world, const NamedHandles& names = {});

/// Restores a save, as `World::restore` does, and returns its names. A field that the save lacks takes its default,
/// names follow their `was`, and what is retired is dropped. Throws `LoadError`, and changes nothing, if the file is
/// damaged or newer, or has anything else that the world does not know.
NamedHandles loadWorld(World& world, const std::filesystem::path& file, const LoadOptions& options = {});
/// `loadWorld`, from text. `file` names it in messages.
NamedHandles parseWorld(World& world, std::string_view text, const std::filesystem::path& file,
                        const LoadOptions& options = {});

/// An entity and its descendants as versioned JSON, which every later release opens. Handles that lead outside them
/// become null. Throws `Error` if it is gone or the world entity, if a field holds text that is not UTF-8, or past 64
/// MiB.
std::string formatEntity(Entity entity);
/// Makes twins of such entities, as `World::copy` does, and returns the first. Names are followed and dropped, and the
/// options used, as in a load. It gives the zero entity if the first is dropped. Throws `LoadError` as `loadWorld`
/// does.
Entity parseEntity(World& world, std::string_view text, const std::filesystem::path& file,
                   const LoadOptions& options = {});
/// `formatEntity` to a file, which is written whole or not at all, and `parseEntity` from one.
void saveEntity(Entity entity, const std::filesystem::path& file);
Entity loadEntity(World& world, const std::filesystem::path& file, const LoadOptions& options = {});

/// These in the manner of `tryLoadLibrary`. A load also adds a note for each name that it dropped.
bool trySaveWorld(const World& world, const std::filesystem::path& file, std::vector<Diagnostic>& diagnostics,
                  const NamedHandles& names = {});
std::optional<NamedHandles> tryLoadWorld(World& world, const std::filesystem::path& file,
                                         std::vector<Diagnostic>& diagnostics, const LoadOptions& options = {});
std::optional<NamedHandles> tryParseWorld(World& world, std::string_view text, const std::filesystem::path& file,
                                          std::vector<Diagnostic>& diagnostics, const LoadOptions& options = {});
std::optional<Entity> tryParseEntity(World& world, std::string_view text, const std::filesystem::path& file,
                                     std::vector<Diagnostic>& diagnostics, const LoadOptions& options = {});

}  // namespace rondel
