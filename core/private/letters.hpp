#pragma once

// UTF-8 text, a letter at a time, and made safe to show.

#include <optional>
#include <string>
#include <string_view>

namespace rondel::detail {

constexpr bool continuesLetter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

/// Takes one letter off the front of text that is not empty. Where the bytes are not UTF-8, it takes one byte, and
/// gives nothing.
std::optional<char32_t> takeLetter(std::string_view& text);
void appendLetter(std::string& text, char32_t letter);

bool isUtf8(std::string_view text);
/// With U+FFFD in place of whatever is not a letter in UTF-8, as in a file's name from another system.
std::string validUtf8(std::string_view text);

/// Whether a terminal or a page would act on it: a control code, a line break, or an order to change direction.
bool isControl(char32_t letter);
/// A user's text as valid UTF-8 on one line, with each control spelt out as in JSON: \u001b.
std::string plain(std::string_view text);
/// `plain`, but the text keeps its lines.
std::string plainLines(std::string_view text);

}  // namespace rondel::detail
