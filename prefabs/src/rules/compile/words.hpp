#pragma once

// The functions and tables that files define, as a registry keeps them.

#include "rules/compile/tree.hpp"
#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

struct Function {
  enum class State : std::uint8_t { waiting, compiled, broken };

  State state = State::waiting;
  std::vector<Type::Column> parameters{};
  TypeRef result = simple(Type::Kind::nothing);
  Effects effects{};
  /// The steps that a call counts as, and how deep the calls within it go.
  std::size_t cost = 0;
  int depth = 0;
  /// As `HandlerEffects` names them: those that are the world entity's.
  HandlerEffects touches{};
  Program program{};
};

struct Table {
  /// Null if it had a mistake.
  TypeRef type{};
  Cell value{};
  Arena arena = Arena::forConstants();
};
/// How to call a function: "foes(u: entity)".
std::string usageOf(const RuleWord& function);
TypeRef resultOf(const RuleWord& function);

}  // namespace rondel::detail::lang
