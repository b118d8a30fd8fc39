#include "editor/positions.hpp"

#include <algorithm>

#include "letters.hpp"
#include "text/encoding.hpp"

namespace rondel::detail {

std::size_t utf16Units(std::string_view text) {
  std::size_t units = 0;
  for (const char byte : text) units += continuesLetter(byte) ? 0U : static_cast<unsigned char>(byte) >= 0xf0 ? 2U : 1U;
  return units;
}

std::size_t offsetIn(std::string_view text, TextPosition position) {
  std::size_t at = 0;
  // The next of each, which is looked for only once the last is passed.
  std::size_t feed = text.find('\n');
  std::size_t carriage = text.find('\r');
  for (std::size_t line = 0; line < position.line; ++line) {
    const std::size_t end = std::min(feed, carriage);
    if (end == std::string_view::npos) return text.size();
    at = end + (end == carriage && feed == end + 1 ? 2 : 1);
    if (feed < at) feed = text.find('\n', at);
    if (carriage < at) carriage = text.find('\r', at);
  }
  const std::size_t end = std::min({feed, carriage, text.size()});
  for (std::size_t units = 0; at < end && (units < position.character || continuesLetter(text[at])); ++at)
    units += utf16Units(text.substr(at, 1));
  return at;
}

TextRange rangeIn(const Source& source, ByteRange bytes) {
  const auto positionOf = [&](std::uint32_t offset) {
    const Source::Position position = source.position(offset);
    return TextPosition{position.line - 1, position.units};
  };
  return {positionOf(bytes.begin), positionOf(bytes.end)};
}

FileView::FileView(const Analysis& analysis, const Source& source, const Texts& texts)
    : loaded_(source.shared_from_this()) {
  const std::filesystem::path& file = analysis.files.at(&source);
  const auto open = texts.find(file);
  const auto read = analysis.texts.find(file);
  if (open == texts.end() || (read != analysis.texts.end() && read->second == open->second)) return;
  present_ = std::make_unique<const Source>("", decodeText(*open->second).text);
  std::string_view a = source.text();
  std::string_view b = present_->text();
  sameAtStart_ = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(sameAtStart_);
  b.remove_prefix(sameAtStart_);
  sameAtEnd_ = static_cast<std::size_t>(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

std::optional<std::size_t> FileView::carry(std::size_t offset, std::string_view from, std::string_view to) const {
  if (offset <= sameAtStart_) return offset;
  if (from.size() - offset <= sameAtEnd_) return to.size() - (from.size() - offset);
  // Between two edits, a line that is still there is taken for the same, if there is no other like it.
  const std::size_t start = from.rfind('\n', offset - 1) + 1;
  const std::string_view line = from.substr(start, from.find('\n', offset) - start);
  const std::size_t found = to.find(line, std::min(start, sameAtStart_));
  if (found == std::string_view::npos || to.find(line, found + 1) < to.size() - sameAtEnd_) return std::nullopt;
  return found + (offset - start);
}

std::optional<std::size_t> FileView::offsetOf(TextPosition position) const {
  if (!present_) return offsetIn(loaded_->text(), position);
  return carry(offsetIn(present_->text(), position), present_->text(), loaded_->text());
}

std::optional<TextRange> FileView::rangeOf(ByteRange bytes) const {
  if (!present_) return rangeIn(*loaded_, bytes);
  // The start goes with the byte after it, so text that is put in just before it stays outside.
  const auto second = carry(std::min<std::size_t>(bytes.begin + 1, bytes.end), loaded_->text(), present_->text());
  const auto end = carry(bytes.end, loaded_->text(), present_->text());
  if (!second || !end || *end < *second || *second == 0) return std::nullopt;
  return rangeIn(*present_, {static_cast<std::uint32_t>(*second - 1), static_cast<std::uint32_t>(*end)});
}

}  // namespace rondel::detail
