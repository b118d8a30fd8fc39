#pragma once

#include <memory>
#include <optional>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <rondel/prefabs/files.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace rondel {

namespace detail {
struct LibraryData;
}

struct LoadOptions {
  /// Makes warnings errors.
  bool strict = false;
  /// Adds the warnings of `rondel check`, such as where two components of one prefab tie on a keyword, and their order
  /// changes the result.
  bool checkOrder = false;
  /// Gets every file and folder that the load looks at, even if it fails.
  FileWatch* watch = nullptr;
  /// For `loadScenario` only: a save file to start from. Its names count as bound.
  std::filesystem::path start{};
};

/// The prefabs of some files, resolved. Immutable, and cheap to copy.
class Library {
 public:
  /// Has no prefabs.
  Library();
  explicit Library(std::shared_ptr<const detail::LibraryData> data) : data_(std::move(data)) {}

  /// Throws `Error`, with the likely spelling, if there is none or it is abstract.
  [[nodiscard]] Prefab prefab(Name name) const;
  /// Empty in those cases.
  [[nodiscard]] std::optional<Prefab> findPrefab(Name name) const;
  /// Those that can be spawned, in the order in which they were defined.
  [[nodiscard]] std::span<const Prefab> prefabs() const;

  /// Attaches to the world entity what the files have under "world". Scenarios and the balance tools start so.
  void setUpWorld(World& world) const;

  /// The registry that it was loaded with, and what its files added.
  [[nodiscard]] const Registry& registry() const;
  [[nodiscard]] std::span<const Diagnostic> warnings() const;

 private:
  friend const detail::LibraryData& dataOf(const Library& library) { return *library.data_; }

  std::shared_ptr<const detail::LibraryData> data_;
};

/// Loads files and folders, and what they include, and adds their components, events, functions and tables to the
/// registry. All or nothing: on any mistake it throws `LoadError`, with all the mistakes, and changes nothing.
Library loadLibrary(Registry& registry, const Paths& paths, const LoadOptions& options = {});

/// After a reload, brings each entity that came from a prefab in `before` into line with the same prefab in `after`.
/// It gains and loses the components that the prefab did. A value that changed in the prefab is taken unless the entity
/// has one of its own, which it keeps, within the new limits. Returns how many entities had their prefab change.
/// The world entity follows the files' "world" likewise, if it has all the components that `before` gave there.
/// Throws `Error` inside a dispatch.
std::size_t refreshEntities(World& world, const Library& before, const Library& after);

}  // namespace rondel
