#include "format.hpp"
#include "rules/compile/checker.hpp"
#include "rules/vm/lists.hpp"
#include "rules/vm/text.hpp"

namespace rondel::detail::lang {

namespace {

using Syntax = Expression::Kind;

bool isNull(const Expression& expression) {
  return expression.kind == Syntax::leaf && expression.token.kind == Token::Kind::name &&
         expression.token.text == "null";
}

}  // namespace

Node* Checker::anyValue(const Expression& expression, const TypeRef& hint) {
  Node* made = nullptr;
  // clang-format off
  switch (expression.kind) {
    case Syntax::leaf: made = name(expression.token); break;
    case Syntax::path: made = path(expression); break;
    case Syntax::call: made = call(expression, false); break;
    case Syntax::unary: made = unary(expression); break;
    case Syntax::chain: made = chain(expression); break;
    case Syntax::choice: made = choice(expression, hint); break;
    case Syntax::record: made = braces(expression, hint); break;
    case Syntax::list: made = list(expression, hint); break;
    case Syntax::comprehension: made = comprehension(expression, hint); break;
  }
  // clang-format on
  made->span = {expression.begin, expression.end};
  return made;
}

Node* Checker::value(const Expression& expression, const TypeRef& hint) {
  return opened(expression.token, anyValue(expression, hint));
}

Node* Checker::valueOf(const Expression& expression, const TypeRef& type, std::string_view what) {
  const bool mayBeAbsent = known(type).kind == Kind::optional;
  if (mayBeAbsent && isNull(expression)) return row(expression.token, type, {});
  Node* given = mayBeAbsent ? anyValue(expression, known(type).item) : value(expression, type);
  if (mayBeAbsent && known(given->type).kind != Kind::optional && unify(given->type, known(type).item))
    return row(expression.token, type, {given});
  require(given, type, expression.token, what);
  return given;
}

Node* Checker::valueOf(const Expression& expression, Kind kind, std::string_view what) {
  return valueOf(expression, simple(kind), what);
}

void Checker::require(const Node* value, const TypeRef& type, const Token& token, std::string_view what) {
  if (unify(value->type, type)) return;
  const bool wantsList = known(type).kind == Kind::list && unify(value->type, known(type).item);
  fail(token, formatted("{} must be {}, not {}{}", what, nameOf(type), nameOf(value->type),
                        wantsList ? ": put it in brackets" : ""));
}

Node* Checker::unary(const Expression& expression) {
  const bool negates = expression.token.text == "-";
  Node* operand = valueOf(expression.parts.front(), negates ? Kind::number : Kind::flag,
                          formatted("what follows {}", expression.token.text));
  if (!negates) return node(Node::Kind::negation, operand->type, {operand});
  if (operand->kind == Node::Kind::constant) return constant(Kind::number, Cell::of(0.0 - operand->constant.number()));
  return calculation(expression.token, Calculation::subtract, constant(Kind::number, {}), operand);
}

Node* Checker::chain(const Expression& chain) {
  if (const std::string& sign = chain.marks.front().text; sign == "&&" || sign == "||") {
    std::vector<Node*> parts;
    for (const Expression& part : chain.parts)
      parts.push_back(valueOf(part, Kind::flag, formatted("each side of {}", sign)));
    return node(sign == "&&" ? Node::Kind::all : Node::Kind::any, simple(Kind::flag), std::move(parts));
  }
  if (chain.marks.front().is("+")) mentionShown(chain.parts);
  Node* left = anyValue(chain.parts.front());
  for (std::size_t index = 0; index < chain.marks.size(); ++index) {
    const Token& sign = chain.marks[index];
    const Expression& written = chain.parts[index + 1];
    const bool compares = sign.text == "==" || sign.text == "!=";
    const Field* origin = left->origin;
    Node* right = nullptr;
    if (compares) {
      left = equality(sign, left, written, index == 0 && isNull(chain.parts.front()));
    } else {
      left = opened(sign, left);
      right = value(written, left->type);
      if (sign.text == "in" && index == 0) checkWords(chain.parts.front(), right->origin, false);
      left = sign.text == "in" ? membership(sign, left, right) : binary(sign, left, right);
    }
    if (compares && index == 0 && left->parts.size() == 2)
      checkWords(chain.parts.front(), left->parts.back()->origin, false);
    if (sign.text != "+") checkWords(written, origin, false);
    left->span = {chain.begin, written.outerEnd};
  }
  return left;
}

Node* Checker::equality(const Token& sign, Node* left, const Expression& written, bool leftIsNull) {
  const bool inverts = sign.text == "!=";
  const auto finished = [&](Node* same) { return inverts ? node(Node::Kind::negation, same->type, {same}) : same; };
  Node* right = anyValue(written, known(left->type).kind == Kind::optional ? known(left->type).item : left->type);
  if (Node* other = leftIsNull ? right : left;
      (leftIsNull || isNull(written)) && known(other->type).kind == Kind::optional)
    return finished(action(sign, isAbsent, simple(Kind::flag), {other}));

  left = opened(sign, left);
  right = opened(sign, right);
  if (!unify(left->type, right->type))
    fail(sign, formatted("cannot compare {} with {}", nameOf(left->type), nameOf(right->type)));
  const Kind kind = known(left->type).kind;
  if (kind != Kind::number && kind != Kind::entity && kind != Kind::text)
    return finished(action(sign, areEqual, simple(Kind::flag), {left, right}));
  Node* same = node(Node::Kind::comparison, simple(Kind::flag), {left, right});
  same->comparison = kind == Kind::number ? Comparison::sameNumber
                     : kind == Kind::text ? Comparison::sameText
                                          : Comparison::sameEntity;
  same->inverts = inverts;
  return same;
}

Node* Checker::membership(const Token& sign, Node* wanted, Node* container) {
  const Type& type = known(container->type);
  if (type.kind != Kind::list && type.kind != Kind::map)
    fail(sign,
         formatted("what follows \"in\" must be a list or a map, not {}{}", nameOf(container->type), type.conflict));
  wanted = keyFor(sign, container, wanted);
  require(wanted, type.kind == Kind::map ? simple(Kind::text) : type.item, sign, "what stands before \"in\"");
  const bool mayComeFirst = !container->effects.changes && !container->effects.rolls && !wanted->effects.changes;
  if (type.kind == Kind::map && isReachable(container) && mayComeFirst) {
    Node* found = item(sign, container, wanted);
    found->site->number = readPresence;
    found->type = simple(Kind::flag);
    return found;
  }
  Node* found = action(sign, isIn, simple(Kind::flag), {wanted, container});
  found->site->type = container->type;
  container->peeks = true;
  if (container->kind == Node::Kind::constant) container->shown = Node::Shown::asWritten;
  return found;
}

Node* Checker::binary(const Token& sign, Node* left, Node* right) {
  const std::string_view text = sign.text;
  if (text == "+" && (known(left->type).kind == Kind::list || known(right->type).kind == Kind::list)) {
    const bool leftIsList = known(left->type).kind == Kind::list;
    require(leftIsList ? right : left, (leftIsList ? left : right)->type, sign, "what is added to a list");
    Node* joined = action(sign, joinLists, left->type, {left, right});
    joined->origin = left->origin;
    return joined;
  }
  if (text == "+" && (known(left->type).kind == Kind::text || known(right->type).kind == Kind::text))
    return joinedText(sign, left, right);
  for (const Node* side : {left, right}) require(side, simple(Kind::number), sign, formatted("each side of {}", text));
  if (text == "%") return action(sign, remainderOf, left->type, {left, right});
  if (text.front() != '<' && text.front() != '>') {
    using enum Calculation;
    return calculation(sign, std::array{add, subtract, multiply, divide}.at(std::string_view("+-*/").find(text)), left,
                       right);
  }
  Node* test = node(Node::Kind::comparison, simple(Kind::flag), {left, right});
  test->comparison = text.size() == 1 ? Comparison::less : Comparison::atMost;
  test->swaps = text.front() == '>';
  return test;
}

Node* Checker::joinedText(const Token& sign, Node* left, Node* right) {
  std::vector<Node*> sides{left, right};
  for (Node*& side : sides) {
    const Kind kind = known(side->type).kind;
    if (kind == Kind::number) side = action(sign, textOfNumber, simple(Kind::text), {side});
    if (unify(side->type, simple(Kind::text))) continue;
    const char* advice = kind == Kind::flag     ? ": write (flag ? 'yes' : 'no')"
                         : kind == Kind::entity ? ": write kind(entity)"
                                                : "";
    fail(sign, formatted("+ joins text with text or a number, not with {}{}", nameOf(side->type), advice));
  }
  return action(sign, joinTexts, simple(Kind::text), std::move(sides));
}

Node* Checker::calculation(const Token& token, Calculation how, Node* left, Node* right) {
  Node* made = node(Node::Kind::calculation, simple(Kind::number), {left, right});
  made->calculation = how;
  made->site = siteAt(placeOf(token));
  return made;
}

Node* Checker::choice(const Expression& choice, const TypeRef& hint) {
  std::vector<Node*> parts;
  TypeRef type;
  for (const Expression& part : choice.parts) {
    if (parts.size() % 2 == 0 && &part != &choice.parts.back()) {
      parts.push_back(valueOf(part, Kind::flag, "what stands before ?"));
    } else {
      parts.push_back(type ? valueOf(part, type, "this result, like the first,") : value(part, hint));
      type = parts.back()->type;
    }
  }
  return node(Node::Kind::choice, type, std::move(parts));
}

}  // namespace rondel::detail::lang
