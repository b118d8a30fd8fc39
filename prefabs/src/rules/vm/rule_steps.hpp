#pragma once

#include <rondel/core/type_info.hpp>

namespace rondel::detail {

/// The steps that stand in a chain for an `on` rule and an `every` rule. Their handler's context is the `Program`.
void ruleStep(void* component, void* payload, Frame& frame);
void periodicStep(void* component, void* payload, Frame& frame);
/// Has `ruleStep` inlined.
extern const Runner ruleRunner;

/// `TypeCode::wakeTime`, for a component whose only rules for `update` are `every` rules.
double nextPeriodEnd(const TypeInfo& type, const void* component);

}  // namespace rondel::detail
