#pragma once

#include <optional>

#include "rules/syntax/lexer.hpp"

namespace rondel::detail::lang {

/// A run of one kind of operator is one node with many parts, so a tree is only as deep as its text is nested.
struct Expression {
  enum class Kind : std::uint8_t {
    leaf,    // A number, text or a name: `token`.
    path,    // event.source.Life.max, or xs[i]. `marks` has each name, or a [ whose index is the next of the parts.
    call,    // `token` is the function, and the parts are its arguments.
    unary,   // `token` is the sign.
    chain,   // a + b - c. `marks` has the signs between the parts.
    choice,  // a ? b : c ? d : e. Pairs of a condition and a value, then the last value.
    record,  // {a: 1, b: 2}. `marks` has the keys.
    list,    // [a, b]
    comprehension,  // [a for x in xs if b by c, d]. The parts are as written. `marks` has x, and the `if` if there is
                    // one.
  };

  Kind kind = Kind::leaf;
  /// Where it starts, in any case.
  Token token{};
  std::vector<Expression> parts{};
  std::vector<Token> marks{};
  /// Its text, and that with any brackets around it.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t outerBegin = 0;
  std::size_t outerEnd = 0;
};

struct Statement {
  bool declares = false;
  /// Empty if the statement is only a call.
  std::optional<Expression> target{};
  /// = += -= *= /=
  Token sign{};
  Expression value{};
};

/// Both throw `Mistake`.
Expression parseExpression(std::string_view source);
Statement parseStatement(std::string_view source);

}  // namespace rondel::detail::lang
