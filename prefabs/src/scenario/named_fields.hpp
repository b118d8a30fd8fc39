#pragma once

#include <rondel/prefabs/scenario.hpp>

#include "text/reader.hpp"

namespace rondel::detail {

/// Adds to `Script::namedFields` those that are spelt out in any key or text of `json`, which may be none.
void findNamedFields(Json json, const Names& entities, const Registry& registry, Script& script);

}  // namespace rondel::detail
