#pragma once

#include <filesystem>
#include <map>
#include <rondel/core/value.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rondel {

using Paths = std::vector<std::filesystem::path>;

class FileWatch;

namespace detail {
/// The spreadsheets that are in the watched folders, and are not watched themselves.
Paths sheetsPassedOver(const FileWatch& watch);
Diagnostic notePassedOver(const std::filesystem::path& sheet);
/// `readJson`, for text that is at hand. Messages give `name` as its file.
Value parseJson(std::string text, const std::string& name);
}  // namespace detail

/// Remembers how files and folders looked when they were loaded. Give it to a load in `LoadOptions::watch`.
class FileWatch {
 public:
  /// Whether any has been saved, added or deleted since. It costs a look at each: ask a few times a second.
  [[nodiscard]] bool changed() const;
  /// Notes how one looks now. It need not exist.
  void add(const std::filesystem::path& path);
  /// Takes a file as it is now for unchanged, as after the watcher has written it itself.
  void acceptChange(const std::filesystem::path& file);
  void clear() { stamps_.clear(); }

 private:
  friend Paths detail::sheetsPassedOver(const FileWatch& watch);

  std::map<std::filesystem::path, std::string> stamps_;
};

/// The files that paths stand for. A folder gives its `*.json`, `*.rules`, `*.units.csv` and `*.units.tsv` files at any
/// depth, sorted by path, less `*.schema.json`, `*.save.json` and dot-folders. Throws `LoadError` for a path that is
/// missing or cannot be read.
Paths listFiles(const Paths& paths, FileWatch* watch = nullptr);

/// A JSON file of any form, read with the same tolerance and limits as the others. Throws `LoadError`.
Value readJson(const std::filesystem::path& file);

/// JSON text. Lists and maps nested less than `expand` deep get a line for each item; with 0 it is all one line.
/// Numbers read back exactly. JSON has no form for the others: NaN and infinities become text, as do entities ("#7").
std::string toJson(const Value& value, int expand = 0);

/// Replaces a file whole or not at all, even if the process is killed or the disk fills, and keeps its owner and its
/// permissions. It writes through links, and appends to /dev/stdout. Throws `Error`, also for a read-only file.
/// Another user's file can keep its owner only by being written in place, which a kill may cut short.
/// SIGINT, SIGTERM, SIGHUP and SIGQUIT wait until it is done, and so leave no draft, unless another thread takes them.
void writeFile(const std::filesystem::path& file, std::string_view text);

}  // namespace rondel
