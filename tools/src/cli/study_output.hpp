#pragma once

#include "balance/solve.hpp"
#include "cli/commands.hpp"

namespace rondel::detail {

/// As text, JSON or CSV, by the request.
std::string shownStudy(const Study& study, const Request& request);
/// Delivers that, and writes the page if one is asked for.
void deliverStudy(const Study& study, const Request& request, Console& console);

/// What `--solve` looked for.
struct Question {
  std::string path{};
  std::string measure{};
  Search search{};
};

/// `study` has the one row of the solution's best value.
std::string shownSolution(const Question& question, const Solution& solution, const Study& study,
                          const Request& request);

}  // namespace rondel::detail
