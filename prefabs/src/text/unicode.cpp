#include "text/unicode.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace rondel::detail {
namespace {

using namespace std::string_view_literals;

bool isSurrogate(char32_t unit) { return unit >= 0xd800 && unit < 0xe000; }

char32_t fromWindows1252(unsigned char byte) {
  constexpr std::u16string_view from0x80 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";
  return byte >= 0x80 && byte < 0xa0 ? from0x80[byte - 0x80U] : byte;
}

char32_t lower(char32_t letter) {
  const auto within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
  if (within(U'A', U'Z') || (within(U'À', U'Þ') && letter != U'×') || within(U'Α', U'Ϋ') || within(U'А', U'Я'))
    return letter + 32;
  if (within(U'Ѐ', U'Џ')) return letter + 80;
  if (within(U'Ā', U'į') || within(U'Ĳ', U'ķ') || within(U'Ŋ', U'ŷ')) return letter | 1U;
  if (within(U'Ĺ', U'ň') || within(U'Ź', U'ž')) return letter + (letter & 1U);
  return letter == U'ς' ? U'σ' : letter;
}

struct WideForm {
  std::size_t width = 0;
  bool bigEndian = false;
};

/// By the byte-order mark, or else by the zeros around a first letter, which in JSON is ASCII.
std::optional<WideForm> wideFormOf(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return WideForm{4, false};
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return WideForm{4, true};
  if (bytes.starts_with("\xff\xfe")) return WideForm{2, false};
  if (bytes.starts_with("\xfe\xff")) return WideForm{2, true};
  if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0)) return WideForm{2, bytes[0] == 0};
  return std::nullopt;
}

DecodedText decodeWide(std::string_view bytes, WideForm form) {
  const auto takeUnit = [&] {
    char32_t unit = 0;
    for (std::size_t index = 0; index < form.width; ++index) {
      unit = unit << 8U | static_cast<unsigned char>(bytes[form.bigEndian ? index : form.width - 1 - index]);
    }
    bytes.remove_prefix(form.width);
    return unit;
  };
  DecodedText decoded;
  while (bytes.size() >= form.width) {
    char32_t letter = takeUnit();
    if (form.width == 2 && letter >= 0xd800 && letter < 0xdc00 && bytes.size() >= 2) {
      const char32_t low = takeUnit();
      if (low >= 0xdc00 && low < 0xe000) letter = 0x10000 + ((letter - 0xd800) << 10U) + (low - 0xdc00);
    }
    if (isSurrogate(letter) || letter > 0x10ffff) return {std::move(decoded.text), {}, true};
    appendLetter(decoded.text, letter);
  }
  decoded.broken = !bytes.empty();
  return decoded;
}

DecodedText decodeNarrow(std::string bytes) {
  if (std::ranges::all_of(bytes, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; }))
    return {std::move(bytes), {}};
  DecodedText decoded;
  decoded.text.reserve(bytes.size());
  for (std::string_view rest = bytes; !rest.empty();) {
    std::optional<char32_t> letter = takeLetter(rest);
    if (!letter) {
      if (!decoded.legacy) decoded.legacy = decoded.text.size();
      letter = fromWindows1252(static_cast<unsigned char>(rest.front()));
      rest.remove_prefix(1);
    }
    appendLetter(decoded.text, *letter);
  }
  return decoded;
}

}  // namespace

std::optional<char32_t> takeLetter(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  const std::size_t size = first < 0x80 ? 1 : static_cast<std::size_t>(std::countl_one(first));
  if (continuesLetter(text.front()) || size > 4 || size > text.size()) return std::nullopt;
  char32_t letter = size == 1 ? first : first & (0x7fU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!continuesLetter(byte)) return std::nullopt;
    letter = letter << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  if (letter < smallest.at(size) || letter > 0x10ffff || isSurrogate(letter)) return std::nullopt;
  text.remove_prefix(size);
  return letter;
}

void appendLetter(std::string& text, char32_t letter) {
  if (letter < 0x80) {
    text += static_cast<char>(letter);
    return;
  }
  const unsigned more = 1U + (letter >= 0x800 ? 1U : 0U) + (letter >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xff80U >> more) | (letter >> (6 * more)));
  for (unsigned left = more; left-- > 0;) text += static_cast<char>(0x80U | ((letter >> (6 * left)) & 0x3fU));
}

std::string_view trimmed(std::string_view text) {
  constexpr std::array spaces{" "sv, "\t"sv, "\n"sv, "\r"sv, "\u00a0"sv, "\u3000"sv, "\u200b"sv, "\ufeff"sv};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string result;
  for (text = trimmed(text); !text.empty();) {
    if (const std::optional<char32_t> letter = takeLetter(text)) {
      appendLetter(result, lower(*letter));
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

DecodedText decodeText(std::string bytes) {
  const std::optional<WideForm> wide = wideFormOf(bytes);
  DecodedText decoded = wide ? decodeWide(bytes, *wide) : decodeNarrow(std::move(bytes));
  std::string& text = decoded.text;
  const std::size_t start = text.starts_with("\ufeff") ? 3 : 0;
  if (start == 0 && text.find('\r') == std::string::npos) return decoded;

  const std::optional<std::size_t> legacy = decoded.legacy;
  std::size_t kept = 0;
  for (std::size_t index = start; index < text.size(); ++index) {
    if (index == legacy) decoded.legacy = kept;
    if (text[index] == '\r' && text[index + 1] == '\n') continue;
    text[kept++] = text[index] == '\r' ? '\n' : text[index];
  }
  text.resize(kept);
  return decoded;
}

}  // namespace rondel::detail
