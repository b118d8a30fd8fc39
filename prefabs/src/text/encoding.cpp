#include "text/encoding.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <boost/locale/utf.hpp>
#include <vector>

#include "letters.hpp"
#include "text/syntax.hpp"

namespace rondel::detail {
namespace {

using namespace std::string_view_literals;

using boost::endian::order;

/// UTF-16 or UTF-32, up to the first thing that is no letter.
template <class Unit, order Order>
DecodedText fromUnits(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  std::vector<Unit> units(bytes.size() / sizeof(Unit));
  for (std::size_t index = 0; index < units.size(); ++index) {
    units[index] = boost::endian::endian_load<Unit, sizeof(Unit), Order>(
        reinterpret_cast<const unsigned char*>(bytes.data()) + index * sizeof(Unit));
  }
  DecodedText decoded{.text = {}, .broken = bytes.size() % sizeof(Unit) != 0};
  for (auto next = units.begin(); next != units.end();) {
    const utf::code_point letter = utf::utf_traits<Unit>::decode(next, units.end());
    if (!utf::is_valid_codepoint(letter)) return {.text = std::move(decoded.text), .broken = true};
    appendLetter(decoded.text, letter);
  }
  return decoded;
}

/// By the byte-order mark, or else by the zero beside the first letter, which in JSON is ASCII (RFC 4627, section 3).
std::optional<DecodedText> fromWide(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return fromUnits<std::uint32_t, order::little>(bytes);
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return fromUnits<std::uint32_t, order::big>(bytes);
  const bool isMarked = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (!isMarked && (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0))) return std::nullopt;
  const bool isBig = bytes[0] == (isMarked ? '\xfe' : '\0');
  return isBig ? fromUnits<std::uint16_t, order::big>(bytes) : fromUnits<std::uint16_t, order::little>(bytes);
}

/// Each byte is the letter of that number, but for those from 0x80 to 0x9f. Debian has no iconv for Windows.
std::string fromWindows1252(std::string_view bytes) {
  constexpr std::u32string_view others = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  std::string text;
  for (const char byte : bytes) {
    const char32_t number = static_cast<unsigned char>(byte);
    appendLetter(text, number >= 0x80 && number < 0xa0 ? others[number - 0x80] : number);
  }
  return text;
}

void tidy(std::string& text) {
  const std::size_t start = text.starts_with("\ufeff") ? 3 : 0;
  if (start == 0 && text.find('\r') == std::string::npos) return;
  std::size_t kept = 0;
  for (std::size_t index = start; index < text.size(); ++index) {
    if (text[index] == '\r' && text[index + 1] == '\n') continue;
    text[kept++] = text[index] == '\r' ? '\n' : text[index];
  }
  text.resize(kept);
}

}  // namespace

DecodedText decodeText(std::string bytes, bool isJson) {
  if (std::optional<DecodedText> wide = fromWide(bytes)) {
    tidy(wide->text);
    return *std::move(wide);
  }
  tidy(bytes);
  if (isUtf8(bytes)) return {std::move(bytes)};
  const auto isAscii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  const auto first = static_cast<std::size_t>(std::ranges::find_if_not(bytes, isAscii) - bytes.begin());
  // A comment that was pasted in from elsewhere must not garble the names around it.
  if (isJson && isUtf8(cleanText(bytes).of(bytes))) return {validUtf8(bytes)};
  return {fromWindows1252(bytes), first};
}

}  // namespace rondel::detail
