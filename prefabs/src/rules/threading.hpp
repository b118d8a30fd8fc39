#pragma once

#include "rules/program.hpp"

namespace rondel::detail {

/// Fills in a finished program's `moves`.
void thread(Program& program);

}  // namespace rondel::detail
