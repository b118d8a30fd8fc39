#pragma once

#include <rondel/core/entity.hpp>
#include <vector>

namespace rondel::detail {

/// How a field comes by its value, as sentences for `spoken`: "base 100", "add 50 by Bonus of ring#64". There are none
/// if it has no modifiers, or is no number.
std::vector<std::vector<Value>> explainStat(Entity entity, Name component, Name field);

}  // namespace rondel::detail
