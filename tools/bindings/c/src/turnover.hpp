#pragma once

#include <rondel/cue.hpp>

#include "world.hpp"

namespace rondel::c {

/// Calls the world's callback for it, if there is one.
void tellTurnover(HeldWorld& held, const Turnover& turnover);
/// Runs a restore or a load, and tells what came and went by it.
void replaceState(HeldWorld& held, const std::function<void()>& replace);

}  // namespace rondel::c
