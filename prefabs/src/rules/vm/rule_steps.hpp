#pragma once

#include <rondel/core/type_info.hpp>

namespace rondel::detail {

/// The steps that stand in a chain for an `on` rule and an `every` rule. Their handler's context is the `Program`.
void ruleStep(Frame& frame, const Step* step);
void periodicStep(Frame& frame, const Step* step);

}  // namespace rondel::detail
