#pragma once

#include <rondel/prefabs/library.hpp>
#include <string>
#include <vector>

namespace rondel::detail {

/// Prefabs that can meet in one matrix, and the files that they come from.
struct Roster {
  Paths files;
  Library library;
};

/// Whether some prefab has the component.
bool anyHas(const Library& library, Name component);
/// Whether it has an attacker and a defender.
bool hasFights(const Library& library);

/// Libraries in as few rosters as they load in. `leftOver` gets the files that load in none.
std::vector<Roster> splitIntoRosters(const Registry& registry, Paths files, const LoadOptions& options,
                                     Paths& leftOver);

/// One roster of all, as `rondel matrix` would load them. Files that cannot be loaded together, as when two scenarios
/// each define an "orc", stay apart, and those of them that bring no prefab of their own are left out.
std::vector<Roster> joinRosters(const Registry& registry, std::vector<Roster> rosters);

}  // namespace rondel::detail
