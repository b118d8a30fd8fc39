#include "letters.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

#include "format.hpp"

namespace rondel::detail {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

constexpr char32_t replacement = U'\ufffd';

std::string spelt(std::string_view text, bool keepsLines) {
  std::string shown;
  while (!text.empty()) {
    const char32_t letter = takeLetter(text).value_or(replacement);
    if (isControl(letter) && !(keepsLines && letter == '\n')) {
      shown += formatted("\\u{:04x}", static_cast<unsigned>(letter));
    } else {
      appendLetter(shown, letter);
    }
  }
  return shown;
}

}  // namespace

std::optional<char32_t> takeLetter(std::string_view& text) {
  const char* next = text.data();
  const boost::locale::utf::code_point letter = Utf8::decode(next, text.data() + text.size());
  const bool valid = boost::locale::utf::is_valid_codepoint(letter);
  text.remove_prefix(valid ? static_cast<std::size_t>(next - text.data()) : 1);
  return valid ? std::optional<char32_t>(letter) : std::nullopt;
}

void appendLetter(std::string& text, char32_t letter) { Utf8::encode(letter, std::back_inserter(text)); }

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);
    } else if (!takeLetter(text)) {
      return false;
    }
  }
  return true;
}

std::string validUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const char32_t letter = takeLetter(text).value_or(replacement);
    appendLetter(valid, letter == 0xfffe || letter == 0xffff ? replacement : letter);  // XML allows neither.
  }
  return valid;
}

bool isControl(char32_t letter) {
  return letter < 0x20 || (letter >= 0x7f && letter < 0xa0) || (letter >= 0x2028 && letter <= 0x202e) ||
         (letter >= 0x2066 && letter <= 0x2069);
}

std::string plain(std::string_view text) { return spelt(text, false); }

std::string plainLines(std::string_view text) { return spelt(text, true); }

}  // namespace rondel::detail
