#pragma once

#include <rondel/prefabs/detail/inputs.hpp>

#include "cli/commands.hpp"

namespace rondel::detail {

/// What a file is taken for if it is not JSON, or is a pipe, which can be read only once. Loading it says the rest.
enum class Doubt : std::uint8_t { library, scenario };

Inputs sortInputs(const Paths& paths, Doubt doubt, FileWatch* watch = nullptr);

/// With a copy of the registry.
Library loadBesideScenarios(Inputs& inputs, const Registry& registry, const LoadOptions& options);

/// Loads the libraries among the paths, and any scenario that is named itself rather than by its folder, and shows the
/// warnings. `loaded` gets those files.
Library loadPrefabs(const Request& request, const Paths& paths, Console& console, Paths* loaded = nullptr);

/// Throws `Error` if the request has --runs, and there is no such run among them.
void requireRun(const Request& request, std::uint64_t run);

}  // namespace rondel::detail
