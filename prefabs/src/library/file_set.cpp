#include "library/file_set.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "rules/syntax/rules_file.hpp"
#include "sheets/sheets.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace detail {
namespace {

namespace fs = std::filesystem;

/// Checked before all else, as the rest of a newer file would only give puzzling errors.
bool isReadable(const Reader& reader, Json root) {
  if (memberLike(root, "format") && memberLike(root, "blocks")) {
    reader.report().error(root.place(),
                          "this is a save, not a library or a scenario: use --load, and name it *.save.json");
    return false;
  }
  if (memberLike(root, "fingerprint") && memberLike(root, "shard")) {
    reader.report().error(root.place(),
                          formatted("this is a {}'s result, not a library or a scenario: keep it in another folder",
                                    memberLike(root, "wins") ? "duel" : "study"));
    return false;
  }
  const Json version = memberLike(root, "version");
  return !version || reader.isKnownVersion(version, formatVersion);
}

/// Where definitions stand at the top level, says once where they go. The report then has no more to say of their
/// places.
void reportStrayDefinitions(const Reader& reader, Json root) {
  if (!root.isObject()) return;
  std::vector<Json> strays;
  for (const Json member : root) {
    const std::string key = folded(member.key());
    const bool isOwnKey = key == "doc" || key == "seed" || key == "version" || key == "$schema";
    if (member.isObject() && !isOwnKey && likelySpelling(key, fileKeys).empty()) strays.push_back(member);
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
                     "$schema", "tables", "functions", "world", "stats", "measures", "retired", "choices", "position",
                     "parameters", "expect");
}

}  // namespace

void FileSet::add(const fs::path& path) {
  expand(path, {});
  work();
}

void FileSet::add(const fs::path& file, std::string text) {
  seen_.insert(folders_.identityOf(file));
  open(file, parse(file, std::move(text)));
  work();
}

void FileSet::expand(const fs::path& path, Place from) {
  const std::size_t errors = reader_.report().errors();
  const Paths files = folders_.expand(path, from);
  complete_ = complete_ && reader_.report().errors() == errors;
  for (auto file = files.rbegin(); file != files.rend(); ++file) tasks_.push_back({*file, from, {}});
}

std::unique_ptr<Document> FileSet::parse(const fs::path& path, std::string bytes) const {
  return (isRulesFile(path) ? lang::parseRulesFile : parseDocument)(std::move(bytes), pathText(path), reader_.report());
}

void FileSet::open(const fs::path& path, std::unique_ptr<Document> document) {
  if (!document || !isReadable(reader_, Json(*document))) {
    complete_ = false;
    return;
  }
  const std::size_t errors = reader_.report().errors();
  const auto [steps, doc, include, events, components, prefabs, seed, version, schema, tables, functions, world, stats,
              measures, retired, choices, position, parameters, expect] = topLevel(reader_, Json(*document));
  const std::vector<Json> includes = reader_.texts(include, "\"include\"");
  complete_ = complete_ && reader_.report().errors() == errors;
  (void)reader_.text(schema, "\"$schema\"");

  for (const Json part : {measures, parameters, expect}) {
    if (part && !steps)
      reader_.report().error(part.keyPlace(), formatted(R"({} {} for a scenario, and this file has no "steps")",
                                                        quote(part.key()), part.key().ends_with('s') ? "are" : "is"));
  }
  std::shared_ptr<const Source> source = document->source;
  tasks_.push_back({path,
                    {},
                    {std::move(source),
                     std::move(document),
                     {},
                     reader_.text(doc, "\"doc\"").value_or(""),
                     events,
                     components,
                     prefabs,
                     seed,
                     steps,
                     withSheets(tables, path),
                     functions,
                     world,
                     stats,
                     measures,
                     retired,
                     choices,
                     position,
                     parameters,
                     expect}});
  for (auto item = includes.rbegin(); item != includes.rend(); ++item) {
    if (item->text().empty() || item->text().find('\0') != std::string_view::npos) {
      reader_.mismatch(*item, "an include", "the name of a file or a folder");
    } else {
      expand(folders_.namedIn(path, std::string(item->text())), item->place());
    }
  }
}

void FileSet::openSheet(const fs::path& path, std::optional<std::string> bytes) {
  std::optional<Grid> sheet =
      bytes ? readPrefabGrid(*std::move(bytes), pathText(path), reader_.report()) : std::nullopt;
  complete_ = complete_ && sheet;
  if (sheet) files_.push_back({.source = sheet->source(), .sheet = std::move(sheet)});
}

JsonTree FileSet::readTableSheet(Json table, const fs::path& path) {
  Report& report = reader_.report();
  const std::size_t errors = report.errors();
  const TableOptions options = readTableOptions(table, reader_);
  if (report.errors() == errors) {
    const fs::path file = folders_.namedIn(path, std::string(options.file.text()));
    std::optional<std::string> bytes = folders_.read(file, options.file.place());
    if (const auto sheet = bytes ? readTableGrid(*std::move(bytes), pathText(file), report) : std::nullopt) {
      tableSources_.push_back(sheet->source());
      JsonTree read = tableIn(*sheet, options, reader_);
      if (report.errors() == errors) return read;
    }
  }
  // Text is no table, so no rule is blamed for using it.
  report.silence(table.place());
  return {"", table.place()};
}

Json FileSet::withSheets(Json tables, const fs::path& path) {
  if (!tables || !tables.isObject()) return tables;
  bool hasSheets = false;
  for (const Json table : tables) hasSheets = hasSheets || namesSheet(table);
  if (!hasSheets) return tables;

  DocumentBuilder builder(tables.place());
  for (const Json table : tables) {
    JsonTree read = namesSheet(table) ? readTableSheet(table, path) : JsonTree(table);
    read.key = table.key();
    read.keyPlace = table.keyPlace();
    builder.add(read);
  }
  return Json(*tables_.emplace_back(builder.finish()));
}

// With a stack of its own, as a chain of includes may be of any length.
void FileSet::work() {
  while (!tasks_.empty()) {
    Task task = std::move(tasks_.back());
    tasks_.pop_back();
    if (task.file.source) {
      files_.push_back(std::move(task.file));
    } else if (!seen_.insert(folders_.identityOf(task.path)).second) {
      continue;
    } else if (isSheet(task.path)) {
      openSheet(task.path, folders_.read(task.path, task.from));
    } else {
      const std::size_t limit = isRulesFile(task.path) ? lang::largestRulesFile : largestFile;
      std::optional<std::string> bytes = folders_.read(task.path, task.from, limit);
      open(task.path, bytes ? parse(task.path, *std::move(bytes)) : nullptr);
    }
  }
}

}  // namespace detail

bool detail::isScenario(const std::filesystem::path& file) {
  if (isSheet(file) || isRulesFile(file)) return false;
  detail::Report report;
  const detail::Reader reader(report);
  const auto document = Folders({}, report).readDocument(file);
  const bool readable = document && detail::isReadable(reader, detail::Json(*document));
  const detail::Json steps = readable ? detail::topLevel(reader, detail::Json(*document)).front() : detail::Json();
  // A misspelt "steps" must not turn a test into a library that is passed over.
  if (!steps) report.finish();
  return static_cast<bool>(steps);
}

}  // namespace rondel
