#include "rules/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <utility>

#include "format.hpp"
#include "text/syntax.hpp"

namespace rondel::detail::lang {
namespace {

using TokenKind = Token::Kind;

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

class Lexer {
 public:
  Lexer(std::string_view source, WrittenIn where) : source_(source), where_(where) {}

  Token next() {
    const std::size_t gap = at_;
    skipBlanks();
    const std::size_t start = at_;
    Token token = at_ < source_.size() ? take() : Token();
    token.offset = start;
    token.end = at_;
    token.startsLine = source_.substr(gap, start - gap).find('\n') != std::string_view::npos;
    return token;
  }

 private:
  [[nodiscard]] std::string_view rest() const { return source_.substr(at_); }

  void skipBlanks() {
    while (at_ < source_.size()) {
      const bool isSpace = std::string_view(" \t\n\r").find(source_[at_]) != std::string_view::npos;
      const std::size_t size = isSpace ? 1 : blankSize(rest());
      if (size == 0 || size == std::string_view::npos) return;
      at_ += size;
    }
  }

  Token take() {
    const std::string_view text = rest();
    if (isDigit(text.front()) || (text.size() > 1 && text.front() == '.' && isDigit(text[1]))) return takeNumber();
    if (text.front() == '\'' || text.front() == '"') return takeText();
    const std::size_t size = nameSize(text);
    if (size == 0) return takeSign();
    at_ += size;
    return {TokenKind::name, 0, std::string(text.substr(0, size))};
  }

  Token takeNumber() {
    Token token{TokenKind::number};
    const std::size_t start = at_;
    const auto [end, error] = readNumber(rest(), token.number);
    const auto digits = static_cast<std::size_t>(end - source_.data());
    at_ = digits + nameSize(source_.substr(digits));
    token.text = source_.substr(start, at_ - start);
    const std::string_view tail = source_.substr(digits, at_ - digits);
    if (tail.size() > 1 && tail.front() == 'd' && std::ranges::all_of(tail.substr(1), isDigit))
      return fault(0, formatted("write dice as roll({}, {})", source_.substr(start, digits - start), tail.substr(1)));
    if (!tail.empty()) return fault(0, formatted("{} is neither a number nor a name", quote(token.text)));
    return error == std::errc() ? token : fault(0, formatted("the number {} is out of range", quote(token.text)));
  }

  Token takeText() {
    Token token{TokenKind::text};
    const auto goesOn = [this] { return at_ < source_.size() && (source_[at_] != '\n' || where_ == WrittenIn::json); };
    for (const char mark = source_[at_++]; goesOn();) {
      char letter = source_[at_++];
      if (letter == mark) return token;
      if (letter == '\\' && goesOn()) {
        letter = source_[at_++];
        if (letter == 'n') letter = '\n';
      }
      token.text += letter;
    }
    return fault(0, where_ == WrittenIn::json
                        ? "this text has no closing quote"
                        : R"(this text has no closing quote on its line: write a line break as \n)");
  }

  Token takeSign() {
    constexpr std::array<std::string_view, 30> signs{
        "||", "&&", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "<", ">", "+", "-", "*",
        "/",  "%",  "!",  "?",  ":",  "=",  "(",  ")",  "{",  "}",  ",", ".", "[", "]", ";"};
    const std::string_view text = rest();
    const auto line = [&] { return std::min(text.size(), text.find('\n')); };
    if (text.starts_with("/*")) return fault(text.size(), "this comment is never closed with */");
    if (text.starts_with("<<<<<<<")) return fault(line(), "a merge conflict that is not yet resolved");
    if (text.front() == '#') return fault(line(), "a comment starts with //, not #");
    const auto sign = std::ranges::find_if(signs, [&](std::string_view known) { return text.starts_with(known); });
    if (sign != signs.end()) {
      at_ += sign->size();
      return {TokenKind::sign, 0, std::string(*sign)};
    }
    if (text.front() == '&' || text.front() == '|') return fault(1, "write && for and, and || for or");
    if (text.starts_with("\xe2\x80"))
      return fault(3, "a curly quote or a dash, as a word processor makes it: write ' or -");
    return fault(1, formatted("{} means nothing in a rule", quote(text.substr(0, 1))));
  }

  /// Passes over so many more bytes.
  Token fault(std::size_t size, std::string message) {
    at_ = std::min(at_ + size, source_.size());
    return {TokenKind::fault, 0, std::move(message)};
  }

  std::string_view source_;
  WrittenIn where_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, WrittenIn where) {
  Lexer lexer(source, where);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().kind != TokenKind::end) tokens.push_back(lexer.next());
  return tokens;
}

std::string withoutComments(std::string_view source, WrittenIn where) {
  std::string text(source);
  if (source.find("//") == std::string_view::npos && source.find("/*") == std::string_view::npos) return text;
  std::size_t gap = 0;
  for (const Token& token : tokenize(source, where)) {
    const std::size_t size = token.offset - gap;
    if (source.substr(gap, size).find('/') != std::string_view::npos) text.replace(gap, size, size, '\n');
    gap = token.end;
  }
  return text;
}

}  // namespace rondel::detail::lang
