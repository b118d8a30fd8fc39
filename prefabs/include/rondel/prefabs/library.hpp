#pragma once

#include <map>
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
  /// Warns where two components of one prefab tie on a keyword, and their order changes the result.
  bool checkOrder = false;
  /// Gets every file and folder that the load looks at, even if it fails.
  FileWatch* watch = nullptr;
  /// A save file for a scenario to start from. Its names count as bound.
  std::filesystem::path start{};
};

/// How a prefab came to be, for `rondel show`.
struct Explanation {
  /// One edit that had a part in a value: "100", "$add 50".
  struct Origin {
    std::string edit{};
    std::string prefab{};
    Location where{};
  };
  struct Setting {
    /// A field, a map's key ("factors.ice"), or a moved handler ("$priority.damaged").
    std::string name{};
    Value value{};
    /// In the order applied. None for a default.
    std::vector<Origin> origins{};
  };
  struct Component {
    TypePtr type{};
    Origin attached{};
    std::vector<Setting> settings{};
  };
  struct Link {
    const HandlerInfo* handler = nullptr;
    Symbol component{};
    int priority = 0;
  };

  std::string name{};
  std::string doc{};
  bool abstract = false;
  Location where{};
  /// In the order in which their edits apply.
  std::vector<std::string> ancestors{};
  std::vector<Component> components{};
  /// By keyword, each in running order.
  std::map<Symbol, std::vector<Link>> chains{};
};

/// The prefabs of some files, resolved. Immutable, and cheap to copy.
class Library {
 public:
  /// Has no prefabs.
  Library();
  explicit Library(std::shared_ptr<const detail::LibraryData> data) : data_(std::move(data)) {}

  /// Throws `Error`, with the likely spelling, if there is none or it is abstract.
  [[nodiscard]] Prefab prefab(std::string_view name) const;
  [[nodiscard]] std::optional<Prefab> findPrefab(std::string_view name) const;
  /// Those that can be spawned, in the order in which they were defined.
  [[nodiscard]] std::span<const Prefab> prefabs() const;
  /// Also of an abstract one. Throws `Error` if there is none.
  [[nodiscard]] Explanation explain(std::string_view name) const;

  /// The registry that it was loaded with, and what its files added.
  [[nodiscard]] const Registry& registry() const;
  [[nodiscard]] std::span<const Diagnostic> warnings() const;

 private:
  std::shared_ptr<const detail::LibraryData> data_;
};

/// Loads files and folders, and what they include, and adds their components and events to the registry.
/// All or nothing: on any mistake it throws `LoadError`, with all the mistakes, and changes nothing.
Library loadLibrary(Registry& registry, const Paths& paths, const LoadOptions& options = {});

/// After a reload, brings each entity that came from a prefab in `before` into line with the same prefab in `after`.
/// It gains and loses the components that the prefab did. A value that changed in the prefab is taken unless the entity
/// has one of its own, which it keeps, within the new limits. Returns how many entities had their prefab change.
/// Throws `Error` inside a dispatch.
std::size_t refreshEntities(World& world, const Library& before, const Library& after);

}  // namespace rondel
