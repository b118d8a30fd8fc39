#pragma once

#include <rondel/prefabs/files.hpp>
#include <set>
#include <vector>

#include "sheets/grid.hpp"
#include "text/folders.hpp"
#include "text/json_tree.hpp"
#include "text/reader.hpp"

namespace rondel::detail {

/// The newest version of the format of libraries and scenarios.
inline constexpr int formatVersion = 1;

/// The top-level keys that hold a part of the game.
inline constexpr std::array<std::string_view, 15> fileKeys{
    "prefabs", "components", "events",  "steps",   "include",  "tables",     "functions", "world",
    "stats",   "measures",   "retired", "choices", "position", "parameters", "expect"};

/// A library or scenario file, by its top-level keys; or a sheet of prefabs.
struct File {
  std::shared_ptr<const Source> source{};
  std::unique_ptr<Document> document{};
  std::optional<Grid> sheet{};
  std::string_view doc{};
  Json events{};
  Json components{};
  Json prefabs{};
  Json seed{};
  Json steps{};
  Json tables{};
  Json functions{};
  Json world{};
  Json stats{};
  Json measures{};
  Json retired{};
  Json choices{};
  Json position{};
  Json parameters{};
  Json expect{};
};

/// Reads files, each once, and each after what it includes.
class FileSet {
 public:
  FileSet(Reader reader, const LoadOptions& options) : reader_(reader), folders_(options, reader.report()) {}

  /// A file or a folder.
  void add(const std::filesystem::path& path);
  /// A file whose text is at hand.
  void add(const std::filesystem::path& file, std::string text);

  /// In load order.
  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  /// Whether all could be read. If not, a name that seems unknown may only be in one of the others.
  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] const Folders& folders() const { return folders_; }

 private:
  /// A file still to be read, or one that has been and waits for its includes.
  struct Task {
    std::filesystem::path path;
    Place from;
    File file;
  };

  void expand(const std::filesystem::path& path, Place from);
  void open(const std::filesystem::path& path, std::unique_ptr<Document> document);
  void openSheet(const std::filesystem::path& path, std::optional<std::string> bytes);
  [[nodiscard]] std::unique_ptr<Document> parse(const std::filesystem::path& path, std::string bytes) const;
  JsonTree readTableSheet(Json table, const std::filesystem::path& path);
  Json withSheets(Json tables, const std::filesystem::path& path);
  void work();

  Reader reader_;
  Folders folders_;
  std::vector<Task> tasks_;
  std::vector<File> files_;
  std::set<std::filesystem::path> seen_;
  /// The "tables" that name sheets, with those read in, and what their places point into.
  std::vector<std::unique_ptr<Document>> tables_;
  std::vector<std::shared_ptr<const Source>> tableSources_;
  bool complete_ = true;
};

}  // namespace rondel::detail
