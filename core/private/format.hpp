#pragma once

// {fmt}, for Rondel's own libraries. This header is not installed. The formatting code is compiled once, into core, in
// a namespace of its own, so a game needs no {fmt} and may have any version of it.

#define FMT_BEGIN_NAMESPACE \
  namespace fmt {           \
  inline namespace in_rondel {
#define FMT_END_NAMESPACE \
  }                       \
  }

#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <string>
#include <string_view>

namespace rondel {

namespace detail {
std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);
}

/// As `std::format`, which g++ 12 lacks.
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
#if FMT_VERSION >= 100000
  return detail::formatArguments(pattern.get(), fmt::make_format_args(arguments...));
#else
  return detail::formatArguments(pattern, fmt::make_format_args(arguments...));
#endif
}

/// Pieces of text, with `separator` between each two.
template <class Texts>
std::string joined(const Texts& texts, std::string_view separator) {
  std::string all;
  std::string_view before;
  for (const auto& text : texts) {
    all.append(before).append(text);
    before = separator;
  }
  return all;
}

}  // namespace rondel
