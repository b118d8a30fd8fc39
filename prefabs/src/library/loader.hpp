#pragma once

#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/library.hpp>
#include <set>

#include "library/file_set.hpp"
#include "library/patches.hpp"
#include "library/settings.hpp"
#include "library/trees.hpp"
#include "rules/compile/context.hpp"
#include "rules/compile/ties.hpp"

namespace rondel::detail {

struct LibraryData {
  Registry registry;
  /// What the places in `definitions` point into.
  std::vector<std::shared_ptr<const Source>> sources;
  Definitions definitions;
  std::vector<Prefab> prefabs;
  /// For each definition, its place in `prefabs`, unless it is abstract.
  std::vector<std::optional<std::size_t>> prefabOf;
  std::vector<Diagnostic> warnings;
  /// What the "world" sections give the world entity, if there are any, and the last of them.
  std::optional<Prefab> world;
  Place worldPlace;
  /// The components that its files define, and the stats of which they say how they work.
  std::set<Symbol> componentsAndStats;
  GivenSettings settings;
  /// Those of the scenario that it was loaded for.
  lang::Parameters parameters;

  /// The number of a definition. Throws `Error` if there is none.
  [[nodiscard]] std::size_t require(std::string_view name) const;
};

/// One load: add files to `files`, then `resolve`, then read any steps, then `finish`.
class Loader {
 public:
  Loader(const Registry& registry, const LoadOptions& options, NameLog* log = nullptr);
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader() = default;

  void resolve();
  /// Throws `LoadError` if anything was wrong.
  Library finish();

  [[nodiscard]] const LibraryData& library() const { return *library_; }
  /// As far as it has come, mistakes and all.
  [[nodiscard]] Library partial() const { return Library(library_); }
  [[nodiscard]] const ComponentNames& components() const { return components_; }
  /// A prefab's state before its defaults are filled in, for further edits.
  [[nodiscard]] const Draft& draft(std::size_t definition) const { return drafts_[definition]; }

  Report report;
  Reader reader{report};
  FileSet files;
  Words words;
  /// The scenario's, by name.
  Value parameters = Value::Map();
  bool checksOrder;
  Ties ties;
  lang::Lints lints;
  /// Good after `resolve`.
  lang::Context context{reader};
  std::optional<Trees> trees;

 private:
  [[nodiscard]] std::vector<Json> sections(Json File::* section) const;
  std::vector<Json> patchedSections(Json File::* section, Patched what);
  std::vector<Json> prefabSections();
  std::vector<Json> withSettings(std::vector<Json> sections, Settings::Constants what);
  void readParameters();
  void readPosition();
  void recordFormerNames();
  Draft inherit(const Definition& definition, Lineage& lineage) const;
  void resolveWorld(const ValueReader& values);
  void checkPrefabNames();
  void checkStatNames();
  void noteReplaced();
  void lint();

  std::shared_ptr<LibraryData> library_;
  ComponentNames components_;
  std::vector<Draft> drafts_;
  std::vector<lang::PrefabNeed> needs_;
  Settings settings_;
  /// What they give the world entity.
  Json setWorld_;
  /// Sections that were put together, from sheets and patches.
  std::vector<std::unique_ptr<Document>> made_;
};

}  // namespace rondel::detail
