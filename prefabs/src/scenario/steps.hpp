#pragma once

#include <rondel/prefabs/scenario.hpp>

#include "library/loader.hpp"

namespace rondel::detail {

/// Reads a file's `steps` into the scenario's steps and names, after the loader has resolved its prefabs.
void readSteps(Json steps, const LoadOptions& options, Loader& loader, Scenario& scenario);

}  // namespace rondel::detail
