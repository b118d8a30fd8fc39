#include "rules/syntax/parser.hpp"

#include <algorithm>
#include <array>
#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {
namespace {

using Kind = Expression::Kind;

constexpr int deepest = 64;

/// Loosest first.
constexpr std::array<std::array<std::string_view, 5>, 6> levels{
    {{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">=", "in"}, {"+", "-"}, {"*", "/", "%"}}};

class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Statement statement() {
    Statement statement{.declares = accept("let")};
    statement.value = expression();
    if (at("=") || at("+=") || at("-=") || at("*=") || at("/=")) {
      statement.sign = take();
      statement.target = std::exchange(statement.value, expression());
    }
    if (statement.declares && statement.sign.text != "=") fail(statement.value.token, "write let name = value");
    return statement;
  }

  Expression expression() {
    Expression first = chain(0);
    if (!at("?")) return first;
    Expression choice{Kind::choice, first.token};
    choice.parts.push_back(std::move(first));
    while (accept("?")) {
      choice.parts.push_back(nested());
      expect(":");
      choice.parts.push_back(chain(0));
    }
    return closed(choice, choice.parts.front().outerBegin);
  }

  void finish() const {
    if (next().kind == Token::Kind::end) return;
    if (at("=")) fail(next(), "= assigns: to compare, write ==");
    if (at("and") || at("or")) fail(next(), "write && for and, and || for or");
    unexpected("an operator or the end");
  }

 private:
  [[noreturn]] static void fail(const Token& token, std::string message) {
    throw Mistake{token.offset, std::move(message)};
  }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (next().kind == Token::Kind::number && next().text.starts_with('.'))
      fail(next(), "for an item of a list, write its number in brackets: list[0]");
    fail(next(),
         formatted("expected {}, not {}", wanted, next().kind == Token::Kind::end ? "the end" : quote(next().text)));
  }

  [[nodiscard]] const Token& next() const { return tokens_[position_]; }
  [[nodiscard]] bool at(std::string_view text) const {
    return !text.empty() && next().kind != Token::Kind::text && next().text == text;
  }
  Token take() { return tokens_[position_++]; }
  bool accept(std::string_view text) { return at(text) && ++position_ != 0; }
  void expect(std::string_view text) {
    if (!accept(text)) unexpected(quote(text));
  }

  /// Takes an expression whose last token has just been read.
  Expression closed(Expression& expression, std::size_t begin) const {
    expression.outerBegin = expression.begin = begin;
    expression.outerEnd = expression.end = tokens_[position_ - 1].end;
    return std::move(expression);
  }

  template <class Parse>
  Expression deeper(Parse parse) {
    if (++depth_ > deepest) fail(next(), formatted("this is nested past the limit of {} levels", deepest));
    Expression inner = parse();
    --depth_;
    return inner;
  }
  Expression nested() {
    return deeper([this] { return expression(); });
  }

  Expression chain(std::size_t level) {
    if (level == levels.size()) return unary();
    const auto atSign = [&] {
      return std::ranges::any_of(levels.at(level), [&](std::string_view sign) { return at(sign); });
    };
    Expression first = chain(level + 1);
    if (!atSign()) return first;
    Expression run{Kind::chain, first.token};
    run.parts.push_back(std::move(first));
    while (atSign()) {
      run.marks.push_back(take());
      run.parts.push_back(chain(level + 1));
    }
    return closed(run, run.parts.front().outerBegin);
  }

  Expression unary() {
    if (!at("!") && !at("-")) return path();
    Expression result{Kind::unary, take()};
    result.parts.push_back(deeper([this] { return unary(); }));
    return closed(result, result.token.offset);
  }

  Expression path() {
    Expression first = primary();
    if (!at(".") && !at("[")) return first;
    Expression result{Kind::path, first.token};
    result.parts.push_back(std::move(first));
    while (at(".") || at("[")) {
      if (accept(".")) {
        if (next().kind != Token::Kind::name) unexpected("a name after the dot");
        result.marks.push_back(take());
        continue;
      }
      result.marks.push_back(take());
      result.parts.push_back(nested());
      if (at(":")) fail(next(), "for a part of a list, write take(list, count) or drop(list, count)");
      result.marks.back().end = next().end;
      expect("]");
    }
    return closed(result, result.parts.front().outerBegin);
  }

  Expression primary() {
    const std::size_t begin = next().offset;
    if (accept("(")) {
      Expression inner = nested();
      inner.outerBegin = begin;
      inner.outerEnd = next().end;
      expect(")");
      return inner;
    }
    if (at("{")) return record();
    if (at("[")) return list();
    if (next().kind == Token::Kind::sign || next().kind == Token::Kind::end) unexpected("a value");
    Expression result{Kind::leaf, take()};
    if (result.token.kind != Token::Kind::name || !accept("(")) return closed(result, begin);
    result.kind = Kind::call;
    while (!accept(")")) {
      result.parts.push_back(nested());
      if (at("for")) fail(next(), "a comprehension needs brackets of its own: sum([x for x in xs])");
      if (!at(")") && !accept(",")) unexpected("a comma or \")\"");
    }
    return closed(result, begin);
  }

  Expression list() {
    Expression result{Kind::list, take()};
    while (!accept("]")) {
      result.parts.push_back(nested());
      if (result.parts.size() == 1 && accept("for")) return comprehension(result);
      if (!at("]") && !accept(",")) unexpected("a comma or \"]\"");
    }
    return closed(result, result.token.offset);
  }

  Expression comprehension(Expression& result) {
    result.kind = Kind::comprehension;
    if (next().kind != Token::Kind::name) unexpected("a name, as in [x for x in xs]");
    result.marks.push_back(take());
    expect("in");
    result.parts.push_back(nested());
    if (at("if")) {
      result.marks.push_back(take());
      result.parts.push_back(nested());
    }
    for (bool more = accept("by"); more; more = accept(",")) result.parts.push_back(nested());
    if (at("if")) fail(next(), "write one \"if\", with && between its conditions, and put it before \"by\"");
    if (at("for")) fail(next(), "a comprehension has one \"for\": for more, write a loop of statements");
    if (!accept("]")) unexpected(R"("if", "by" or "]")");
    return closed(result, result.token.offset);
  }

  Expression record() {
    Expression result{Kind::record, take()};
    while (!accept("}")) {
      if (next().kind != Token::Kind::name && next().kind != Token::Kind::text) unexpected("a name, as in {amount: 5}");
      result.marks.push_back(take());
      expect(":");
      result.parts.push_back(nested());
      if (!at("}") && !accept(",")) unexpected("a comma or \"}\"");
    }
    return closed(result, result.token.offset);
  }

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int depth_ = 0;
};

}  // namespace

Expression parseExpression(std::string_view source) {
  Parser parser(source);
  Expression expression = parser.expression();
  parser.finish();
  return expression;
}

Statement parseStatement(std::string_view source) {
  Parser parser(source);
  Statement statement = parser.statement();
  parser.finish();
  return statement;
}

}  // namespace rondel::detail::lang
