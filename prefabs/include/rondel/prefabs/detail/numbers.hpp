#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace rondel::detail {

/// As `std::from_chars`, which libc++ 19 lacks for a double.
std::from_chars_result readNumber(std::string_view text, double& number);

template <std::integral Number>
std::from_chars_result readNumber(std::string_view text, Number& number, int base = 10) {
  return std::from_chars(text.data(), text.data() + text.size(), number, base);
}

/// Empty unless all of the text is one number that a `Number` can hold. An integer may be given a base.
template <class Number, class... Base>
std::optional<Number> parseExactly(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = readNumber(text, number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace rondel::detail
