#include "library/file_set.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "library/folders.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace detail {
namespace {

namespace fs = std::filesystem;

Json memberLike(Json object, std::string_view key) {
  if (!object.isObject()) return {};
  for (const Json member : object) {
    if (folded(member.key()) == key) return member;
  }
  return {};
}

/// Checked before all else, as the rest of a newer file would only give puzzling errors.
bool isReadable(const Reader& reader, Json root) {
  if (memberLike(root, "format") && memberLike(root, "blocks")) {
    reader.report().error(root.place(),
                          "this is a save, not a library or a scenario: use --load, and name it *.save.json");
    return false;
  }
  if (memberLike(root, "fingerprint") && memberLike(root, "wins")) {
    reader.report().error(root.place(),
                          "this is a duel's result, not a library or a scenario: keep it in another folder");
    return false;
  }
  const Json version = memberLike(root, "version");
  return !version || reader.isKnownVersion(version, formatVersion);
}

/// Where definitions stand at the top level, says once where they go. The report then has no more to say of their
/// places.
void reportStrayDefinitions(const Reader& reader, Json root) {
  constexpr std::array<std::string_view, 9> holders{"prefabs", "components", "events", "steps", "include",
                                                    "tables",  "functions",  "world",  "stats"};
  if (!root.isObject()) return;
  std::vector<Json> strays;
  for (const Json member : root) {
    const std::string key = folded(member.key());
    const bool isOwnKey = key == "doc" || key == "seed" || key == "version" || key == "$schema";
    if (member.isObject() && !isOwnKey && likelySpelling(key, holders).empty()) strays.push_back(member);
  }
  if (strays.empty()) return;
  const Json first = strays.front();
  const bool isComponent = memberLike(first, "rules") || memberLike(first, "fields");
  const std::string others = strays.size() > 1 ? formatted(", and {} more like it", strays.size() - 1) : "";
  reader.report().error(
      first.keyPlace(),
      formatted(R"(unknown key {0} in the file{1}: {2} go under "{3}", as in {{"{3}": {{{0}: ...}}}})",
                quote(first.key()), others, isComponent ? "components" : "units",
                isComponent ? "components" : "prefabs"));
  for (const Json stray : strays) reader.report().silence(stray.keyPlace());
}

auto topLevel(const Reader& reader, Json root) {
  reportStrayDefinitions(reader, root);
  return reader.keys(root, "the file", "steps", "doc", "include", "events", "components", "prefabs", "seed", "version",
                     "$schema", "tables", "functions", "world", "stats");
}

fs::path includedPath(const fs::path& includer, std::string written) {
  std::ranges::replace(written, '\\', '/');  // As typed on Windows.
  const fs::path path = includer.parent_path() / written;
  const fs::path tidy = path.lexically_normal();
  // Tidying is only for messages: past a link, ".." leads elsewhere than it seems to.
  return identityOf(path) == path || identityOf(tidy) == identityOf(path) ? tidy : path;
}

}  // namespace

void FileSet::add(const fs::path& path) {
  expand(path, {});
  work();
}

void FileSet::add(const fs::path& file, std::string text) {
  seen_.insert(identityOf(file));
  open(file, parseDocument(std::move(text), file.string(), reader_.report()));
  work();
}

void FileSet::expand(const fs::path& path, Place from) {
  const std::size_t errors = reader_.report().errors();
  const Paths files = expandPath(path, from, reader_.report(), watch_);
  complete_ = complete_ && reader_.report().errors() == errors;
  for (auto file = files.rbegin(); file != files.rend(); ++file) tasks_.push_back({*file, from, {}});
}

void FileSet::open(const fs::path& path, std::unique_ptr<Document> document) {
  if (!document || !isReadable(reader_, Json(*document))) {
    complete_ = false;
    return;
  }
  const std::size_t errors = reader_.report().errors();
  const auto [steps, doc, include, events, components, prefabs, seed, version, schema, tables, functions, world,
              stats] = topLevel(reader_, Json(*document));
  const std::vector<Json> includes = reader_.texts(include, "\"include\"");
  complete_ = complete_ && reader_.report().errors() == errors;
  (void)reader_.text(schema, "\"$schema\"");

  tasks_.push_back({path,
                    {},
                    {std::move(document), reader_.text(doc, "\"doc\"").value_or(""), events, components, prefabs, seed,
                     steps, tables, functions, world, stats}});
  for (auto item = includes.rbegin(); item != includes.rend(); ++item) {
    if (item->text().empty() || item->text().find('\0') != std::string_view::npos) {
      reader_.mismatch(*item, "an include", "the name of a file or a folder");
    } else {
      expand(includedPath(path, std::string(item->text())), item->place());
    }
  }
}

// With a stack of its own, as a chain of includes may be of any length.
void FileSet::work() {
  while (!tasks_.empty()) {
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    if (task.file.document) {
      files_.push_back(std::move(task.file));
    } else if (seen_.insert(identityOf(task.path)).second) {
      open(task.path, readDocument(task.path, reader_.report(), task.from));
    }
  }
}

}  // namespace detail

bool detail::isScenario(const std::filesystem::path& file) {
  detail::Report report;
  const detail::Reader reader(report);
  const auto document = readDocument(file, report);
  const bool readable = document && detail::isReadable(reader, detail::Json(*document));
  const detail::Json steps = readable ? detail::topLevel(reader, detail::Json(*document)).front() : detail::Json();
  // A misspelt "steps" must not turn a test into a library that is passed over.
  if (!steps) report.finish();
  return static_cast<bool>(steps);
}

}  // namespace rondel
