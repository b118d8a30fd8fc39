#pragma once

#include "rules/program.hpp"

namespace rondel::detail {

/// Spares a finished program the instructions whose outcome is known beforehand. It changes no result.
void addShortcuts(Program& program);

}  // namespace rondel::detail
