
#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/diagnostic.hpp>

#include "format.hpp"
#include "letters.hpp"
#include "text/source.hpp"

namespace rondel {
namespace {

/// How many bytes of a long line are shown on each side of the place.
constexpr std::size_t reach = 100;

/// Part of a file's line. A control becomes one letter, where `plain` would spell it out, so that it looks as it was
/// typed.
std::string shownLine(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char32_t letter = detail::takeLetter(text).value_or(U'\ufffd');
    detail::appendLetter(shown, letter == '\t' ? U' ' : detail::isControl(letter) ? U'\ufffd' : letter);
  }
  return shown;
}

std::string allAsText(const std::vector<Diagnostic>& diagnostics) {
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
  const std::string name = detail::plain(file());
  return line() == 0 ? name : formatted("{}:{}:{}", name, line(), column());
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
  shown += shownLine(text.substr(begin, at - begin));
  const std::size_t indent = detail::widthOf(shown);
  shown += shownLine(text.substr(at, end - at));
  if (end < text.size() && text[end] != '\n') shown += "...";
  const std::string number = formatted("{:5}", line());
  return formatted("{} | {}\n{:{}} | {:{}}^\n", number, shown, "", number.size(), "", indent);
}

std::string Diagnostic::str(bool color) const {
  const bool isError = severity == Severity::error;
  std::string label = isNote ? "note:" : "warning:";
  if (isError) label = "error:";
  if (color) label = formatted("\x1b[1;{}m{}\x1b[0m", isError ? 31 : 35, label);
  return formatted("{}{}{} {}\n{}", where.str(), where ? ": " : "", label, detail::plainLines(message),
                   where.excerpt());
}

RuleError::RuleError(Location where, const std::string& reason)
    : Error(allAsText({{.where = where, .message = reason}})), where_(std::move(where)), reason_(reason) {}

LoadError::LoadError(std::vector<Diagnostic> diagnostics)
    : Error(allAsText(diagnostics)),
      diagnostics_(std::make_shared<const std::vector<Diagnostic>>(std::move(diagnostics))) {}

}  // namespace rondel
