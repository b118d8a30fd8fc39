#pragma once

#include "rules/vm/program.hpp"

namespace rondel::detail::lang {

/// A handler's context.
struct Rule {
  Program program{};
  Symbol component{};
  Location where{};
};

/// The step that stands in a chain for an `on` rule, and the tick of an `every` rule.
void ruleStep(void* component, void* payload, Frame& frame);
/// Has `ruleStep` inlined.
extern const Runner ruleRunner;
/// For `Every::fail`.
void failPeriod(Frame& frame, const std::string& fault);

}  // namespace rondel::detail::lang
