#include <functional>
#include <utility>

#include "format.hpp"
#include "rules/syntax/expression_parser.hpp"

namespace rondel::detail::lang {
namespace {

using Does = Statement::Kind;

/// Each may take a look at all that follows it.
constexpr std::size_t mostMistakes = 100;

class StatementParser : ExpressionParser {
 public:
  StatementParser(std::vector<Token> tokens, bool hasOwnReturn)
      : ExpressionParser(std::move(tokens)), hasOwnReturn_(hasOwnReturn) {}

  Code read() {
    statements(code_.statements);
    if (at("}")) note({next().offset, "this } closes nothing"});
    return std::move(code_);
  }

 private:
  void note(Mistake mistake) {
    code_.mistakes.push_back(std::move(mistake));
    while (code_.mistakes.size() >= mostMistakes && next().kind != Token::Kind::end) ++position_;
  }

  /// Up to a closing brace, or the end.
  void statements(std::vector<Statement>& into) {
    while (next().kind != Token::Kind::end && !at("}")) {
      if (accept(";")) continue;
      const std::size_t start = position_;
      Statement& made = into.emplace_back(Statement{.start = next()});
      try {
        statement(made);
      } catch (Mistake& mistake) {
        made.isBroken = true;
        skipStatement(start);
        // What is left of a branch goes with it.
        while (made.kind == Does::branch && atWord("else")) skipStatement(position_);
        note(std::move(mistake));
      }
    }
  }

  /// The index after the brackets that open at this one.
  [[nodiscard]] std::size_t pastBrackets(std::size_t index) const {
    int open = 0;
    do {
      const Token& token = tokenAt(index++);
      if (token.kind == Token::Kind::end) break;
      open += static_cast<int>(token.is("(") || token.is("[")) - static_cast<int>(token.is(")") || token.is("]"));
    } while (open > 0);
    return index;
  }

  /// Whether the next token is that word of the language. It is the game's own name if it is assigned to or called.
  [[nodiscard]] bool atWord(std::string_view word) const {
    if (!at(word)) return false;
    std::size_t index = position_ + 1;
    if (tokenAt(index).is("(") && !tokenAt(index).startsLine) {
      index = pastBrackets(index);
      const Token& after = tokenAt(index);
      const bool isCall = endsStatement(after) && !after.is("{") && !after.is("&&") && !after.is("||");
      if (isCall && (word != "return" || hasOwnReturn_)) return false;
    }
    while (!tokenAt(index).startsLine && (tokenAt(index).is(".") || tokenAt(index).is("[")))
      index = tokenAt(index).is(".") ? index + 2 : pastBrackets(index);
    return !isAssignment(tokenAt(index));
  }

  bool acceptWord(std::string_view word) { return atWord(word) && accept(word); }

  void statement(Statement& made) {
    if (atWord("if")) return branch(made);
    if (atWord("else")) fail(next(), "this else follows no if: an if's block must come just before it");
    if (acceptWord("while")) return compound(made, Does::whileLoop, [] {});
    if (acceptWord("for")) return compound(made, Does::forLoop, [&] { loopItem(made); });
    if (acceptWord("break")) {
      made.kind = Does::breakOut;
    } else if (acceptWord("continue")) {
      made.kind = Does::continueOn;
    } else if (acceptWord("return")) {
      made.kind = Does::giveBack;
      made.hasValue = !endsStatement(next());
      if (made.hasValue) made.value = expression();
    } else if (accept("let")) {
      let(made);
    } else {
      simple(made);
    }
    requireEndOfStatement();
  }

  void let(Statement& made) {
    made.kind = Does::let;
    if (next().kind != Token::Kind::name) fail(next(), "let needs a name of your own");
    made.name = take();
    if (at(":")) fail(next(), "a let takes its type from its value: write let name = value");
    if (at(".") || at("[")) fail(made.name, "let needs a name of your own");
    if (!accept("=")) fail(made.name, "write let name = value");
    made.value = expression();
  }

  void simple(Statement& made) {
    const Token& second = tokenAt(position_ + 1);
    if ((at("var") || at("const") || at("local")) && second.kind == Token::Kind::name && !second.startsLine) {
      made.kind = Does::let;
      made.name = second;
      fail(next(), "write let name = value");
    }
    if ((at("elif") || at("elseif")) && !endsStatement(second) && second.kind != Token::Kind::sign)
      fail(next(), "write else if");
    for (const char* sign : {"+", "-"}) {
      if (second.is(sign) && tokenAt(position_ + 2).is(sign) && endsStatement(tokenAt(position_ + 3)))
        fail(second, formatted("write {} {}= 1", next().text, sign));
    }
    made.value = expression();
    if (!isAssignment(next()) || next().startsLine) return;
    made.kind = Does::assignment;
    made.sign = take();
    made.target = std::exchange(made.value, expression());
    code_.assigned.insert(made.start.text);
  }

  void loopItem(Statement& made) {
    if (at("(")) fail(next(), "write for x in xs, with no brackets around it. To count, write for i in range(count)");
    made.name = takeName("a name, as in for x in xs");
    expect("in");
  }

  void branch(Statement& made) {
    made.kind = Does::branch;
    do {
      compound(made.body.emplace_back(Statement{.start = take()}), Does::arm, [] {});
      if (!acceptWord("else")) return;
    } while (at("if"));
    block(made.otherwise);
  }

  /// What `lead` reads, an expression, and a block, which is read even after a mistake in the others.
  void compound(Statement& made, Does kind, const std::function<void()>& lead) {
    made.kind = kind;
    try {
      lead();
      made.value = unbroken();
      if (!at("{")) unexpected(R"(an operator, or "{" and the statements)");
    } catch (Mistake& mistake) {
      const std::size_t failed = position_;
      while (!at("{") && !endsStatement(next())) ++position_;
      if (!at("{")) {
        position_ = failed;
        throw;
      }
      made.isBroken = true;
      note(std::move(mistake));
    }
    block(made.body);
  }

  void block(std::vector<Statement>& into) {
    const Token opening = next();
    if (blocks_ == deepestNesting)
      fail(opening, formatted("blocks are nested past the limit of {} levels", deepestNesting));
    expect("{");
    ++blocks_;
    statements(into);
    --blocks_;
    if (!accept("}") && code_.mistakes.empty()) note({opening.offset, "this { is never closed"});
  }

  bool hasOwnReturn_;
  Code code_;
  int blocks_ = 0;
};

}  // namespace

Code parseCode(std::string_view source, WrittenIn where, bool hasOwnReturn) {
  return StatementParser(tokenize(source, where), hasOwnReturn).read();
}

}  // namespace rondel::detail::lang
