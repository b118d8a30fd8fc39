#pragma once

// The values of --sweep, --solve and --for. Each function throws `Error` for one that is malformed or empty.

#include "cli/study_output.hpp"

namespace rondel::detail {

/// Each is PATH=FROM:TO:STEP, where the step is 1 if it is left out, PATH=A,B,C, or PATH=CALL, where that is a call of
/// the rule language which gives a list. `library` is the scenario's.
std::vector<Sweep> readSweeps(const std::vector<std::string>& options, const Library& library);
/// PATH=FROM:TO, and MEASURE=VALUE.
Question readQuestion(std::string_view range, std::string_view goal);

}  // namespace rondel::detail
