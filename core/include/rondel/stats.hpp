#pragma once

// The names that stats bring. No other header includes this one, so a game that has its own `Modifier` keeps it.

#include <rondel/family.hpp>

namespace rondel {

/// What a component does to a stat: see `Spec::modifier`. With no term set, it does nothing. A stat is
/// `(base + sum(add)) * (1 + sum(increase)) * product(multiply)`, or the last `set` if there is one.
struct Modifier {
  std::optional<double> add{};
  std::optional<double> increase{};
  std::optional<double> multiply{};
  std::optional<double> set{};
  /// Within a term, of those that have the same key only the greatest bonus and the greatest penalty count. Null, empty
  /// text and a null handle are no key.
  Value key{};
  /// Terms that `Registry::addStat` has declared, with their amounts.
  std::vector<std::pair<Symbol, double>> terms{};
};

/// The payload of `statChanged`.
struct StatChange {
  /// "Life.max"
  Symbol stat{};
  double from = 0;
  double to = 0;

  static void describe(Spec<StatChange>& spec);
};

using Carry = Registry::StatOptions::Carry;
using StatTerms = Registry::StatTerms;

namespace events {

/// Queued when modifiers or a limit have changed a field; not for the entity's own spawn.
inline constexpr Keyword<StatChange> statChanged{"statChanged"};

}  // namespace events

namespace detail {
template <>
void addTermsOf(const Modifier& modifier, Contribution& into);
}

}  // namespace rondel
