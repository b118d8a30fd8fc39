#pragma once

#include <rondel/prefabs/library.hpp>

#include "text/json.hpp"

namespace rondel::detail {

/// A file of prefabs/libraries, as it was at build time.
std::string_view builtInLibrary(std::string_view name);

/// Where the files of one load come from: the disk, or `LoadOptions::files`. Each call reports what is wrong at `from`,
/// which is the include that names the path, if any.
class Folders {
 public:
  Folders(const LoadOptions& options, Report& report);

  /// The files that one path stands for.
  [[nodiscard]] Paths expand(const std::filesystem::path& path, Place from = {}) const;
  /// One path for all the names of one file.
  [[nodiscard]] std::filesystem::path identityOf(const std::filesystem::path& path) const;
  /// The path that one file means by `written`.
  [[nodiscard]] std::filesystem::path namedIn(const std::filesystem::path& file, std::string written) const;

  [[nodiscard]] std::optional<std::string> read(const std::filesystem::path& file, Place from = {},
                                                std::size_t limit = largestFile) const;
  /// Null if it cannot be read, or is not JSON.
  [[nodiscard]] std::unique_ptr<Document> readDocument(const std::filesystem::path& file, Place from = {},
                                                       std::size_t limit = largestFile) const;

 private:
  [[nodiscard]] std::filesystem::file_type typeOf(const std::filesystem::path& path, std::error_code& error) const;
  [[nodiscard]] Paths childrenOf(const std::filesystem::path& folder, std::error_code& error) const;
  [[nodiscard]] std::string hintForMissing(const std::filesystem::path& path) const;

  Report* report_;
  const LoadOptions::Files* own_;
  bool usesDisk_;
  FileWatch* watch_;
  /// What the game's reader calls each of its files, and what is in each of its folders, by their identities.
  std::map<std::filesystem::path, std::filesystem::path> ownFiles_;
  std::map<std::filesystem::path, std::set<std::filesystem::path>> ownFolders_;
};

}  // namespace rondel::detail
