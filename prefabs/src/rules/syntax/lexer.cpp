#include "rules/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {
namespace {

using TokenKind = Token::Kind;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

Token takeNumber(std::string_view source, std::size_t& at) {
  Token token{TokenKind::number, at};
  const auto [end, error] = readNumber(source.substr(at), token.number);
  const auto digits = static_cast<std::size_t>(end - source.data());
  at = digits + nameSize(source.substr(digits));
  token.text = source.substr(token.offset, at - token.offset);
  if (at != digits) throw Mistake{token.offset, formatted("{} is neither a number nor a name", quote(token.text))};
  if (error != std::errc()) throw Mistake{token.offset, formatted("the number {} is out of range", quote(token.text))};
  return token;
}

Token takeText(std::string_view source, std::size_t& at) {
  Token token{TokenKind::text, at};
  for (const char mark = source[at++]; at < source.size(); ++at) {
    if (source[at] == mark) {
      ++at;
      return token;
    }
    if (source[at] == '\\' && at + 1 < source.size()) ++at;
    token.text += source[at];
  }
  throw Mistake{token.offset, "this text has no closing quote"};
}

Token takeSign(std::string_view source, std::size_t& at) {
  constexpr std::array<std::string_view, 29> signs{
      "||", "&&", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "<", ">", "+", "-", "*",
      "/",  "%",  "!",  "?",  ":",  "=",  "(",  ")",  "{",  "}",  ",", ".", "[", "]"};
  const std::string_view rest = source.substr(at);
  const auto sign = std::ranges::find_if(signs, [&](std::string_view known) { return rest.starts_with(known); });
  if (sign != signs.end()) return {TokenKind::sign, std::exchange(at, at + sign->size()), std::string(*sign)};

  if (rest.front() == ';') throw Mistake{at, "no semicolons: give each statement a string of its own, in a list"};
  if (rest.front() == '&' || rest.front() == '|') throw Mistake{at, "write && for and, and || for or"};
  if (rest.starts_with("\xe2\x80"))
    throw Mistake{at, "a curly quote or a dash, as a word processor makes it: write ' or -"};
  throw Mistake{at, formatted("{} means nothing in a rule", quote(rest.substr(0, 1)))};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (rest.front() == ' ' || rest.front() == '\t' || rest.front() == '\n' || rest.front() == '\r') {
      ++at;
    } else if (rest.starts_with("\u00a0")) {
      at += 2;
    } else if (isDigit(rest.front()) || (rest.size() > 1 && rest.front() == '.' && isDigit(rest[1]))) {
      tokens.push_back(takeNumber(source, at));
    } else if (rest.front() == '\'' || rest.front() == '"') {
      tokens.push_back(takeText(source, at));
    } else if (const std::size_t size = nameSize(rest); size != 0) {
      tokens.push_back({TokenKind::name, std::exchange(at, at + size), std::string(rest.substr(0, size))});
    } else {
      tokens.push_back(takeSign(source, at));
    }
    if (!tokens.empty() && tokens.back().end == 0) tokens.back().end = at;
  }
  tokens.push_back({TokenKind::end, source.size()});
  return tokens;
}

}  // namespace rondel::detail::lang
