#include "markdown.hpp"

#include <algorithm>

#include "letters.hpp"

namespace rondel::detail {
namespace {

constexpr auto none = std::string_view::npos;

/// A forge looks for these in the finished page, so no backslash stops it. It leaves only code alone.
bool wouldBeLinked(std::string_view word) {
  const std::size_t hash = word.find('#');
  return word.find('@') != none || word.find("://") != none || word.find("www.") != none ||
         std::ranges::count(word, ':') > 1 || (hash != none && word.find_first_of("0123456789", hash) != none);
}

void appendCode(std::string& out, std::string_view code) {
  if (out.ends_with('`')) out += "<!---->";  // Or the two spans would run together.
  out += '`';
  for (const char letter : code) out.append(letter == '|' ? "\\" : "").push_back(letter);
  out += '`';
}

void appendEscaped(std::string& out, std::string_view text) {
  for (const char letter : text) {
    if (std::string_view("\\<>[]*_#&~`|$").find(letter) != none) out += '\\';
    out += letter;
  }
}

void appendProse(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<std::size_t>(text.find_first_of(" `|"), 1));
    if (wouldBeLinked(word)) {
      appendCode(out, word);
    } else {
      appendEscaped(out, word);
    }
    text.remove_prefix(word.size());
  }
}

/// Keeps the start of a line from beginning a list, a rule or a block of code.
std::string withPlainStart(std::string line) {
  if (line.starts_with(' ')) return line.replace(0, 1, "&#32;");
  const std::size_t mark = line.find_first_not_of("0123456789");
  if (mark == none) return line;
  const bool endsWord = mark + 1 == line.size() || line[mark + 1] == ' ';
  const bool active =
      mark == 0 ? line[0] == '=' || (line[0] == '+' && endsWord) || (line[0] == '-' && (endsWord || line[1] == '-'))
                : (line[mark] == '.' || line[mark] == ')') && endsWord;
  return active ? line.insert(mark, 1, '\\') : line;
}

}  // namespace

std::string escapeMarkdown(std::string_view text) {
  std::string escaped;
  appendProse(escaped, plain(text));
  return withPlainStart(escaped);
}

std::string escapeMarkdownDoc(std::string_view text) {
  if (std::ranges::count(text, '`') % 2 != 0 || text.find("``") != none) return escapeMarkdown(text);
  const std::string doc = plain(text);
  std::string escaped;
  bool inCode = false;
  for (std::size_t start = 0; start < doc.size(); inCode = !inCode) {
    const std::string_view part = std::string_view(doc).substr(start, doc.find('`', start) - start);
    if (inCode) {
      appendCode(escaped, part);
    } else {
      appendProse(escaped, part);
    }
    start += part.size() + 1;
  }
  return withPlainStart(escaped);
}

}  // namespace rondel::detail
