#include <rondel/prefabs/detail/workspace.hpp>

#include "editor/completion.hpp"
#include "editor/loads.hpp"
#include "editor/rename.hpp"
#include "editor/subject.hpp"
#include "editor/uses.hpp"
#include "text/disk.hpp"

namespace rondel::detail {
namespace {

/// A position in a file, and the load that knows the names there.
class Spot {
 public:
  Spot(Loads& loads, const std::filesystem::path& file, TextPosition position = {})
      : names(loads.namesFor(file)), source(names ? names->sourceOf(file) : nullptr) {
    if (source == nullptr) return;
    offset = view.emplace(*names, *source, loads.texts()).offsetOf(position);
    mention = offset ? names->mentionAt(*source, *offset) : nullptr;
  }

  std::shared_ptr<const Analysis> names;
  const Source* source;
  std::optional<FileView> view;
  std::optional<std::size_t> offset;
  const Mention* mention = nullptr;
};

Paths identitiesOf(Paths paths) {
  for (std::filesystem::path& path : paths) path = Workspace::identityOf(path);
  return paths;
}

}  // namespace

Workspace::Workspace(const Registry& registry) : loads_(std::make_unique<Loads>(registry)) {}

Workspace::~Workspace() = default;

std::filesystem::path Workspace::identityOf(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  std::error_code ignored;
  if (std::filesystem::exists(whole, ignored) || !whole.has_relative_path()) return identityOnDisk(whole);
  return (identityOf(whole.parent_path()) / whole.filename()).lexically_normal();
}

void Workspace::setFolders(const Paths& folders) {
  std::vector<Discovery::Game> games;
  for (const std::filesystem::path& folder : identitiesOf(folders)) games.push_back({{folder}});
  loads_->setGames(std::move(games));
}

void Workspace::setPaths(const Paths& paths) { loads_->setGames({{identitiesOf(paths), false}}); }

void Workspace::rescan() { loads_->rescan(); }

void Workspace::setText(const std::filesystem::path& file, std::string text) {
  loads_->setText(file, std::make_shared<const std::string>(std::move(text)));
}

void Workspace::edit(const std::filesystem::path& file, TextRange range, std::string_view text) {
  const Texts open = loads_->texts();
  if (!open.contains(file)) throw Error("this file is not open: " + pathText(file));
  const std::string_view old = *open.at(file);
  const std::size_t begin = offsetIn(old, std::min(range.begin, range.end));
  const std::size_t end = offsetIn(old, std::max(range.begin, range.end));
  std::string changed;
  changed.reserve(old.size() - (end - begin) + text.size());
  setText(file, std::move(changed.append(old.substr(0, begin)).append(text).append(old.substr(end))));
}

void Workspace::close(const std::filesystem::path& file) { loads_->setText(file, nullptr); }

Problems Workspace::check() { return loads_->check(); }

void Workspace::catchUp() {
  for (const auto& entry : loads_->texts()) loads_->namesFor(entry.first);
}

std::vector<Problem> Workspace::problemsIn(const std::filesystem::path& file) { return loads_->check(file)[file]; }

Completions Workspace::complete(const std::filesystem::path& file, TextPosition position) {
  const Texts open = loads_->texts();
  const std::shared_ptr<const Analysis> names = loads_->recentNamesFor(file);
  const Source* source = names ? names->sourceOf(file) : nullptr;
  if (!names || (source == nullptr && !open.contains(file))) return {};
  return completionsAt(*names, file, open.contains(file) ? *open.at(file) : source->text(), position);
}

std::optional<Subject> Workspace::subjectAt(const std::filesystem::path& file, TextPosition position) {
  const Spot spot(*loads_, file, position);
  return spot.offset ? findSubject(*spot.names, *spot.source, *spot.view, *spot.offset) : std::nullopt;
}

std::vector<FileRange> Workspace::definitions(const std::filesystem::path& file, TextPosition position) {
  const Spot spot(*loads_, file, position);
  if (spot.mention == nullptr) return {};
  std::vector<FileRange> found;
  for (const Mention& one : spot.names->mentions()) {
    if (one.key != spot.mention->key || one.role != Mention::Role::definition) continue;
    const std::filesystem::path& own = spot.names->files.at(one.source);
    const std::optional<TextRange> range =
        FileView(*spot.names, *one.source, loads_->texts()).rangeOf({one.begin, one.end});
    if (range && !isBuiltInFile(own)) found.push_back({own, *range});
  }
  return found;
}

std::vector<FileRange> Workspace::references(const std::filesystem::path& file, TextPosition position,
                                             bool withDefinitions) {
  const Spot spot(*loads_, file, position);
  if (spot.mention == nullptr) return {};
  const Texts open = loads_->texts();
  std::map<std::filesystem::path, FileView> views;
  std::vector<FileRange> found;
  const Uses uses = findUses(*loads_, *spot.names, *spot.mention, [&](const Analysis& names) {
    for (const auto& [source, own] : names.files) views.try_emplace(own, names, *source, open);
  });
  for (const auto& [where, use] : uses.all) {
    const auto view = views.find(where.first);
    if (view == views.end() || isBuiltInFile(where.first) || use.role == Mention::Role::doubtful ||
        (use.role == Mention::Role::definition && !withDefinitions))
      continue;
    if (const std::optional<TextRange> range = view->second.rangeOf(use.bytes)) found.push_back({where.first, *range});
  }
  return found;
}

std::vector<OutlineItem> Workspace::outline(const std::filesystem::path& file) {
  const Spot spot(*loads_, file);
  return spot.view ? outlineOf(*spot.names, *spot.source, *spot.view) : std::vector<OutlineItem>();
}

std::optional<Subject> Workspace::renamable(const std::filesystem::path& file, TextPosition position) {
  const Spot spot(*loads_, file, position);
  if (spot.mention == nullptr) return std::nullopt;
  requireRenamable(loads_->registry, *spot.names, *spot.mention);
  return findSubject(*spot.names, *spot.source, *spot.view, *spot.offset);
}

Renaming Workspace::rename(const std::filesystem::path& file, TextPosition position, std::string_view name,
                           bool addsWas) {
  const Spot spot(*loads_, file, position);
  if (spot.mention == nullptr) throw Error("there is no name here that can be renamed");
  return planRenaming(*loads_, *spot.names, *spot.mention, name, addsWas);
}

}  // namespace rondel::detail
