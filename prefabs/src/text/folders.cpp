#include "text/folders.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "text/disk.hpp"
#include "text/encoding.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace {

namespace fs = std::filesystem;

bool isWanted(const fs::path& child, bool isFolder) {
  const std::string name = detail::folded(detail::pathText(child.filename()));
  if (isFolder) return !name.starts_with('.');
  // macOS leaves ._ files beside the real ones, Emacs .# files, and Excel ~$ files.
  if (name.starts_with("._") || name.starts_with(".#") || name.starts_with("~$")) return false;
  return (name.ends_with(".json") && !name.ends_with(".schema.json") && !name.ends_with(".save.json")) ||
         name.ends_with(".rules") || name.ends_with(".units.csv") || name.ends_with(".units.tsv");
}

constexpr std::string_view builtInPrefix = "rondel:";
constexpr std::string_view abilitiesLibrary = "rondel:abilities";

bool isBuiltIn(const fs::path& path) { return detail::pathText(path) == abilitiesLibrary; }

fs::path within(const fs::path& folder, const fs::path& name) { return folder == "." ? name : folder / name; }

/// Those of a folder's own files and folders that `wants(path, isFolder)`, sorted.
Paths childrenOnDisk(const fs::path& folder, std::error_code& error, bool (*wants)(const fs::path&, bool) = isWanted) {
  Paths children;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code ignored;
    if (wants(entry->path(), entry->is_directory(ignored)) && !entry->is_other(ignored))
      children.push_back(within(folder, entry->path().filename()));
  }
  std::ranges::sort(children);
  return children;
}

/// As archives made on Windows, and people, write them.
fs::path withSlashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return detail::pathFromText(path);
}

/// It stops once it has more than `limit` bytes. Empty, with `errno` set, if it fails.
std::optional<std::string> readFromDisk(const fs::path& file, std::size_t limit) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;

  // In pieces, as a pipe has no size to ask for.
  std::string bytes;
  std::error_code hasNoSize;
  const std::uintmax_t size = fs::file_size(file, hasNoSize);
  if (!hasNoSize && size <= limit) bytes.reserve(static_cast<std::size_t>(size));
  std::array<char, 16384> piece{};
  while (bytes.size() <= limit && (stream.read(piece.data(), piece.size()) || stream.gcount() > 0))
    bytes.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
  return stream.bad() ? std::nullopt : std::optional(std::move(bytes));
}

std::string stampOf(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return detail::stampOnDisk(path);
  std::string stamp = "folder";
  for (const fs::path& child : childrenOnDisk(path, error)) stamp += '/' + detail::pathText(child.filename());
  return stamp;
}

}  // namespace

namespace detail {

Folders::Folders(const LoadOptions& options, Report& report)
    : report_(&report),
      own_(options.files),
      usesDisk_(own_ == nullptr || own_->overlaysDisk()),
      watch_(usesDisk_ ? options.watch : nullptr) {
  if (own_ == nullptr) return;
  ownFolders_.try_emplace("/");
  for (const fs::path& file : own_->paths()) {
    fs::path inner = identityOf(file);
    // A zip file lists its folders too.
    if (withSlashes(detail::pathText(file)).has_filename()) ownFiles_.emplace(inner, file);
    while (inner.has_filename() && ownFolders_[inner.parent_path()].insert(inner.filename()).second)
      inner = inner.parent_path();
  }
}

fs::path Folders::identityOf(const fs::path& path) const {
  if (isBuiltIn(path)) return path;
  if (usesDisk_) return identityOnDisk(path);
  return ("/" / withSlashes(detail::pathText(path)) / "").lexically_normal().parent_path();
}

fs::path Folders::namedIn(const fs::path& file, std::string written) const {
  if (written == abilitiesLibrary) return written;
  const fs::path path = file.parent_path() / withSlashes(std::move(written));
  const fs::path tidy = path.lexically_normal();
  // Tidying is only for messages: past a link, ".." leads elsewhere than it seems to.
  return identityOf(path) == path || identityOf(tidy) == identityOf(path) ? tidy : path;
}

fs::file_type Folders::typeOf(const fs::path& path, std::error_code& error) const {
  if (own_ != nullptr && ownFolders_.contains(identityOf(path))) return fs::file_type::directory;
  if (own_ != nullptr && ownFiles_.contains(identityOf(path))) return fs::file_type::regular;
  return usesDisk_ ? fs::status(path, error).type() : fs::file_type::not_found;
}

Paths Folders::childrenOf(const fs::path& folder, std::error_code& error) const {
  Paths children = usesDisk_ ? childrenOnDisk(folder, error) : Paths();
  const auto known = own_ != nullptr ? ownFolders_.find(identityOf(folder)) : ownFolders_.end();
  if (known == ownFolders_.end()) return children;
  error.clear();
  for (const fs::path& name : known->second) {
    const fs::file_type type = typeOf(folder / name, error);
    if (type != fs::file_type::not_found && isWanted(name, type == fs::file_type::directory) &&
        (!usesDisk_ || std::ranges::count(children, within(folder, name)) == 0))
      children.push_back(within(folder, name));
  }
  return children;
}

std::string Folders::hintForMissing(const fs::path& path) const {
  if (detail::pathText(path).find('*') != std::string::npos) return "; name the folder, which stands for all its files";
  if (folded(detail::pathText(path.filename())).starts_with(builtInPrefix))
    return formatted("; the library that is built in is {}", quote(abilitiesLibrary));
  std::error_code ignored;
  if (usesDisk_ && fs::is_symlink(path, ignored))
    return formatted(": it is a link to {}, which is missing",
                     quote(detail::pathText(fs::read_symlink(path, ignored))));
  std::vector<std::string> names;
  for (const fs::path& sibling : childrenOf(path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    if (typeOf(sibling, ignored) != fs::file_type::not_found) names.push_back(detail::pathText(sibling.filename()));
  }
  const std::vector<std::string_view> views(names.begin(), names.end());
  std::string_view likely = likelySpelling(detail::pathText(path.filename()), views);
  for (const char* ending : {".json", ".rules"}) {
    if (likely.empty()) likely = likelySpelling(detail::pathText(path.filename()) + ending, views);
  }
  if (likely.empty() && path.filename() == abilitiesLibrary.substr(builtInPrefix.size())) likely = abilitiesLibrary;
  return likely.empty() ? "" : formatted("; did you mean {}?", quote(likely));
}

Paths Folders::expand(const fs::path& path, Place from) const {
  if (isBuiltIn(path)) return {path};
  const auto fail = [&](const fs::path& about, const std::string& reason) {
    if (from.source != nullptr) {
      report_->error(from, formatted("cannot include {}: {}", quote(detail::pathText(about)), reason));
    } else {
      report_->error(detail::pathText(about), reason);
    }
  };

  Paths files;
  std::set<fs::path> folders;  // A link may lead back to a folder above.
  for (Paths waiting{path}; !waiting.empty();) {
    const fs::path next = std::move(waiting.back());
    waiting.pop_back();
    if (watch_ != nullptr) watch_->add(next);
    std::error_code error;
    const fs::file_type type = typeOf(next, error);
    if (type == fs::file_type::not_found) {
      fail(next, "there is no such file or folder" + hintForMissing(next));
      continue;
    }
    if (!error && type != fs::file_type::directory) {
      files.push_back(next);
    } else if (!error && folders.insert(identityOf(next)).second) {
      const Paths children = childrenOf(next, error);
      waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    if (error) fail(next, error.message());
  }
  std::ranges::sort(files, {}, portablePathText);
  return files;
}

std::optional<std::string> Folders::read(const fs::path& file, Place from, std::size_t limit) const {
  if (isBuiltIn(file)) return std::string(builtInLibrary("abilities.rules"));
  if (watch_ != nullptr) watch_->add(file);
  std::optional<std::string> bytes;
  std::string fault;
  if (const auto known = own_ != nullptr ? ownFiles_.find(identityOf(file)) : ownFiles_.end();
      known != ownFiles_.end()) {
    bytes = own_->read(known->second);
    if (!bytes) fault = "the game's reader has failed";
  } else if (usesDisk_) {
    bytes = readFromDisk(file, limit);
    if (!bytes) fault = std::generic_category().message(errno);
  } else {
    fault = "there is no such file";
  }
  if (bytes && bytes->size() > limit) fault = formatted("it is over the limit of {} MiB for one file", limit >> 20U);
  if (fault.empty()) return bytes;

  if (from.source != nullptr) {
    report_->error(from, formatted("cannot read {}: {}", quote(detail::pathText(file)), fault));
  } else {
    report_->error(detail::pathText(file), "cannot read it: " + fault);
  }
  return std::nullopt;
}

std::unique_ptr<Document> Folders::readDocument(const fs::path& file, Place from, std::size_t limit) const {
  std::optional<std::string> bytes = read(file, from, limit);
  return bytes ? parseDocument(*std::move(bytes), detail::pathText(file), *report_) : nullptr;
}

bool isGivenByFolder(const fs::path& file) { return isWanted(file, false); }

bool isSheet(const fs::path& file) {
  const std::string ending = folded(detail::pathText(file.extension()));
  return ending == ".csv" || ending == ".tsv";
}

bool isRulesFile(const fs::path& file) {
  return isBuiltIn(file) || folded(detail::pathText(file.extension())) == ".rules";
}

Paths sheetsPassedOver(const FileWatch& watch) {
  std::set<fs::path> known;
  for (const auto& entry : watch.stamps_) known.insert(identityOnDisk(entry.first));
  const auto wants = [](const fs::path& child, bool isFolder) {
    return !isFolder && isSheet(child) && !detail::pathText(child.filename()).starts_with('.');
  };
  Paths sheets;
  for (const auto& entry : watch.stamps_) {
    std::error_code isNoFolder;
    for (const fs::path& sheet : childrenOnDisk(entry.first, isNoFolder, wants)) {
      if (known.insert(identityOnDisk(sheet)).second) sheets.push_back(sheet);
    }
  }
  return sheets;
}

Diagnostic notePassedOver(const fs::path& sheet) {
  return {.severity = Diagnostic::Severity::warning,
          .message = formatted(
              "{} is passed over: a folder gives only the sheets that are called *.units.csv. Rename it, or include it",
              pathText(sheet)),
          .isNote = true};
}

Value parseJson(std::string text, const std::string& name) {
  Report report;
  const auto document = parseDocument(std::move(text), name, report);
  report.finish();
  return Json(*document).value();
}

std::string foldedContents(const fs::path& file) {
  std::string text = folded(decodeText(readFromDisk(file, std::size_t{1} << 20U).value_or("")).text);
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
  return text;
}

}  // namespace detail

Paths listFiles(const Paths& paths, FileWatch* watch) {
  detail::Report report;
  const detail::Folders folders({.watch = watch}, report);
  Paths files;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    for (fs::path& file : folders.expand(path)) {
      if (seen.insert(detail::identityOnDisk(file)).second) files.push_back(std::move(file));
    }
  }
  report.finish();
  return files;
}

Value readJson(const fs::path& file) {
  detail::Report report;
  const auto document = detail::Folders({}, report).readDocument(file);
  report.finish();
  return detail::Json(*document).value();
}

Paths MemoryFiles::paths() const {
  Paths all;
  for (const auto& entry : files_) all.push_back(entry.first);
  return all;
}

std::optional<std::string> MemoryFiles::read(const fs::path& file) const {
  const auto found = files_.find(file);
  return found != files_.end() ? std::optional(found->second) : std::nullopt;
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
