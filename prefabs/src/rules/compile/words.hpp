#pragma once

// The functions, tables and choices that files define, as a registry keeps them.

#include "rules/compile/tree.hpp"
#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

struct Function {
  enum class State : std::uint8_t { waiting, compiled, broken };

  State state = State::waiting;
  std::vector<Type::Column> parameters{};
  /// For each parameter of a function in a file, what its declaration says of its words.
  std::vector<Field> declared{};
  /// What an editor takes its parameters for.
  NameScope scopeOfParameters{};
  /// Null if a mistake has left it unknown.
  TypeRef result = simple(Type::Kind::nothing);
  Effects effects{};
  /// The steps that a call counts as, and how deep the calls within it go.
  std::size_t cost = 0;
  int depth = 0;
  /// As `HandlerEffects` names them: those that are the world entity's.
  HandlerEffects touches{};
  Program program{};
};

/// Named choices are one too: the list of their words.
struct Table {
  /// Null if it had a mistake.
  TypeRef type{};
  Cell value{};
  Arena arena = Arena::forConstants();
  /// For named choices, a field of that type.
  Field words{};
};

/// How to call a function: "foes(u: entity)".
std::string usageOf(const RuleWord& function);
TypeRef resultOf(const RuleWord& function);

}  // namespace rondel::detail::lang
