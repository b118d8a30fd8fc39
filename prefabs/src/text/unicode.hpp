#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rondel::detail {

constexpr bool continuesLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

/// Takes one letter off the front of UTF-8 text. If the bytes there are not one, it takes nothing.
std::optional<char32_t> takeLetter(std::string_view& text);
void appendLetter(std::string& text, char32_t letter);

/// Without outer spaces.
std::string_view trimmed(std::string_view text);
/// Trimmed, and with Latin, Greek and Cyrillic capitals lowered, whatever the locale.
std::string folded(std::string_view text);

struct DecodedText {
  /// UTF-8, with no byte-order mark, and "\n" for every line end.
  std::string text;
  /// Where the first byte stood that was read as Windows-1252.
  std::optional<std::size_t> legacy;
  /// Where UTF-16 or UTF-32 broke off. The text ends there.
  bool broken = false;
};

DecodedText decodeText(std::string bytes);

}  // namespace rondel::detail
