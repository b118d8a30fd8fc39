#pragma once

#include <cstdint>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {

/// Throws `Error` unless an option, such as "a match's window", is within its range.
inline void requireOption(std::string_view option, std::int64_t value, std::int64_t low, std::int64_t high) {
  if (value < low || value > high) throw Error(formatted("{} must be from {} to {}, not {}", option, low, high, value));
}

}  // namespace rondel::detail
