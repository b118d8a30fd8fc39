#pragma once

#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/diagnostic.hpp>

#include "balance/ring.hpp"
#include "entity_limit.hpp"
#include "format.hpp"

namespace rondel::detail {

/// Calls `work`, and adds to any `Error` the fight in which it came up.
template <class Work>
auto namingFight(const Bout& bout, std::uint64_t run, Work work) {
  const auto placed = [&](const std::string& reason) {
    return formatted("{}, in run {} of {} against {}", reason, run, quote(bout.first->name()),
                     quote(bout.second->name()));
  };
  try {
    return work();
  } catch (const RuleError& error) {
    throw RuleError(error.where(), placed(error.reason()));
  } catch (const Error& error) {
    throw Error(placed(reasonOf(error)));
  }
}

}  // namespace rondel::detail
