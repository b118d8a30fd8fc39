#pragma once

#include "balance/solve.hpp"
#include "cli/commands.hpp"

namespace rondel::detail {

/// As text, JSON or CSV, by the request.
std::string shownStudy(const Study& study, const Request& request);
/// Delivers that, writes the page if one is asked for, and judges the measures by their ranges.
Status deliverStudy(Study study, const Request& request, Console& console);

/// What `--sort` says. Throws `Error` for an unknown measure.
struct Ranking {
  Ranking(const Study& study, std::string_view option);

  bool putsLowestFirst;
  std::size_t measure;
};

/// A mean and then its interval, with as many digits as they need.
std::vector<std::string> estimateCells(const Estimate& result, bool isExact);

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
