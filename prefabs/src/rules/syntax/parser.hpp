#pragma once

#include <set>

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
  enum class Kind : std::uint8_t {
    evaluate,
    let,
    assignment,
    branch,  // `body` has an `arm` for the `if` and for each `else if`.
    arm,
    forLoop,
    whileLoop,
    breakOut,
    continueOn,
    giveBack,
  };

  Kind kind = Kind::evaluate;
  Token start{};
  /// Whether it has a mistake outside its blocks, which leaves its expressions empty.
  bool isBroken = false;
  /// What is assigned, and by which of = += -= *= /=.
  Expression target{};
  Token sign{};
  /// What a `let` or a `for` declares. It is no name if that was not read.
  Token name{};
  /// What is called, assigned, tested, gone over or returned. Only a `return` may have none.
  Expression value{};
  bool hasValue = false;
  std::vector<Statement> body{};
  std::vector<Statement> otherwise{};
};

/// Statements, with all the mistakes in their syntax.
struct Code {
  std::vector<Statement> statements{};
  std::vector<Mistake> mistakes{};
  /// The names that stand first in the target of an assignment.
  std::set<std::string> assigned{};
};

/// Throws `Mistake`. A line break means nothing in it.
Expression parseExpression(std::string_view source, WrittenIn where);
/// If the game has a function named `return`, then `return(x)` calls that.
Code parseCode(std::string_view source, WrittenIn where, bool hasOwnReturn = false);

}  // namespace rondel::detail::lang
