#pragma once

// The values of --sweep, --solve and --for. Each function throws `Error` for one that is malformed or empty.

#include "cli/study_output.hpp"

namespace rondel::detail {

/// Each is PATH=FROM:TO:STEP, where the step is 1 if it is left out, or PATH=A,B,C.
std::vector<Sweep> readSweeps(const std::vector<std::string>& options);
/// PATH=FROM:TO, and MEASURE=VALUE.
Question readQuestion(std::string_view range, std::string_view goal);

}  // namespace rondel::detail
