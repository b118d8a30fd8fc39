#pragma once

// Checked code: what the checker makes of the syntax, and the emitter turns into instructions.

#include "rules/vm/explain.hpp"
#include "rules/vm/members.hpp"
#include "rules/vm/quick_steps.hpp"
#include "text/name_log.hpp"

namespace rondel::detail::lang {

/// A `let`, a parameter or a loop's item; or a value that an assignment works out once and uses twice.
struct Local {
  std::string name{};
  /// Null if its `let` had a mistake.
  TypeRef type{};
  bool isAssignable = false;
  /// Whether a statement assigns to one of its items.
  bool isEditedInPlace = false;
  /// How many loops stand around its `let`.
  std::size_t loops = 0;
  /// Says what words are right for it, if its type is named choices or a prefab. A parameter keeps to that, and any
  /// other loses it when it is assigned.
  const Field* origin = nullptr;
  bool isParameter = false;
  /// What an editor takes it for.
  NameScope scope{};
  /// The emitter's.
  mutable std::uint32_t cell = 0;
};

/// What working something out may do.
struct Effects {
  /// It may write a field or run a handler.
  bool changes = false;
  bool rolls = false;
  /// It may depend on more than its arguments and the tables: on the time, the world entity, or entities that it finds.
  bool looksAround = false;
  /// It may call one of the game's C++ functions.
  bool callsGame = false;

  Effects& operator|=(Effects other) {
    return *this = {changes || other.changes, rolls || other.rolls, looksAround || other.looksAround,
                    callsGame || other.callsGame};
  }
};

/// An expression. Its parts are worked out from first to last, unless its kind says otherwise. A long run of operators
/// makes a tree that is very deep along its first parts, so nothing may recurse along those.
struct Node {
  enum class Kind : std::uint8_t {
    constant,
    local,
    field,        // As for `readMember`.
    calculation,  // Two parts.
    comparison,
    negation,
    action,
    call,  // Of a function from a file.
    all,   // && and ||, which stop at the first part that decides.
    any,
    choice,         // Pairs of a condition and a value, then the last value.
    comprehension,  // The source, the condition, the item, and the keys.
    statement,      // Its one part, with the `wording` that explains a statement.
  };
  /// How an explanation shows it.
  enum class Shown : std::uint8_t { asWritten, asValue, asValueWithOwnLine };

  Kind kind = Kind::constant;
  TypeRef type{};
  std::vector<Node*> parts{};
  /// Its own and its parts'.
  Effects effects{};
  Site* site = nullptr;

  Cell constant{};
  /// Also a comprehension's item.
  Local* local = nullptr;
  std::shared_ptr<Member> member{};
  Calculation calculation = Calculation::copy;
  Comparison comparison = Comparison::isTrue;
  /// For a comparison: whether its parts change places, and whether its result is turned round.
  bool swaps = false;
  bool inverts = false;
  /// Whether it is an item or a column of its first part.
  bool isItem = false;
  /// For a local: whether its list is only looked into, and goes nowhere.
  bool peeks = false;
  /// Whether it rolls dice itself.
  bool isDice = false;

  Shown shown = Shown::asWritten;
  std::shared_ptr<const std::string> source{};
  Span span{};
  std::shared_ptr<const Wording> wording{};

  /// As `HandlerEffects` names it, if it has such a name.
  std::string path{};
  /// The field whose text it holds or lists, which says what words are right for it.
  const Field* origin = nullptr;
};

struct CheckedStatement {
  enum class Kind : std::uint8_t {
    evaluate,
    declare,
    setLocal,
    setField,
    block,
    branch,  // It runs the first block of its `body` whose `value` holds, or else `otherwise`.
    forLoop,
    whileLoop,
    breakOut,
    continueOn,
    giveBack,
  };

  Kind kind = Kind::evaluate;
  Place place{};
  /// What it works out, assigns or returns; a condition; a loop's list.
  const Node* value = nullptr;
  const Local* local = nullptr;
  /// The field to set; or what explains each turn of a loop.
  const Node* target = nullptr;
  const Site* site = nullptr;
  std::vector<CheckedStatement> body{};
  std::vector<CheckedStatement> otherwise{};
  /// For a loop: what its body may do, and whether all that a turn makes is gone when that ends.
  Effects effects{};
  bool freesEachTurn = false;
  /// Whether it is a `while true` with no `break`.
  bool isEndless = false;
};

/// A rule, a function or a scenario's code.
struct Routine {
  bool isRule = false;
  /// For a `check` step: each name gets a line of its own, as the condition is not repeated beside its values.
  bool explainsNames = false;
  /// They lie in the first cells. A rule's are its component, the payload and `self`.
  std::vector<const Local*> parameters{};
  /// The layouts of the components of `self` that it names.
  std::vector<std::uint64_t> siblings{};
  std::vector<CheckedStatement> body{};
  /// What a function gives if its body comes to its end, if anything.
  const Node* result = nullptr;
  Place place{};
};

}  // namespace rondel::detail::lang
