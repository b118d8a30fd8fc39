#pragma once

#include <rondel/core/handle.hpp>

#include "format.hpp"

namespace rondel::detail {

/// "slot:generation", as saves, pages and messages write a handle.
inline std::string handleText(Handle handle) { return formatted("{}:{}", handle.slot, handle.generation); }

}  // namespace rondel::detail
