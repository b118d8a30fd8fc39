#pragma once

// The actions that reach outside a rule with more than their arguments.

#include "rules/vm/members.hpp"

namespace rondel::detail::lang {

/// The values in braces that make a payload to send, or a component to attach or to spawn with.
struct Filling {
  struct Item {
    Member member;
    /// Empty if it takes the value of the field that it follows.
    std::optional<std::size_t> argument;
  };

  /// Null for a keyword that has only extra values. It has no rules, which would make a cycle.
  TypePtr type{};
  /// In the order of the fields, so that a limit is set before what it limits.
  std::vector<Item> items{};
  /// For a payload.
  Symbol keyword{};
  std::vector<Field> extras{};
  /// A field that is required, and is not among the items.
  Symbol lacks{};
  /// Whether some field of the type has an `atMost`.
  bool hasLimits = false;
};

// For these three the site's detail is a `Filling`, and the first argument the entity.

/// If the site's type is a record, it gives one: the fields, the extra values, `stopped` and `stoppedBy`.
Cell dispatchEvent(const Call& call);
Cell queueEvent(const Call& call);
/// If the site's number is not 0, the last argument is the seconds.
Cell attachComponent(const Call& call);

/// The detail is a `std::vector<Filling>`, and the first argument the prefab's name. If the site's number is not 0, the
/// last argument is the parent.
Cell spawnPrefab(const Call& call);

/// A call of a C++ function. Its own arguments come first, and then the values of any edits.
struct NativeUse {
  RuleWord function{};
  std::vector<Filling> edits{};
  /// The argument that names the prefab which they edit.
  std::size_t prefab = 0;
  std::vector<Edited::Named> editedFields{};
};
/// The detail is the `NativeUse`.
Cell callNative(const Call& call);

/// Calls a part of the runtime, and makes a `Fault` of the `Error` that it throws, after `lead`.
void asFault(std::string_view lead, const std::function<void()>& work);

}  // namespace rondel::detail::lang
