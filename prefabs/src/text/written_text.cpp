#include "text/written_text.hpp"

#include <algorithm>
#include <bit>
#include <rondel/core/detail/rule_support.hpp>

#include "text/syntax.hpp"

namespace rondel::detail {
namespace {

bool isNameByte(char byte) { return nameSize({&byte, 1}) != 0; }

char lowerCase(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// How many bytes at the front of `written` spell `word`, or 0. A spreadsheet's titles may be in any letter case.
std::size_t sizeAsWritten(std::string_view written, std::string_view word, bool isCell) {
  std::size_t at = 0;
  while (!word.empty()) {
    if (at >= written.size()) return 0;
    if (!isCell && written.substr(at).starts_with("\\u")) {
      const auto size = static_cast<std::size_t>(std::max(std::countl_one(static_cast<unsigned char>(word[0])), 1));
      if (size == 1 && written.substr(at + 2, 2) != "00") return 0;
      at += size == 4 ? 12U : 6U;
      word.remove_prefix(std::min(size, word.size()));
      continue;
    }
    // Text in a rule that stands in a string of JSON is escaped twice.
    while (!isCell && at + 1 < written.size() && written[at] == '\\' && word[0] != '\\') ++at;
    if (isCell ? lowerCase(written[at]) != lowerCase(word[0]) : written[at] != word[0]) return 0;
    at += written[at] == (isCell ? '"' : '\\') ? 2U : 1U;
    word.remove_prefix(1);
  }
  return at <= written.size() ? at : 0;
}

std::size_t endOfQuotes(std::string_view text, std::size_t start) {
  if (text[start] == '\\') return std::min(text.find("\\\"", start + 2), text.size() - 2) + 2;
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != text[start] && text[at] != '\n') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

bool opensQuotes(std::string_view text) {
  return text.starts_with('"') || text.starts_with('\'') || text.starts_with("\\\"");
}

}  // namespace

std::uint32_t endOfWritten(Place place) {
  const std::string_view text = place.source->text();
  if (place.offset >= text.size()) return static_cast<std::uint32_t>(text.size());
  if (const auto& cells = place.source->cells) {
    const std::uint32_t next = *std::upper_bound(cells->starts.begin(), cells->starts.end() - 1, place.offset);
    return std::clamp(next - 1, place.offset, static_cast<std::uint32_t>(text.size()));
  }
  std::size_t at = place.offset;
  if (text[at] == '[') at = skipBlanks(text, at + 1);
  for (bool goesOn = true; goesOn && at < text.size(); goesOn = at < text.size() && text[at] == '.' && ++at != 0) {
    if (opensQuotes(text.substr(at))) {
      at = endOfQuotes(text, at);
      continue;
    }
    while (at < text.size() && (isNameByte(text[at]) || text.substr(at).starts_with("\\u"))) ++at;
  }
  return static_cast<std::uint32_t>(at);
}

std::optional<ByteRange> findWritten(Place place, std::string_view word, std::uint32_t from) {
  if (word.empty() || place.offset == Source::nowhere) return std::nullopt;
  const std::string_view text = place.source->text().substr(0, endOfWritten(place));
  const bool isCell = place.source->cells.has_value();
  for (std::size_t at = std::max(place.offset, from); at < text.size(); ++at) {
    if (at > place.offset && isNameByte(word.front()) && (isNameByte(text[at - 1]) || text[at - 1] == '\\')) continue;
    const std::size_t end = at + sizeAsWritten(text.substr(at), word, isCell);
    if (end != at && (end == text.size() || !isNameByte(word.back()) || !isNameByte(text[end])))
      return ByteRange{static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(end)};
  }
  return std::nullopt;
}

bool isPlainCell(Place place) {
  const auto& cells = place.source->cells;
  if (!cells || place.offset < cells->starts[cells->rows[cells->headerRow + 1]]) return false;
  const std::string_view text = place.source->text();
  const std::size_t first = text.find_first_not_of("\" ", place.offset);
  return first == std::string_view::npos || (text[first] != '{' && text[first] != '[');
}

std::size_t skipBlanks(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    const char byte = text[at];
    const std::size_t size = byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' ? 1
                             : byte == '/' || static_cast<unsigned char>(byte) >= 0x80   ? blankSize(text.substr(at))
                                                                                         : 0;
    if (size == 0) break;
    at = size == std::string_view::npos ? text.size() : at + size;
  }
  return at;
}

std::size_t endOfValue(std::string_view text, std::size_t start) {
  if (start >= text.size()) return text.size();
  if (text[start] != '{' && text[start] != '[') return tokenEnd(text, start);
  std::size_t open = 0;
  for (std::size_t at = start; at < text.size();) {
    const char byte = text[at];
    open += byte == '{' || byte == '[' ? 1 : 0;
    if ((byte == '}' || byte == ']') && --open == 0) return at + 1;
    at = byte == '"' ? endOfQuotes(text, at) : byte == '/' ? std::max(skipBlanks(text, at), at + 1) : at + 1;
  }
  return text.size();
}

}  // namespace rondel::detail
