#include "text/syntax.hpp"

#include <algorithm>
#include <array>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

using Wants = ParseState::Wants;

bool isSpace(char letter) { return letter == ' ' || letter == '\n' || letter == '\t'; }
bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isPunctuation(char letter) {
  return letter == ',' || letter == ':' || letter == '{' || letter == '}' || letter == '[' || letter == ']';
}

std::size_t skipSpaces(std::string_view text, std::size_t offset) {
  while (offset < text.size() && isSpace(text[offset])) ++offset;
  return offset;
}

bool startsWithCurlyQuote(std::string_view text) {
  return std::ranges::any_of(std::array{"“", "”", "„", "‘", "’", "«", "»"},
                             [&](const char* mark) { return text.starts_with(mark); });
}

constexpr std::string_view curlyAdvice =
    "a curly quote, as a word processor makes it: JSON needs the straight quote \"";

std::optional<SyntaxFault> faultInString(std::string_view text, std::size_t start) {
  std::optional<std::size_t> curly;
  for (std::size_t at = start + 1; at < text.size() && text[at] != '"'; ++at) {
    if (!curly && startsWithCurlyQuote(text.substr(at))) curly = at;
    if (text[at] == '\n' && curly) return SyntaxFault{*curly, std::string(curlyAdvice)};
    if (text[at] == '\n')
      return SyntaxFault{start, "this text has no closing quote on its line; write a line break as \\n"};
    if (static_cast<unsigned char>(text[at]) < 0x20)
      return SyntaxFault{at, "a tab or other control character in text: write a tab as \\t"};
    if (text[at] == '\\' && ++at < text.size() &&
        std::string_view("\"\\/bfnrtu").find(text[at]) == std::string_view::npos) {
      return SyntaxFault{at - 1, R"(a backslash starts an escape: write \\ for a backslash, or / in a path)"};
    }
  }
  return std::nullopt;
}

std::string explainValue(std::string_view word) {
  if (word.front() == '"')
    return R"(this text has a \u escape that is no letter: write \\ for a backslash, or / in a path)";
  if (isPunctuation(word.front())) return formatted("expected a value before {}", quote(word));
  const std::string lowered = folded(word);
  if (lowered == "true" || lowered == "false" || lowered == "null")
    return formatted("write {} in small letters", lowered);

  double number = 0;
  const auto [end, error] = readNumber(word, number);
  if (error == std::errc::result_out_of_range && end == word.data() + word.size()) {
    return formatted("the number {} is out of range", quote(word));
  }
  if (error == std::errc() || word.front() == '+' || word.front() == '-' || word.starts_with("−")) {
    return formatted("{} is not a number as JSON writes them, such as 5, -0.5 or 2e3", quote(word));
  }
  return formatted("expected a value, not {}: text needs double quotes", quote(word));
}

/// Moves past the colon or comma that is due, if it is there.
std::size_t nextToken(std::string_view text, ParseState& state) {
  const std::size_t at = skipSpaces(text, state.cursor);
  if (at == text.size()) return at;
  if (state.wants == Wants::colon && text[at] == ':') {
    state.wants = Wants::value;
  } else if (state.wants == Wants::comma && text[at] == ',') {
    state.wants = text[state.opening.value_or(0)] == '{' ? Wants::key : Wants::value;
  } else {
    return at;
  }
  return skipSpaces(text, at + 1);
}

std::string explainKey(std::string_view text, std::size_t at, std::string_view word) {
  if (word.front() == '"') return explainValue(word);
  if (isDigit(word.front()) && at >= 2 && text[at - 1] == ',' && isDigit(text[at - 2])) {
    return "a comma in a number: write a decimal point (1.5), and no separator between thousands";
  }
  return formatted("expected a key in double quotes, not {}", quote(word));
}

/// A key closed with a curly quote runs on to the next straight one, so the parser stumbles only after that.
std::optional<std::size_t> curlyQuoteBefore(std::string_view text, std::size_t cursor) {
  if (cursor < 2 || text[cursor - 1] != '"') return std::nullopt;
  for (std::size_t at = cursor - 1; at-- > 0 && text[at] != '"';) {
    if (text.substr(at).starts_with("”:") || text.substr(at).starts_with("”,")) return at;
  }
  return std::nullopt;
}

}  // namespace

std::size_t blankSize(std::string_view rest) {
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) {
    const std::size_t close = rest.find("*/", 2);
    return close == std::string_view::npos ? close : close + 2;
  }
  for (const std::string_view space : {"\u00a0", "\u3000", "\u200b", "\ufeff"}) {
    if (rest.starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t tokenEnd(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  if (text[start] == '"') {
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
    return std::min(at + 1, text.size());
  }
  if (isPunctuation(text[start])) return at;
  while (at < text.size() && !isSpace(text[at]) && !isPunctuation(text[at]) && text[at] != '"') ++at;
  return at;
}

bool isJsonNumber(std::string_view word) {
  const auto take = [&](std::string_view letters) {
    const bool found = !word.empty() && letters.find(word.front()) != std::string_view::npos;
    if (found) word.remove_prefix(1);
    return found;
  };
  const auto takeDigits = [&] {
    const std::size_t before = word.size();
    while (!word.empty() && isDigit(word.front())) word.remove_prefix(1);
    return word.size() != before;
  };
  take("-");
  if (!take("0") && !takeDigits()) return false;
  if (take(".") && !takeDigits()) return false;
  if (take("eE")) {
    take("+-");
    if (!takeDigits()) return false;
  }
  return word.empty();
}

CleanText cleanText(std::string_view text) {
  CleanText clean;
  const auto blankOut = [&](std::size_t start, std::size_t size) {
    if (clean.blanked.empty()) clean.blanked = text;
    clean.blanked.replace(start, size, size, ' ');
  };
  char last = ',';
  std::size_t trailingComma = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    const std::size_t blank =
        letter == '/' || static_cast<unsigned char>(letter) >= 0x80 ? blankSize(text.substr(at)) : 0;
    if (blank == std::string_view::npos) {
      clean.fault = {at, "this comment is never closed with */"};
      return clean;
    }
    if (blank != 0) blankOut(at, blank);
    if (blank != 0 || isSpace(letter)) {
      at += std::max<std::size_t>(blank, 1);
      continue;
    }
    if ((letter == '}' || letter == ']') && trailingComma != 0) blankOut(trailingComma, 1);
    trailingComma = letter == ',' && (!isPunctuation(last) || last == '}' || last == ']') ? at : 0;
    clean.mostValues += letter == ',' || letter == '[' || letter == '{' ? 1 : 0;
    last = letter;
    at = letter == '"' ? tokenEnd(text, at) : at + 1;
  }
  return clean;
}

SyntaxFault explainSyntax(std::string_view text, ParseState state) {
  const std::size_t at = nextToken(text, state);
  if (state.wants == Wants::end) return {at, "text after the end of the JSON: is there one closing bracket too many?"};
  const std::string_view word = at < text.size() ? text.substr(at, tokenEnd(text, at) - at) : "";
  if (word.starts_with('"')) {
    if (std::optional<SyntaxFault> fault = faultInString(text, at)) return *std::move(fault);
  }
  if (word.empty() && !state.opening) return {0, "the file is empty: it needs at least {}"};
  if (state.opening && skipSpaces(text, at + word.size()) == text.size() && word != "}" && word != "]") {
    const std::size_t last = text.find_last_not_of(" \n\t") + 1;
    return {last, formatted("the file ends with a {} still open: it is cut off, or a closing bracket is missing",
                            text[*state.opening])};
  }
  if (const std::optional<std::size_t> curly = curlyQuoteBefore(text, state.cursor))
    return {*curly, std::string(curlyAdvice)};
  if (startsWithCurlyQuote(word)) return {at, std::string(curlyAdvice)};
  if (word.starts_with('\'')) return {at, "a single quote: JSON needs the double quote \""};
  if (word.starts_with("<<<<<<<")) return {at, "a merge conflict that is not yet resolved"};
  if (word.starts_with('#')) return {at, "a comment starts with //, not #"};

  if (state.wants == Wants::value) return {at, explainValue(word)};
  if (state.wants == Wants::key) return {at, explainKey(text, at, word)};
  if (state.wants == Wants::colon) return {at, formatted("expected a colon after the key, not {}", quote(word))};
  const char closing = text[state.opening.value_or(0)] == '{' ? '}' : ']';
  if (word == "}" || word == "]") return {at, formatted("expected {} here, not {}", closing, word)};
  if (at == state.cursor && text[at - 1] == '"' && word != ":")
    return {at - 1, R"(this double quote ends the text: inside it, write 'single quotes', or \")"};
  return {state.cursor, formatted("a comma or {} is missing after this value", closing)};
}

}  // namespace rondel::detail
