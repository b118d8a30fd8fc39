#include "library/folders.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <set>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace {

namespace fs = std::filesystem;

bool isWanted(const fs::directory_entry& entry) {
  std::error_code ignored;
  const std::string name = detail::folded(entry.path().filename().string());
  if (entry.is_directory(ignored)) return !name.starts_with('.');
  // macOS leaves ._ files beside the real ones, and Emacs .# files.
  const bool litter = name.starts_with("._") || name.starts_with(".#");
  return name.ends_with(".json") && !name.ends_with(".schema.json") && !name.ends_with(".save.json") && !litter &&
         !entry.is_other(ignored);
}

/// A folder's own files and folders that a load takes, sorted.
Paths childrenOf(const fs::path& folder, std::error_code& error) {
  Paths children;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (isWanted(*entry)) children.push_back(folder == "." ? entry->path().filename() : entry->path());
  }
  std::ranges::sort(children);
  return children;
}

std::string stampOf(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) {
    return formatted("{} {}", fs::last_write_time(path, error).time_since_epoch().count(), fs::file_size(path, error));
  }
  std::string stamp = "folder";
  for (const fs::path& child : childrenOf(path, error)) stamp += '/' + child.filename().string();
  return stamp;
}

std::string hintForMissing(const fs::path& path) {
  if (path.native().find('*') != std::string::npos) return "; name the folder, which stands for all its JSON files";
  std::error_code ignored;
  if (fs::is_symlink(path, ignored))
    return formatted(": it is a link to {}, which is missing", detail::quote(fs::read_symlink(path, ignored).string()));
  std::vector<std::string> names;
  for (const fs::path& sibling : childrenOf(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    if (fs::exists(sibling, ignored)) names.push_back(sibling.filename().string());
  }
  const std::vector<std::string_view> views(names.begin(), names.end());
  std::string_view likely = detail::likelySpelling(path.filename().string(), views);
  if (likely.empty()) likely = detail::likelySpelling(path.filename().string() + ".json", views);
  return likely.empty() ? "" : formatted("; did you mean {}?", detail::quote(likely));
}

}  // namespace

fs::path detail::identityOf(const fs::path& path) {
  std::error_code error;
  const fs::path identity = fs::canonical(path, error);
  return error ? path : identity;
}

Paths detail::expandPath(const fs::path& path, Place from, Report& report, FileWatch* watch) {
  const auto fail = [&](const fs::path& about, const std::string& reason) {
    if (from.source != nullptr) {
      report.error(from, formatted("cannot include {}: {}", detail::quote(about.string()), reason));
    } else {
      report.error(about.string(), reason);
    }
  };
  Paths files;
  std::set<fs::path> folders;  // A link may lead back to a folder above.
  for (Paths waiting{path}; !waiting.empty();) {
    const fs::path next = std::move(waiting.back());
    waiting.pop_back();
    if (watch != nullptr) watch->add(next);
    std::error_code error;
    const fs::file_status status = fs::status(next, error);
    if (status.type() == fs::file_type::not_found) {
      fail(next, "there is no such file or folder" + hintForMissing(next));
      continue;
    }
    if (!error && !fs::is_directory(status)) files.push_back(next);
    if (!error && fs::is_directory(status) && folders.insert(identityOf(next)).second) {
      const Paths children = childrenOf(next, error);
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    if (error) fail(next, error.message());
  }
  std::ranges::sort(files, {}, [](const fs::path& file) -> const std::string& { return file.native(); });
  return files;
}

Paths listFiles(const Paths& paths, FileWatch* watch) {
  detail::Report report;
  Paths files;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    for (fs::path& file : expandPath(path, {}, report, watch)) {
      if (seen.insert(detail::identityOf(file)).second) files.push_back(std::move(file));
    }
  }
  report.finish();
  return files;
}

void FileWatch::add(const fs::path& path) {
  if (!stamps_.contains(path)) stamps_.emplace(path, stampOf(path));
}

void FileWatch::acceptChange(const fs::path& file) {
  for (auto& [path, stamp] : stamps_) {
    std::error_code missing;
    if (fs::equivalent(path, file, missing)) stamp = stampOf(path);
  }
}

bool FileWatch::changed() const {
  return std::ranges::any_of(stamps_, [](const auto& entry) { return stampOf(entry.first) != entry.second; });
}

}  // namespace rondel
