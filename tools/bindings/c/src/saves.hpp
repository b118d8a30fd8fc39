#pragma once

#include <rondel/rondel.h>

#include <functional>
#include <rondel/core/snapshot.hpp>

namespace rondel::c {

/// Has `fill` write to the caller's snapshot, which it first makes if that is null.
void fillSnapshot(RondelSnapshot* snapshot, const std::function<void(Snapshot&)>& fill);

}  // namespace rondel::c
