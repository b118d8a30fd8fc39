// An expression leaves its value in the first cell that was free, or where it already lies, and frees the cells above.

#include "format.hpp"
#include "rules/compile/checker.hpp"

namespace rondel::detail {

using Kind = Expression::Kind;

Checker::Typed Checker::value(const Expression& expression) {
  const Token& token = expression.token;
  switch (expression.kind) {
    case Kind::call:
      return function(expression);
    case Kind::unary:
      return unary(expression);
    case Kind::chain:
      return expression.marks.front().text == "&&" || expression.marks.front().text == "||" ? logic(expression)
                                                                                            : chain(expression);
    case Kind::choice:
      return choice(expression);
    case Kind::record:
      fail(token, "values in braces are only for dispatch, queue and attach");
    default:
      return read(reference(expression), token);
  }
}

Operand Checker::value(const Expression& expression, Type type, std::string_view what) {
  const Typed result = value(expression);
  require(result, type, expression.token, what);
  return result.at;
}

Checker::Typed Checker::unary(const Expression& expression) {
  const bool negates = expression.token.text == "-";
  const Type type = negates ? Type::number : Type::flag;
  const std::size_t firstFree = cellsInUse_;
  const Operand operand = value(expression.parts.front(), type, formatted("what follows {}", expression.token.text));
  cellsInUse_ = firstFree;
  return compute(expression.token, type, negates ? Opcode::negate : Opcode::invert, operand);
}

Checker::Typed Checker::logic(const Expression& chain) {
  const Token& sign = chain.marks.front();
  const Operand result = scratch(sign);
  const std::size_t firstFree = cellsInUse_;
  std::vector<std::uint32_t> exits;
  for (const Expression& part : chain.parts) {
    cellsInUse_ = firstFree - 1;
    copy(part.token, {Type::flag, value(part, Type::flag, formatted("each side of {}", sign.text))}, result);
    if (&part != &chain.parts.back())
      exits.push_back(emit(part.token, {.op = sign.text == "||" ? Opcode::jumpIf : Opcode::jumpUnless, .a = result}));
  }
  for (const std::uint32_t exit : exits) land(exit);
  cellsInUse_ = firstFree;
  return {Type::flag, result};
}

Checker::Typed Checker::chain(const Expression& chain) {
  const std::size_t firstFree = cellsInUse_;
  Typed left = value(chain.parts.front());
  for (std::size_t index = 0; index < chain.marks.size(); ++index) {
    const Typed right = value(chain.parts[index + 1]);
    cellsInUse_ = firstFree;
    left = binary(chain.marks[index], left, right);
  }
  return left;
}

Checker::Typed Checker::binary(const Token& sign, Typed left, Typed right) {
  const std::string_view text = sign.text;
  if (text == "in") {
    require(left, Type::text, sign, "what stands before \"in\"");
    if (right.type != Type::map) require(right, Type::list, sign, "what follows \"in\"");
    return compute(sign, Type::flag, Opcode::contains, right.at, left.at);
  }
  if (text == "==" || text == "!=") {
    if (left.type != right.type || left.type >= Type::list)
      fail(sign, formatted("cannot compare {} with {}", nameOf(left.type), nameOf(right.type)));
    constexpr std::array comparisons{Opcode::sameNumber, Opcode::sameFlag, Opcode::sameText, Opcode::sameEntity};
    const Typed same =
        compute(sign, Type::flag, comparisons.at(static_cast<std::size_t>(left.type)), left.at, right.at);
    if (text == "!=") emit(sign, {.op = Opcode::invert, .result = same.at, .a = same.at});
    return same;
  }
  for (const Typed side : {left, right}) require(side, Type::number, sign, formatted("each side of {}", text));
  if (text.front() == '>') std::swap(left, right);
  if (text.front() == '<' || text.front() == '>')
    return compute(sign, Type::flag, text.size() == 1 ? Opcode::less : Opcode::atMost, left.at, right.at);
  constexpr std::array operations{Opcode::add, Opcode::subtract, Opcode::multiply, Opcode::divide, Opcode::remainder};
  return compute(sign, Type::number, operations.at(std::string_view("+-*/%").find(text)), left.at, right.at);
}

Checker::Typed Checker::choice(const Expression& choice) {
  const Operand result = scratch(choice.token);
  const std::size_t firstFree = cellsInUse_;
  std::optional<Type> type;
  const auto outcome = [&](const Expression& part) {
    cellsInUse_ = firstFree - 1;
    const Typed chosen = value(part);
    require(chosen, type.value_or(chosen.type), part.token, "this result, like the first,");
    type = copy(part.token, chosen, result).type;
  };
  std::vector<std::uint32_t> exits;
  for (std::size_t index = 0; index + 1 < choice.parts.size(); index += 2) {
    const Expression& condition = choice.parts[index];
    cellsInUse_ = firstFree - 1;
    const std::uint32_t next =
        emit(condition.token, {.op = Opcode::jumpUnless, .a = value(condition, Type::flag, "what stands before ?")});
    outcome(choice.parts[index + 1]);
    exits.push_back(emit(choice.parts[index + 1].token, {.op = Opcode::jump}));
    land(next);
  }
  outcome(choice.parts.back());
  for (const std::uint32_t exit : exits) land(exit);
  cellsInUse_ = firstFree;
  return {type.value_or(Type::number), result};
}

}  // namespace rondel::detail
