#pragma once

// {fmt}, for Rondel's own libraries. This header is not installed. The formatting code is compiled once, into core, in
// a namespace of its own, so a game needs no {fmt} and may have any version of it.

#define FMT_BEGIN_NAMESPACE \
  namespace fmt {           \
  inline namespace in_rondel {
#define FMT_END_NAMESPACE \
  }                       \
  }

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace rondel {

namespace detail {

/// A pattern that {fmt} has checked against its arguments' types while compiling.
template <class... Arguments>
struct Pattern {
  consteval Pattern(const char* written) : text(written) {  // NOLINT(google-explicit-constructor)
    static_cast<void>(fmt::format_string<const Arguments&...>(text));
  }

  std::string_view text;
};

std::string formatArguments(std::string_view pattern, fmt::format_args arguments);

}  // namespace detail

/// As `std::format`, which g++ 12 lacks.
template <class... Arguments>
std::string formatted(std::type_identity_t<detail::Pattern<Arguments...>> pattern, const Arguments&... arguments) {
  return detail::formatArguments(pattern.text, fmt::make_format_args(arguments...));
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
