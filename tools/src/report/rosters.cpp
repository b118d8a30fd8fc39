#include "report/rosters.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <set>

namespace rondel::detail {
namespace {

std::vector<Roster> withoutRepeats(std::vector<Roster> rosters) {
  std::vector<Roster> kept;
  std::set<std::pair<std::filesystem::path, std::string>> seen;
  for (Roster& roster : rosters) {
    const std::size_t known = seen.size();
    for (const Prefab& prefab : roster.library.prefabs()) {
      std::error_code ignored;  // A pipe has no such path, and only one roster can hold it.
      const std::string file = explain(roster.library, prefab.name()).where.file();
      seen.emplace(std::filesystem::weakly_canonical(pathFromText(file), ignored), prefab.name());
    }
    if (seen.size() > known) kept.push_back(std::move(roster));
  }
  return kept;
}

/// With `byMention`, one elsewhere that speaks of a place in this file.
bool hasError(const std::filesystem::path& file, const LoadError& error, bool byMention) {
  return std::ranges::any_of(error.diagnostics(), [&](const Diagnostic& one) {
    if (one.severity != Diagnostic::Severity::error) return false;
    return byMention ? one.message.find(pathText(file.lexically_normal()) + ':') != std::string::npos
                     : pathFromText(one.where.file()).lexically_normal() == file.lexically_normal();
  });
}

}  // namespace

bool anyHas(const Library& library, Name component) {
  return std::ranges::any_of(library.prefabs(), [&](const Prefab& one) { return one.findPart(component) != nullptr; });
}

bool hasFights(const Library& library) { return anyHas(library, "Attack") && anyHas(library, "Life"); }

std::vector<Roster> splitIntoRosters(const Registry& registry, Paths files, const LoadOptions& options,
                                     Paths& leftOver) {
  std::vector<Roster> rosters;
  while (true) {
    try {
      Registry own = registry;
      if (files.empty()) return rosters;
      rosters.push_back({files, loadLibrary(own, files, options)});
      files = std::exchange(leftOver, {});
    } catch (const LoadError& error) {
      // Those with an error wait for the next roster. If that is in an included file, those that it clashes with do.
      auto faulty = std::stable_partition(files.begin(), files.end(),
                                          [&](const auto& file) { return !hasError(file, error, false); });
      if (faulty == files.end())
        faulty = std::stable_partition(files.begin(), files.end(),
                                       [&](const auto& file) { return !hasError(file, error, true); });
      if (faulty == files.end()) faulty = files.begin();
      leftOver.insert(leftOver.end(), faulty, files.end());
      files.erase(faulty, files.end());
    }
  }
}

std::vector<Roster> joinRosters(const Registry& registry, std::vector<Roster> rosters) {
  rosters = withoutRepeats(std::move(rosters));
  Paths files;
  for (const Roster& roster : rosters) files.insert(files.end(), roster.files.begin(), roster.files.end());
  const auto isPipe = [](const std::filesystem::path& file) { return !std::filesystem::is_regular_file(file); };
  if (rosters.size() < 2 || std::ranges::any_of(files, isPipe)) return rosters;  // A pipe can be read only once.
  try {
    Registry joined = registry;
    return {{files, loadLibrary(joined, files)}};
  } catch (const LoadError&) {
    return rosters;
  }
}

}  // namespace rondel::detail
