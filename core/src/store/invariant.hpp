#pragma once

#include <rondel/core/error.hpp>
#include <string>

namespace rondel::detail {

/// For the `validate` functions, which tests call in every kind of build.
inline void requireInvariant(bool holds, const char* what) {
  if (!holds) throw Error(std::string("an invariant of the world is broken: ") + what);
}

}  // namespace rondel::detail
