#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace rondel::detail {

/// Empty unless all of the text is one number that a `Number` can hold. An integer may be given a base.
template <class Number, class... Base>
std::optional<Number> parseExactly(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace rondel::detail
