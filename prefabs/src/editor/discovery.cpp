#include "editor/discovery.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "text/disk.hpp"
#include "text/encoding.hpp"
#include "text/written_text.hpp"

namespace rondel::detail {
namespace {

namespace fs = std::filesystem;

/// Calls `visit(key, offset of its value)` for each member of the object that starts there, as far as can be told.
template <class Visit>
void forKeysOf(std::string_view text, std::size_t start, Visit visit) {
  if (!text.substr(start).starts_with('{')) return;
  for (std::size_t at = skipBlanks(text, start + 1); at < text.size() && text[at] != '}';) {
    const std::size_t end = endOfValue(text, at);
    const std::size_t next = skipBlanks(text, end);
    if (text[at] == '"' && text.substr(next).starts_with(':'))
      visit(folded(text.substr(at + 1, end - at - 2)), skipBlanks(text, next + 1));
    at = next;
  }
}

/// Whether it has been put there by a package manager or a build, and is only a copy if it is Rondel's at all.
bool isGenerated(const fs::path& file, const fs::path& root) {
  std::error_code ignored;
  for (fs::path folder = file.parent_path(); folder != root && folder.has_relative_path();
       folder = folder.parent_path()) {
    if (folder.filename() == "node_modules" || fs::exists(folder / "CMakeCache.txt", ignored)) return true;
  }
  return false;
}

Paths filesUnder(const fs::path& path, const LoadOptions& options) {
  Paths files;
  std::vector<Diagnostic> unheard;
  catchInto(unheard, [&] {
    Report report;
    files = Folders(options, report).expand(path);
  });
  return files;
}

}  // namespace

Discovery::Role Discovery::roleIn(std::string_view text, Role before) {
  const std::size_t start = skipBlanks(text, 0);
  bool hasSteps = before == Role::scenario && text.find("\"steps\"") != std::string_view::npos;
  bool isSure = before != Role::foreign;
  int lead = text.substr(start).starts_with('[') ? -1 : 0;
  bool hasKeys = lead != 0;
  forKeysOf(text, start, [&](const std::string& key, std::size_t value) {
    if (key == "doc" || key == "seed" || key == "version" || key == "$schema") return;
    hasKeys = true;
    hasSteps = hasSteps || key == "steps";
    isSure = isSure || key == "prefabs";
    bool isOwn = !likelySpelling(key, fileKeys).empty();
    // A unit that stands outside "prefabs" is a mistake that should be told of.
    if (!isOwn)
      forKeysOf(text, value, [&](const std::string& inner, std::size_t) { isOwn = isOwn || inner == "components"; });
    lead += isOwn ? 1 : -1;
  });
  if (hasKeys && !isSure && lead < (hasSteps ? 0 : 1)) return Role::foreign;
  return hasSteps ? Role::scenario : Role::library;
}

Discovery::Role Discovery::roleOf(const fs::path& file, const Texts& texts) {
  if (isSheet(file) || isRulesFile(file)) return Role::library;
  Known& known = known_[file];
  if (const auto open = texts.find(identityOnDisk(file)); open != texts.end()) {
    // Only while a file is being typed in does it keep its role.
    if (known.text.lock() != open->second) known = {roleIn(*open->second, known.role), open->second};
  } else if (std::string stamp = stampOnDisk(file); stamp != known.stamp) {
    Report unheard;
    known = {
        roleIn(decodeText(Folders({}, unheard).read(file).value_or("[")).text, Role::foreign), {}, std::move(stamp)};
  }
  return known.role;
}

void Discovery::setGames(std::vector<Game> games) {
  games_ = std::move(games);
  files_.clear();
}

void Discovery::list(const Texts& texts) {
  const TextsOverDisk overlay(texts);
  openWhenListed_ = overlay.paths();
  watch_.clear();
  files_.clear();
  std::set<fs::path> seen;
  for (const Game& game : games_) {
    Paths& files = files_.emplace_back();
    for (const fs::path& path : game.paths) {
      for (fs::path& file : filesUnder(path, {.watch = &watch_, .files = &overlay})) {
        if ((!game.isChoosy || !isGenerated(file, path)) && seen.insert(identityOnDisk(file)).second)
          files.push_back(std::move(file));
      }
    }
  }
  std::erase_if(known_, [&](const auto& entry) { return !seen.contains(entry.first) && !texts.contains(entry.first); });
}

std::vector<LoadPlan> Discovery::plans(const Texts& texts, bool rescans) {
  if (files_.size() != games_.size() || TextsOverDisk(texts).paths() != openWhenListed_ ||
      (rescans && watch_.changed()))
    list(texts);
  std::vector<LoadPlan> all;
  for (std::size_t index = 0; index < games_.size(); ++index) {
    Inputs inputs;
    for (const fs::path& file : files_[index]) {
      const Role role = roleOf(file, texts);
      if (role != Role::foreign || !games_[index].isChoosy)
        (role == Role::scenario ? inputs.scenarios : inputs.libraries).push_back(file);
    }
    if (!inputs.libraries.empty()) all.push_back({games_[index].paths.front() / "", false, inputs});
    for (const fs::path& scenario : inputs.scenarios) all.push_back({scenario, true});
  }
  return all;
}

std::optional<LoadPlan> Discovery::planOfItsOwn(const fs::path& file, const Texts& texts) {
  const Role role = isGivenByFolder(file) ? roleOf(file, texts) : Role::foreign;
  if (role == Role::foreign) return std::nullopt;
  return role == Role::scenario ? LoadPlan{file, true} : LoadPlan{file, false, {{file}}};
}

}  // namespace rondel::detail
