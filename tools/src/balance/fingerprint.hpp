#pragma once

#include <rondel/prefabs/library.hpp>

namespace rondel::detail {

/// Tells one set of prefabs and rules from another.
std::string fingerprintOf(const Library& library);

}  // namespace rondel::detail
