#pragma once

#include <algorithm>

#include "rules/syntax/parser.hpp"

namespace rondel::detail::lang {

/// Of expressions, of blocks, and of literals.
inline constexpr int deepestNesting = 64;

/// Reads tokens one by one, and expressions from them. The parsers of statements and of files build on it. Each call
/// may throw `Mistake`.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  /// One that ends with its line, unless that ends inside brackets or after an operator.
  Expression expression();
  /// One that goes on over any line break.
  Expression unbroken();
  void requireEnd() const;

 protected:
  [[nodiscard]] const Token& next() const { return tokens_[position_]; }
  /// The `end` for any index past that.
  [[nodiscard]] const Token& tokenAt(std::size_t index) const { return tokens_[std::min(index, tokens_.size() - 1)]; }
  [[nodiscard]] const Token& last() const { return tokens_[position_ - 1]; }
  [[nodiscard]] bool at(std::string_view spelling) const { return next().is(spelling); }
  Token take() { return tokens_[position_++]; }
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  Token takeName(std::string_view wanted);
  [[noreturn]] static void fail(const Token& token, std::string message);
  [[noreturn]] void unexpected(std::string_view wanted) const;

  static bool isAssignment(const Token& sign);
  /// Whether a statement, or a member of a declaration, can end before this token.
  static bool endsStatement(const Token& token);
  void requireEndOfStatement() const;
  /// After a mistake, goes on to the end of the statement whose first token has that index.
  void skipStatement(std::size_t start);

  std::size_t position_ = 0;

 private:
  /// Whether the next token is that, and belongs to the expression so far.
  [[nodiscard]] bool goesOnWith(std::string_view spelling) const;
  /// After an item in brackets.
  void separate(std::string_view closing);
  /// Takes an expression whose last token has just been read.
  Expression closed(Expression& expression, std::size_t begin) const;
  /// One in brackets.
  Expression enclosed();
  Expression chain(std::size_t level);
  Expression unary();
  Expression path();
  Expression primary();
  Expression list();
  Expression comprehension(Expression& result);
  Expression record();

  std::vector<Token> tokens_;
  int depth_ = 0;
  bool endsWithLine_ = true;
};

}  // namespace rondel::detail::lang
