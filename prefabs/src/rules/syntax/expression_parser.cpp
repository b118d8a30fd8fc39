#include "rules/syntax/expression_parser.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <rondel/core/detail/spelling.hpp>
#include <utility>

#include "format.hpp"

namespace rondel::detail::lang {
namespace {

using Kind = Expression::Kind;

/// Loosest first.
constexpr std::array<std::array<std::string_view, 5>, 6> levels{
    {{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">=", "in"}, {"+", "-"}, {"*", "/", "%"}}};

/// Gives a variable another value for as long as it lives.
template <class T>
class Restored {
 public:
  Restored(T& variable, T meanwhile) : variable_(&variable), before_(std::exchange(variable, meanwhile)) {}
  Restored(const Restored&) = delete;
  Restored& operator=(const Restored&) = delete;
  ~Restored() { *variable_ = before_; }

 private:
  T* variable_;
  T before_;
};

[[noreturn]] void failNested(const Token& token) {
  throw Mistake{token.offset, formatted("this is nested past the limit of {} levels", deepestNesting)};
}

bool opensBracket(const Token& token) { return token.is("(") || token.is("["); }
bool closesBracket(const Token& token) { return token.is(")") || token.is("]"); }

/// Whether it is a sign that needs something on its left.
bool isInfix(const Token& token) {
  return token.kind == Token::Kind::sign && std::string_view("(){}[];!").find(token.text) == std::string_view::npos;
}

}  // namespace

bool ExpressionParser::accept(std::string_view spelling) {
  if (!at(spelling)) return false;
  ++position_;
  return true;
}

void ExpressionParser::expect(std::string_view spelling) {
  if (!accept(spelling)) unexpected(quote(spelling));
}

Token ExpressionParser::takeName(std::string_view wanted) {
  if (next().kind != Token::Kind::name) unexpected(wanted);
  return take();
}

void ExpressionParser::fail(const Token& token, std::string message) {
  throw Mistake{token.offset, std::move(message)};
}

void ExpressionParser::unexpected(std::string_view wanted) const {
  if (next().kind == Token::Kind::fault) fail(next(), next().text);
  const bool followsValue = position_ != 0 && (last().kind != Token::Kind::sign || closesBracket(last()));
  if (followsValue && next().kind == Token::Kind::number && next().text.starts_with('.'))
    fail(next(), "for an item of a list, write its number in brackets: list[0]");
  if (followsValue && (at("and") || at("or"))) fail(next(), "write && for and, and || for or");
  if (followsValue && last().is("not")) fail(last(), "write ! for not");
  if (followsValue && at("not")) fail(next(), "write ! for not, as in !(x in xs)");
  if (followsValue && at("=") && wanted.find("name") == std::string_view::npos && wanted != quote(":"))
    fail(next(), "= assigns: to compare, write ==");
  fail(next(),
       formatted("expected {}, not {}", wanted, next().kind == Token::Kind::end ? "the end" : quote(next().text)));
}

void ExpressionParser::requireEnd() const {
  if (next().kind != Token::Kind::end) unexpected("an operator or the end");
}

bool ExpressionParser::isAssignment(const Token& sign) {
  return sign.is("=") || sign.is("+=") || sign.is("-=") || sign.is("*=") || sign.is("/=");
}

bool ExpressionParser::endsStatement(const Token& token) {
  return token.startsLine || token.kind == Token::Kind::end || token.is(";") || token.is("}");
}

void ExpressionParser::requireEndOfStatement() const {
  if (!endsStatement(next())) unexpected("an operator or the end");
  if (isInfix(next()))
    fail(next(), formatted("a statement ends with its line: put this {} at the end of the line before", next().text));
}

void ExpressionParser::skipStatement(std::size_t start) {
  const std::size_t failed = std::max(position_, start + 1);
  int brackets = 0;
  int braces = 0;
  // Where to go on if a bracket turns out never to be closed.
  std::optional<std::size_t> nextLine;
  for (position_ = start; next().kind != Token::Kind::end && (braces != 0 || !at("}")); ++position_) {
    const bool mayEnd = position_ >= failed && braces == 0 &&
                        (at(";") || (next().startsLine && !isInfix(last()) && !isInfix(next()) && !at("{")));
    if (mayEnd && brackets <= 0) return;
    if (mayEnd && !nextLine) nextLine = position_;
    brackets += static_cast<int>(opensBracket(next())) - static_cast<int>(closesBracket(next()));
    braces += static_cast<int>(at("{")) - static_cast<int>(at("}"));
  }
  if (brackets > 0) position_ = nextLine.value_or(position_);
}

bool ExpressionParser::goesOnWith(std::string_view spelling) const {
  return at(spelling) && !(endsWithLine_ && next().startsLine);
}

void ExpressionParser::separate(std::string_view closing) {
  if (at(closing) || accept(",")) return;
  if (next().startsLine && next().kind != Token::Kind::fault && !at("and") && !at("or"))
    throw Mistake{last().end, formatted("a comma or {} is missing here", quote(closing))};
  unexpected("a comma or " + quote(closing));
}

Expression ExpressionParser::closed(Expression& expression, std::size_t begin) const {
  expression.outerBegin = expression.begin = begin;
  expression.outerEnd = expression.end = last().end;
  return std::move(expression);
}

Expression ExpressionParser::expression() {
  Expression first = chain(0);
  if (!goesOnWith("?")) return first;
  Expression choice{Kind::choice, first.token};
  choice.parts.push_back(std::move(first));
  while (goesOnWith("?")) {
    ++position_;
    choice.parts.push_back(enclosed());
    expect(":");
    choice.parts.push_back(chain(0));
  }
  return closed(choice, choice.parts.front().outerBegin);
}

Expression ExpressionParser::unbroken() {
  const Restored ending(endsWithLine_, false);
  return expression();
}

Expression ExpressionParser::enclosed() {
  const Restored depth(depth_, depth_ + 1);
  if (depth_ > deepestNesting) failNested(next());
  return unbroken();
}

Expression ExpressionParser::chain(std::size_t level) {
  if (level == levels.size()) return unary();
  const auto atSign = [&] {
    return std::ranges::any_of(levels.at(level), [&](std::string_view sign) { return goesOnWith(sign); });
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

Expression ExpressionParser::unary() {
  if (!at("!") && !at("-")) return path();
  Expression result{Kind::unary, take()};
  const Restored depth(depth_, depth_ + 1);
  if (depth_ > deepestNesting) failNested(next());
  result.parts.push_back(unary());
  return closed(result, result.token.offset);
}

Expression ExpressionParser::path() {
  Expression first = primary();
  if (!goesOnWith(".") && !goesOnWith("[")) return first;
  Expression result{Kind::path, first.token};
  result.parts.push_back(std::move(first));
  while (goesOnWith(".") || goesOnWith("[")) {
    if (accept(".")) {
      result.marks.push_back(takeName("a name after the dot"));
      continue;
    }
    result.marks.push_back(take());
    result.parts.push_back(enclosed());
    if (at(":")) fail(next(), "for a part of a list, write take(list, count) or drop(list, count)");
    result.marks.back().end = next().end;
    expect("]");
  }
  return closed(result, result.parts.front().outerBegin);
}

Expression ExpressionParser::primary() {
  const std::size_t begin = next().offset;
  if (accept("(")) {
    Expression inner = enclosed();
    inner.outerBegin = begin;
    inner.outerEnd = next().end;
    expect(")");
    return inner;
  }
  if (at("{")) return record();
  if (at("[")) return list();
  if (next().kind >= Token::Kind::sign) unexpected("a value");
  Expression result{Kind::leaf, take()};
  if (result.token.kind != Token::Kind::name || !goesOnWith("(")) return closed(result, begin);
  ++position_;
  result.kind = Kind::call;
  while (!accept(")")) {
    result.parts.push_back(enclosed());
    if (at("for")) fail(next(), "a comprehension needs brackets of its own: sum([x for x in xs])");
    separate(")");
  }
  return closed(result, begin);
}

Expression ExpressionParser::list() {
  Expression result{Kind::list, take()};
  while (!accept("]")) {
    result.parts.push_back(enclosed());
    if (result.parts.size() == 1 && accept("for")) return comprehension(result);
    separate("]");
  }
  return closed(result, result.token.offset);
}

Expression ExpressionParser::comprehension(Expression& result) {
  result.kind = Kind::comprehension;
  result.marks.push_back(takeName("a name, as in [x for x in xs]"));
  expect("in");
  result.parts.push_back(enclosed());
  if (at("if")) {
    result.marks.push_back(take());
    result.parts.push_back(enclosed());
  }
  for (bool more = accept("by"); more; more = accept(",")) result.parts.push_back(enclosed());
  if (at("if")) fail(next(), "write one \"if\", with && between its conditions, and put it before \"by\"");
  if (at("for")) fail(next(), "a comprehension has one \"for\": for more, write a loop of statements");
  if (!accept("]")) unexpected(R"("if", "by" or "]")");
  return closed(result, result.token.offset);
}

Expression ExpressionParser::record() {
  Expression result{Kind::record, take()};
  while (!accept("}")) {
    if (next().kind != Token::Kind::name && next().kind != Token::Kind::text) unexpected("a name, as in {amount: 5}");
    result.marks.push_back(take());
    expect(":");
    result.parts.push_back(enclosed());
    separate("}");
  }
  return closed(result, result.token.offset);
}

Expression parseExpression(std::string_view source, WrittenIn where) {
  ExpressionParser parser(tokenize(source, where));
  Expression expression = parser.unbroken();
  parser.requireEnd();
  return expression;
}

}  // namespace rondel::detail::lang
