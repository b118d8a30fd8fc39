#pragma once

#include <mutex>
#include <rondel/prefabs/detail/inputs.hpp>
#include <rondel/prefabs/detail/workspace.hpp>

#include "library/loader.hpp"

namespace rondel::detail {

/// Texts that take the place of files on disk, by identity.
using Texts = std::map<std::filesystem::path, std::shared_ptr<const std::string>>;

class TextsOverDisk final : public LoadOptions::Files {
 public:
  explicit TextsOverDisk(const Texts& texts) : texts_(&texts) {}

  [[nodiscard]] Paths paths() const override;
  [[nodiscard]] std::optional<std::string> read(const std::filesystem::path& file) const override;
  [[nodiscard]] bool overlaysDisk() const override { return true; }

 private:
  const Texts* texts_;
};

/// One of the loads that `rondel check` makes: a game's libraries together, or one scenario.
struct LoadPlan {
  /// The scenario, or the first path of the game.
  std::filesystem::path key{};
  bool isScenario = false;
  /// For the libraries: they, and the scenarios beside them.
  Inputs inputs{};

  friend bool operator==(const LoadPlan&, const LoadPlan&) = default;
};

/// A load that was made for an editor, and all that it has found, whether or not it had mistakes.
class Analysis {
 public:
  /// See `NameLog::mostPatchFiles`.
  static std::shared_ptr<const Analysis> of(const Registry& registry, const LoadPlan& plan, const Texts& texts,
                                            FileWatch* watch = nullptr,
                                            std::size_t mostPatchFiles = NameLog().mostPatchFiles);

  /// Those of the log, and the plain texts that spell a name. Each comes once, in the order of files and offsets.
  [[nodiscard]] const std::vector<Mention>& mentions() const;
  [[nodiscard]] std::span<const Mention> mentionsIn(const Source& source) const;
  /// The one that holds this offset, or ends there. Null if there is none.
  [[nodiscard]] const Mention* mentionAt(const Source& source, std::size_t offset) const;

  /// Null if it has not read that file.
  [[nodiscard]] const Source* sourceOf(const std::filesystem::path& file) const;
  [[nodiscard]] std::size_t errors() const;

  LoadPlan plan;
  Library library;
  /// Whether it has made its prefabs, which too many mistakes keep it from.
  bool hasPrefabs = false;
  NameLog log;
  std::vector<Diagnostic> diagnostics;
  /// The identity of each file that it has read.
  std::map<const Source*, std::filesystem::path> files;
  Texts texts;

 private:
  void load(const Registry& registry, const Paths& paths, bool isScenario, const LoadOptions& options);

  mutable std::vector<Mention> mentions_;
  mutable std::once_flag isSorted_;
};

/// Whether it is a library that is built in, which no editor can open.
inline bool isBuiltInFile(const std::filesystem::path& file) { return !file.is_absolute(); }

}  // namespace rondel::detail
