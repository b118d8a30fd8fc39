#pragma once

#include "rules/vm/program.hpp"

namespace rondel::detail {

/// Fills in a finished program's `moves`.
void thread(Program& program);

}  // namespace rondel::detail
