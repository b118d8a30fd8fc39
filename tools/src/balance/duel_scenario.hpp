#pragma once

#include "balance/duel.hpp"

namespace rondel::detail {

/// One run of a duel, as a scenario that includes `files` and ends in expectations. If a handler throws, it ends with
/// the step that does.
Value duelScenario(const DuelPlan& plan, std::uint64_t run, const Library& library, Value::List files);

}  // namespace rondel::detail
