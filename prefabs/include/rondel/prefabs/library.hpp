#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <rondel/core/world.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <rondel/prefabs/files.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rondel {

namespace detail {
struct LibraryData;
}

struct LoadOptions {
  /// Where a game keeps its files, if not on disk. They have paths such as "mods/units.json", and folders are implied.
  class Files {
   public:
    virtual ~Files() = default;
    /// All that it has.
    [[nodiscard]] virtual Paths paths() const = 0;
    /// The bytes of one of those, or nothing if they cannot be read.
    [[nodiscard]] virtual std::optional<std::string> read(const std::filesystem::path& file) const = 0;
    /// If so, each of its files takes the place of the one on disk with that path, as an editor's unsaved text does,
    /// and all others come from disk.
    [[nodiscard]] virtual bool overlaysDisk() const { return false; }
  };

  /// A save by name: see <rondel/prefabs/save_file.hpp>.
  struct Save;

  /// Makes warnings errors.
  bool strict = false;
  /// Adds the warnings of `rondel check`, such as where two components of one prefab tie on a keyword, and their order
  /// changes the result.
  bool checkOrder = false;
  /// Gets every file and folder that the load looks at, even if it fails.
  FileWatch* watch = nullptr;
  /// For `loadScenario` only: a save file to start from. Its names count as bound.
  std::filesystem::path start{};
  /// If given, every file comes from here, and none from disk, unless it `overlaysDisk`.
  const Files* files = nullptr;
  /// Last patches, as `--set` gives them: "goblin.Armor.reduction=3".
  std::vector<std::string> set{};
  /// For a save: as in `refreshEntities`, a value that was still its prefab's takes the prefab's new one.
  bool rebase = false;
  /// For a save: gets it as it was written, to change before any name in it is looked up.
  std::function<void(Save&)> migrate{};
};

/// Files in memory, for `LoadOptions::files`: `MemoryFiles files{{"units.json", text}};`.
class MemoryFiles final : public LoadOptions::Files {
 public:
  MemoryFiles() = default;
  MemoryFiles(std::initializer_list<std::pair<const std::filesystem::path, std::string>> files) : files_(files) {}

  /// It takes the place of any other with that path.
  void add(const std::filesystem::path& file, std::string bytes) { files_[file] = std::move(bytes); }

  [[nodiscard]] Paths paths() const override;
  [[nodiscard]] std::optional<std::string> read(const std::filesystem::path& file) const override;

 private:
  std::map<std::filesystem::path, std::string> files_;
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
/// `loadLibrary`, for a game without exceptions. It adds the errors and warnings to `diagnostics`, and is empty if it
/// failed.
std::optional<Library> tryLoadLibrary(Registry& registry, const Paths& paths, std::vector<Diagnostic>& diagnostics,
                                      const LoadOptions& options = {});

/// After a reload, brings each entity that came from a prefab in `before`, or an older one, into line with the same
/// prefab in `after`. It gains and loses the components and the children that the prefab did, but never a child that
/// play gave it. A value that changed in the prefab is taken unless the entity has one of its own, which it keeps,
/// within the new limits. The world entity follows the files' "world" likewise, if it was set up with that. It adds a
/// note for each child that it removes, and returns how many entities had their prefab change. Throws `Error` inside a
/// dispatch.
std::size_t refreshEntities(World& world, const Library& before, const Library& after, std::vector<Diagnostic>& notes);
std::size_t refreshEntities(World& world, const Library& before, const Library& after);

}  // namespace rondel
