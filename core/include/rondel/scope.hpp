#pragma once

// No other header includes this one, so a game that has a `Scope` of its own keeps it.

#include <rondel/core.hpp>

namespace rondel {

/// Whose events a listener hears: `world.worldEntity().attachEvent(events::damaged, healthBars, {.of = Scope::any})`.
using Scope = HandlerOptions::Scope;

}  // namespace rondel
