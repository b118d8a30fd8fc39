#pragma once

#include <rondel/prefabs/scenario.hpp>

#include "library/loader.hpp"

namespace rondel::detail {

/// Reads a file's `steps` and `measures` into the scenario, after the loader has resolved its prefabs.
void readSteps(const File& file, const LoadOptions& options, Loader& loader, Scenario& scenario);

/// The rest of a scenario's load, once the loader has been given its file. Throws `LoadError`.
Scenario finishScenario(Loader& loader, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace rondel::detail
