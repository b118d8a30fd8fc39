#define FMT_HEADER_ONLY
#include "format.hpp"

// After format.hpp, which chooses the namespace.
#include <fmt/format.h>

std::string rondel::detail::formatArguments(std::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}
