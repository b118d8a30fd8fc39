#include "text/encoding.hpp"

#include <algorithm>

#include "letters.hpp"
#include "text/syntax.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using namespace std::string_view_literals;

/// By the byte-order mark, or else by the zero beside the first letter, which in JSON is ASCII (RFC 4627, section 3).
std::optional<Converted> fromWide(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return toUtf8(bytes, "UTF-32LE", 4);
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return toUtf8(bytes, "UTF-32BE", 4);
  if (bytes.starts_with("\xff\xfe")) return toUtf8(bytes, "UTF-16LE", 2);
  if (bytes.starts_with("\xfe\xff")) return toUtf8(bytes, "UTF-16BE", 2);
  if (bytes.size() < 4 || (bytes[0] == 0) == (bytes[1] == 0)) return std::nullopt;
  return toUtf8(bytes, bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE", 2);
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
  if (std::optional<Converted> wide = fromWide(bytes)) {
    wide->text.resize(wide->damage.value_or(wide->text.size()));
    tidy(wide->text);
    return {.text = std::move(wide->text), .broken = wide->damage.has_value()};
  }
  tidy(bytes);
  if (isUtf8(bytes)) return {std::move(bytes)};
  const auto isAscii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  const auto first = static_cast<std::size_t>(std::ranges::find_if_not(bytes, isAscii) - bytes.begin());
  // A comment that was pasted in from elsewhere must not garble the names around it.
  if (isJson && isUtf8(cleanText(bytes).of(bytes))) return {validUtf8(bytes)};
  return {toUtf8(bytes, "CP1252", 1).text, first};
}

}  // namespace rondel::detail
