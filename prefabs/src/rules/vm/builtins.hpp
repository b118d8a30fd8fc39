#pragma once

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// One way to call a function of the language. Several may share a name.
struct Builtin {
  enum class Effect : std::uint8_t { none, dice, changes };
  /// How it is compiled, if not as a plain action.
  enum class Form : std::uint8_t { action, least, most, clamp, lookup, send, attach, spawn, base, note };
  enum Trait : std::uint8_t {
    /// An explanation shows it as written, like an operator, and not by its result.
    arithmetic = 1,
    /// It needs the running dispatch.
    ofEvent = 2,
    /// Its result is one of its first argument's items, or a list of some.
    selects = 4,
    /// It finds entities that it was not given.
    looksAround = 8,
  };

  std::string_view name;
  /// The arguments, for people.
  std::string_view usage;
  /// A letter for each argument: n number, f flag, t text, e entity, N numbers, T texts, E entities, L any list, M any
  /// map, i an item of the first argument, C a component's name, v any value, ? whatever its form wants. After `|` they
  /// may be left out, and `+` repeats the last.
  std::string_view takes;
  /// One of those letters, where L is the first argument's type, and P a list of that; or `-` for nothing.
  char gives = '-';
  Action action = nullptr;
  Effect effect = Effect::none;
  std::uint8_t traits = 0;
  Form form = Form::action;
};

std::span<const Builtin> builtins();
/// "min(a, b) or min(numbers)", and what that does. Both are empty for any other name.
std::string usageOfBuiltin(std::string_view name);
std::string_view docOfBuiltin(std::string_view name);

/// The operator `%`.
Cell remainderOf(const Call& call);
/// `children(e)`, and what `count` and `indexOf` make of that, with the entity in the list's place.
Cell children(const Call& call);
Cell countChildren(const Call& call);
Cell indexOfChild(const Call& call);
/// The words `time`, `parent` and `subject`.
Cell worldTime(const Call& call);
Cell parentOf(const Call& call);
Cell eventSubject(const Call& call);

}  // namespace rondel::detail::lang
