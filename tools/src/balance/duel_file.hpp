#pragma once

#include <rondel/prefabs/files.hpp>

#include "balance/duel.hpp"

namespace rondel::detail {

/// What `duel --json` prints.
Value duelAsValue(const Duel& duel);

/// Reads the results of all the shards of one duel, and gives what one run would have. Throws `Error` if one is
/// damaged, missing, repeated or of another duel.
Duel mergeDuels(const ResultFiles& files);

}  // namespace rondel::detail
