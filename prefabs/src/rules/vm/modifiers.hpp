#pragma once

// Runs the modifiers and the formulas that files define.

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// A function of `self` and `subject`, or for a formula of the base and the terms; or else a constant.
struct Formula {
  std::shared_ptr<const Program> program{};
  TypeRef type{};
  Value constant{};
};

/// A `ModifierInfo`'s context.
struct Modifier {
  Location where{};
  Formula condition{.constant = true};
  Formula key{};
  struct Term {
    Symbol name{};
    /// Among the terms that its stat had when it was loaded.
    std::size_t place = 0;
    Formula amount{};
  };
  std::vector<Term> terms{};
  /// Functions of `self` alone, which the others ask for by `sharedPart`.
  std::vector<Formula> parts{};
};

void evaluateModifier(const ModifierInfo& info, const void* component, Entity holder, Entity subject,
                      Contribution& into);
double evaluatePart(const ModifierInfo& info, std::uint32_t part, Entity holder);
/// The value of the part that has the site's number.
Cell sharedNumber(const Call& call);
Cell sharedFlag(const Call& call);
double evaluateFormula(const Formula& formula, WorldView& world, double base,
                       std::span<const std::vector<double>> amounts);

}  // namespace rondel::detail::lang
