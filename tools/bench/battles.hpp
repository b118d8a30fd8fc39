#pragma once

// The battle, for rows that give it a poison of their own.

#include "battle.hpp"
#include "harness.hpp"

namespace bench {

/// Adds a component named Poison, which hurts its parent in each period.
using AddPoison = void (*)(rondel::Registry& registry);

Factory battleOf(std::uint32_t units, AddPoison addPoison);
/// The row whose poison is on `every`.
Workload battleWithEvery();

}  // namespace bench
