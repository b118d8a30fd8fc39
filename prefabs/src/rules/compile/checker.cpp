#include "rules/compile/checker.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "rules/compile/threading.hpp"

namespace rondel::detail {

Checker::Checker(const RuleContext& context, Reader reader, const TypeInfo& component, HandlerInfo& handler,
                 Program& program)
    : context_(context), reader_(reader), component_(&component), handler_(&handler), program_(&program) {}

void Checker::rule(Json condition, Json then, Json otherwise) {
  program_->code.clear();
  program_->places.clear();
  branch(condition, then, otherwise);
  program_->code.emplace_back();
  program_->places.emplace_back();
  thread(*program_);
}

template <class Work>
void Checker::attempt(Json text, Work work) {
  text_ = text;
  spawns_ = text.text().find("spawn") != std::string_view::npos;
  try {
    work();
  } catch (Mistake& mistake) {
    if (!mistake.message.empty()) reader_.report().error(text.placeInText(mistake.offset), std::move(mistake.message));
  }
  cellsInUse_ = locals_.size();
}

void Checker::branch(Json condition, Json then, Json otherwise) {
  std::optional<std::uint32_t> skip;
  if (reader_.text(condition, "\"if\"")) {
    attempt(condition, [&] {
      const Expression test = parseExpression(condition.text());
      skip = emit(test.token, {.op = Opcode::skipUnless,
                               .a = value(test, Type::flag, "a condition"),
                               .b = Operand::at(Base::none, program_->conditions.size())});
      program_->conditions.emplace_back(condition.text());
    });
  }
  if (otherwise && !condition) reader_.report().error(otherwise.keyPlace(), R"("else" needs an "if" beside it)");
  block(then);
  if (!otherwise) {
    if (skip) land(*skip);
    return;
  }
  const auto over = static_cast<std::uint32_t>(program_->code.size());
  program_->code.push_back({.op = Opcode::jump});
  program_->places.emplace_back();
  if (skip) land(*skip);
  block(otherwise);
  land(over);
}

void Checker::block(Json statements) {
  const std::size_t outerLocals = locals_.size();
  const auto one = [&](Json item) {
    if (item.isText()) return attempt(item, [&] { statement(parseStatement(item.text())); });
    if (!item.isObject()) return reader_.mismatch(item, "a statement", R"(text, or an object with "if" and "do")");
    const auto [condition, then, otherwise, doc] = reader_.keys(item, "a nested statement", "if", "do", "else", "doc");
    if (!then && !otherwise) reader_.report().error(item.place(), "this needs \"do\"");
    branch(condition, then, otherwise);
  };
  if (statements && statements.isList()) {
    for (const Json item : statements) one(item);
  } else if (statements) {
    one(statements);
  }
  locals_.resize(outerLocals);
  cellsInUse_ = outerLocals;
}

void Checker::statement(const Statement& statement) {
  if (statement.declares) return declare(statement);
  if (statement.target) return assign(statement);
  if (statement.value.kind != Expression::Kind::call)
    fail(statement.value.token, "this does nothing: a statement assigns with =, or calls something such as stop()");
  action(statement.value);
}

void Checker::declare(const Statement& statement) {
  const Expression& target = statement.target.value();
  const Token& name = target.token;
  if (target.kind != Expression::Kind::leaf || name.kind != Token::Kind::name ||
      std::ranges::count(reservedWords, name.text) != 0) {
    fail(name, "let needs a name of your own");
  }
  const Operand cell = scratch(name);
  --cellsInUse_;  // So that the value is mostly worked out right there.
  try {
    const Typed initial = value(statement.value);
    if (initial.type >= Type::list)
      fail(statement.value.token, "let cannot hold a list or a map: name the field where it is used");
    locals_.push_back({name.text, copy(name, initial, cell)});
  } catch (const Mistake&) {
    locals_.push_back({name.text, {}});
    throw;
  }
}

void Checker::assign(const Statement& statement) {
  const Token& start = statement.target.value().token;
  const Reference target = reference(*statement.target);
  if (!target.assignable) fail(start, "only a field, an event's value or a let can be assigned");

  const Token& sign = statement.sign;
  const Type type = target.value.type;
  if (sign.text != "=") require(target.value, Type::number, start, formatted("what {} changes", sign.text));
  Typed result{type, value(statement.value, type, target.path)};
  if (sign.text != "=")
    result = binary({Token::Kind::sign, sign.offset, sign.text.substr(0, 1)}, read(target, start), result);
  if (!target.member) {
    copy(sign, result, target.value.at);
    return;
  }
  emit(start, {.op = Opcode::store, .index = add(*target.member), .a = target.entity, .b = result.at});
  handler_->effects.writes.emplace_back(target.path);
}

void Checker::fail(const Token& token, std::string message) { throw Mistake{token.offset, std::move(message)}; }

std::string_view Checker::nameOf(Type type) {
  constexpr std::array names{"a number", "true or false", "text", "an entity", "a list", "a map"};
  return names.at(static_cast<std::size_t>(type));
}

Checker::Type Checker::typeOf(const Field& field, const Token& token) {
  const FieldType& type = *field.type;
  if (type.item != nullptr && type.code.find == nullptr) {
    fail(token, formatted("{} is {}, and rules can use only lists of text and maps of numbers", field.name.view(),
                          type.str()));
  }
  if (type.isNumber() || (type.kind == FieldType::Kind::choice && field.choices.empty())) return Type::number;
  if (type.item != nullptr) return type.kind == FieldType::Kind::list ? Type::list : Type::map;
  if (type.kind == FieldType::Kind::boolean) return Type::flag;
  return type.kind == FieldType::Kind::entity ? Type::entity : Type::text;
}

void Checker::require(Typed value, Type type, const Token& token, std::string_view what) {
  if (value.type != type) fail(token, formatted("{} must be {}, not {}", what, nameOf(type), nameOf(value.type)));
}

Operand Checker::scratch(const Token& token) {
  if (cellsInUse_ >= scratchCells)
    fail(token, formatted("this rule holds more than the limit of {} values at once: split it", scratchCells));
  program_->cells = std::max(program_->cells, cellsInUse_ + 1);
  return Operand::at(Base::scratch, cellsInUse_++ * sizeof(Cell));
}

Operand Checker::constantCell(const Cell& cell) {
  program_->constants.push_back(cell);
  return Operand::at(Base::constants, (program_->constants.size() - 1) * sizeof(Cell));
}

std::uint32_t Checker::emit(const Token& token, Instruction instruction) {
  program_->code.push_back(instruction);
  program_->places.push_back(text_.placeInText(token.offset).location());
  return static_cast<std::uint32_t>(program_->code.size() - 1);
}

Checker::Typed Checker::compute(const Token& token, Type type, Opcode op, Operand a, Operand b, std::uint32_t index) {
  const Operand result = scratch(token);
  emit(token, {op, index, result, a, b});
  return {type, result};
}

Checker::Typed Checker::copy(const Token& token, Typed value, Operand to) {
  const Opcode op = value.type == Type::flag   ? Opcode::copyFlag
                    : value.type >= Type::list ? Opcode::copyCollection
                                               : Opcode::copy;
  if (value.at.base != to.base || value.at.offset != to.offset) emit(token, {.op = op, .result = to, .a = value.at});
  return {value.type, to};
}

void Checker::land(std::uint32_t jump) {
  program_->code[jump].index = static_cast<std::uint32_t>(program_->code.size());
}

std::uint32_t Checker::add(RuleMember member) {
  program_->members.push_back(std::move(member));
  return static_cast<std::uint32_t>(program_->members.size() - 1);
}

}  // namespace rondel::detail
