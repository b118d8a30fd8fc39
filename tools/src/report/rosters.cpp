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

}  // namespace

bool anyHas(const Library& library, Name component) {
  return std::ranges::any_of(library.prefabs(), [&](const Prefab& one) { return one.findPart(component) != nullptr; });
}

bool hasFights(const Library& library) { return anyHas(library, "Attack") && anyHas(library, "Life"); }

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
