#pragma once

#include "balance/study.hpp"

namespace rondel::detail {

/// What `simulate --json` prints. A sampled measure's "counts" and "sums" are what `merge` needs.
Value::Map studyAsValue(const Study& study, bool withCounts = true);

/// As `mergeDuels`.
Study mergeStudies(const ResultFiles& files);

}  // namespace rondel::detail
