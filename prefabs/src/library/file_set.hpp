#pragma once

#include <rondel/prefabs/files.hpp>
#include <set>
#include <vector>

#include "text/reader.hpp"

namespace rondel::detail {

/// The newest version of the format of libraries and scenarios.
inline constexpr int formatVersion = 1;

/// A library or scenario file, by its top-level keys.
struct File {
  std::unique_ptr<Document> document;
  std::string_view doc;
  Json events;
  Json components;
  Json prefabs;
  Json seed;
  Json steps;
  Json tables;
  Json functions;
  Json world;
  Json stats;
};

/// Reads files, each once, and each after what it includes.
class FileSet {
 public:
  FileSet(Reader reader, FileWatch* watch) : reader_(reader), watch_(watch) {}

  /// A file or a folder.
  void add(const std::filesystem::path& path);
  /// A file whose text is at hand.
  void add(const std::filesystem::path& file, std::string text);

  /// In load order.
  [[nodiscard]] const std::vector<File>& files() const { return files_; }
  /// Whether all could be read. If not, a name that seems unknown may only be in one of the others.
  [[nodiscard]] bool complete() const { return complete_; }

 private:
  /// A file still to be read, or one that has been and waits for its includes.
  struct Task {
    std::filesystem::path path;
    Place from;
    File file;
  };

  void expand(const std::filesystem::path& path, Place from);
  void open(const std::filesystem::path& path, std::unique_ptr<Document> document);
  void work();

  Reader reader_;
  FileWatch* watch_;
  std::vector<Task> tasks_;
  std::vector<File> files_;
  std::set<std::filesystem::path> seen_;
  bool complete_ = true;
};

}  // namespace rondel::detail
