#include <fmt/core.h>

#include <algorithm>
#include <rondel/prefabs/diagnostic.hpp>

#include "text/source.hpp"
#include "text/unicode.hpp"

namespace rondel {
namespace {

/// How many bytes of a long line are shown on each side of the place.
constexpr std::size_t reach = 100;

bool isWide(char32_t letter) {
  return (letter >= 0x1100 && letter < 0x1160) || (letter >= 0x2e80 && letter < 0xa4d0) ||
         (letter >= 0xac00 && letter < 0xd7a4) || (letter >= 0xf900 && letter < 0xfb00) ||
         (letter >= 0xff00 && letter < 0xff61) || letter >= 0x1f300;
}

/// Appends text with nothing in it that a terminal would obey, and returns how many cells it takes.
std::size_t appendShown(std::string& shown, std::string_view text) {
  std::size_t cells = 0;
  while (!text.empty()) {
    const std::optional<char32_t> taken = detail::takeLetter(text);
    if (!taken) text.remove_prefix(1);
    char32_t letter = taken.value_or(U'\ufffd');
    if (letter < 0x20 || (letter >= 0x7f && letter < 0xa0)) letter = letter == '\t' ? U' ' : U'\ufffd';
    detail::appendLetter(shown, letter);
    cells += isWide(letter) ? 2U : 1U;
  }
  return cells;
}

std::string joined(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += diagnostic.str();
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace

std::string Location::file() const { return source_ ? source_->file() : ""; }

std::size_t Location::line() const { return source_ ? source_->position(offset_).line : 0; }

std::size_t Location::column() const { return source_ ? source_->position(offset_).column : 0; }

std::string Location::str() const {
  std::string name;
  appendShown(name, file());
  return line() == 0 ? name : fmt::format("{}:{}:{}", name, line(), column());
}

std::string Location::excerpt() const {
  if (line() == 0 || source_->text().empty()) return {};
  const std::string_view text = source_->text();
  const std::size_t at = std::min<std::size_t>(offset_, text.size());
  std::size_t begin = at;
  std::size_t end = at;
  while (begin > 0 && text[begin - 1] != '\n' && (at - begin < reach || detail::continuesLetter(text[begin]))) --begin;
  while (end < text.size() && text[end] != '\n' && (end - at < reach || detail::continuesLetter(text[end]))) ++end;

  std::string shown = begin > 0 && text[begin - 1] != '\n' ? "..." : "";
  std::size_t indent = shown.size();
  indent += appendShown(shown, text.substr(begin, at - begin));
  appendShown(shown, text.substr(at, end - at));
  if (end < text.size() && text[end] != '\n') shown += "...";
  const std::string number = fmt::format("{:5}", line());
  return fmt::format("{} | {}\n{:{}} | {:{}}^\n", number, shown, "", number.size(), "", indent);
}

std::string Diagnostic::str(bool color) const {
  const bool isError = severity == Severity::error;
  std::string label = isError ? "error:" : "warning:";
  if (color) label = fmt::format("\x1b[1;{}m{}\x1b[0m", isError ? 31 : 35, label);
  return fmt::format("{}{}{} {}\n{}", where.str(), where ? ": " : "", label, message, where.excerpt());
}

RuleError::RuleError(Location where, const std::string& reason)
    : Error(joined({{.where = where, .message = reason}})), where_(std::move(where)), reason_(reason) {}

LoadError::LoadError(std::vector<Diagnostic> diagnostics)
    : Error(joined(diagnostics)),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(std::move(diagnostics))) {}

}  // namespace rondel
