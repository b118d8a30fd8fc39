#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <rondel/core/prefab.hpp>

#include "rules/syntax/parser.hpp"
#include "rules/vm/program.hpp"
#include "text/reader.hpp"

namespace rondel::detail {

/// All that the rules of one load may name.
struct RuleContext {
  const Registry* registry = nullptr;
  /// The prefabs of this load, and for each whether it is abstract.
  const Names* prefabs = nullptr;
  std::function<bool(std::size_t)> isAbstract{};
  /// If not, an unknown name may be in a file that was refused.
  bool complete = true;
};

/// The words of the language itself, which cannot name a field or a `let`.
inline constexpr std::array<std::string_view, 9> reservedWords{"true", "false", "null", "self", "world",
                                                               "time", "event", "let",  "in"};

/// A keyword that a rule names, or null if it is a new one. A near miss of a known one is an error.
const EventInfo* findKeyword(const Registry& registry, const Reader& reader, std::string_view typed, Place place);

/// Checks one rule's names and types, and compiles it as it goes.
class Checker {
 public:
  Checker(const RuleContext& context, Reader reader, const TypeInfo& component, HandlerInfo& handler, Program& program);

  /// The "if", "do" and "else" of a rule. Reports each statement's first mistake.
  void rule(Json condition, Json then, Json otherwise);

 private:
  enum class Type : std::uint8_t { number, flag, text, entity, list, map };
  struct Typed {
    Type type = Type::number;
    Operand at{};
  };
  /// What a name or a path stands for.
  struct Reference {
    Typed value{};
    /// Empty for a `let`, and for what cannot be assigned.
    std::optional<RuleMember> member{};
    Operand entity{};
    bool assignable = false;
    /// As `HandlerEffects` names it.
    std::string path{};
  };
  struct Local {
    std::string name;
    /// Empty if its `let` had a mistake.
    std::optional<Typed> value;
  };

  // checker.cpp: statements, and what all parts share.
  void branch(Json condition, Json then, Json otherwise);
  void block(Json statements);
  template <class Work>
  void attempt(Json text, Work work);
  void statement(const Statement& statement);
  void declare(const Statement& statement);
  void assign(const Statement& statement);

  [[noreturn]] static void fail(const Token& token, std::string message);
  static std::string_view nameOf(Type type);
  static Type typeOf(const Field& field, const Token& token);
  static void require(Typed value, Type type, const Token& token, std::string_view what);
  Operand scratch(const Token& token);
  template <class T>
  Operand constant(T value);
  Operand constantCell(const Cell& cell);
  std::uint32_t emit(const Token& token, Instruction instruction);
  Typed compute(const Token& token, Type type, Opcode op, Operand a = {}, Operand b = {}, std::uint32_t index = 0);
  Typed copy(const Token& token, Typed value, Operand to);
  void land(std::uint32_t jump);
  std::uint32_t add(RuleMember member);

  // check_expressions.cpp
  Typed value(const Expression& expression);
  Operand value(const Expression& expression, Type type, std::string_view what);
  Typed unary(const Expression& expression);
  Typed logic(const Expression& chain);
  Typed chain(const Expression& chain);
  Typed binary(const Token& sign, Typed left, Typed right);
  Typed choice(const Expression& choice);

  // check_names.cpp
  Reference reference(const Expression& expression);
  Reference name(const Token& token);
  Reference eventValue(const Token& token);
  Typed read(const Reference& reference, const Token& token);
  std::size_t match(const Token& token, const Names& names, std::string_view unknown,
                    bool mayBeElsewhere = false) const;
  TypePtr component(const Token& token) const;
  RuleMember field(const TypeInfo& type, const Token& token, RuleMember::Of of) const;
  RuleMember eventMember(const EventInfo* event, std::string_view keyword, const Token& token) const;

  // check_calls.cpp
  Typed function(const Expression& call);
  Typed arithmetic(const Expression& call);
  void action(const Expression& call);
  void send(const Expression& call);
  void attach(const Expression& call);
  template <class Find>
  void fill(RecordLiteral& values, const Expression* record, Find find);
  Symbol prefab(const Token& token) const;
  static void count(const Expression& call, std::size_t fewest, std::size_t most, std::string_view usage);
  static const Token& literal(const Expression& argument, std::string_view what);

  const RuleContext& context_;
  Reader reader_;
  const TypeInfo* component_;
  HandlerInfo* handler_;
  Program* program_;
  /// The string that is being checked.
  Json text_;
  std::vector<Local> locals_;
  std::size_t cellsInUse_ = 0;
  /// Whether this statement may run handlers, which could change a field between its reading and its use.
  bool spawns_ = false;
};

template <class T>
Operand Checker::constant(T value) {
  Cell cell{};
  std::memcpy(cell.bytes, &value, sizeof(value));
  return constantCell(cell);
}

}  // namespace rondel::detail
