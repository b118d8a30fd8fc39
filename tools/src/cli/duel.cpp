// `rondel duel` and `rondel merge`

#include <rondel/prefabs/detail/text.hpp>

#include "balance/duel_file.hpp"
#include "balance/duel_scenario.hpp"
#include "balance/fingerprint.hpp"
#include "balance/study_file.hpp"
#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/progress.hpp"
#include "cli/study_output.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

std::string heading(const Duel& duel) {
  const auto& [plan, tally] = duel;
  return formatted("{} against {}: {}\n", plain(plan.units[0]), plain(plan.units[1]), plan.str(tally.runs()));
}

std::vector<std::string> rateRow(std::string name, std::uint64_t count, std::uint64_t runs) {
  const Rate rate(count, runs);
  return {std::move(name), std::to_string(count), formatted("{:.2f}%", 100 * rate.share),
          formatted("{:.2f}% to {:.2f}%", 100 * rate.low, 100 * rate.high)};
}

void addPercentiles(Rows& rows, std::string name, const Distribution& distribution) {
  if (distribution.count() == 0) return;
  rows.push_back({std::move(name)});
  for (const unsigned percent : percentiles) rows.back().push_back(brief(distribution.percentile(percent)));
}

std::string asText(const Duel& duel) {
  const auto& [plan, tally] = duel;
  if (tally.runs() == 0) return heading(duel);
  const bool mirrored = plan.units[0] == plan.units[1];
  const std::array names{(mirrored ? "first " : "") + plain(plan.units[0]),
                         (mirrored ? "second " : "") + plain(plan.units[1])};
  const Rows rates{{"", "runs", "rate", "95% interval"},
                   rateRow(names[0] + " wins", tally.wins(0), tally.runs()),
                   rateRow(names[1] + " wins", tally.wins(1), tally.runs()),
                   rateRow("draws", tally.draws(), tally.runs())};
  Rows spread{{"percentile"}};
  for (const unsigned percent : percentiles) spread.back().push_back(std::to_string(percent));
  addPercentiles(spread, "seconds", tally.seconds);
  for (std::size_t side = 0; side < 2; ++side)
    addPercentiles(spread, formatted("health left when {} wins", names.at(side)), tally.health.at(side));

  std::string text = formatted("{}\n{}\n{}", heading(duel), table(rates), table(spread));
  if (tally.stalemates != 0)
    text += formatted("\nIn {} both still lived when it was given up.\n", counted(tally.stalemates, "draw"));
  return tally.rolledDice ? text : text + "\nThe rules roll no dice, so all runs are alike.\n";
}

std::string shown(const Duel& duel, const Request& request) {
  return request.json ? toJson(duelAsValue(duel)) + '\n' : asText(duel);
}

/// The library's files, as a scenario in the request's output file must name them.
Value::List includesFor(const Request& request, const Paths& loaded) {
  namespace fs = std::filesystem;
  const fs::path folder = (fs::current_path() / request.output).parent_path();
  Value::List files;
  for (const fs::path& file : loaded)
    files.emplace_back(portablePathText(request.output.empty() ? fs::absolute(file) : fs::proximate(file, folder)));
  return files;
}

}  // namespace

Status duelCommand(const Request& request, Console& console) {
  Paths loaded;
  const Library library = loadPrefabs(request, request.paths, console, &loaded);
  for (const std::string& unit : request.pair) requireDuellist(library, unit);
  const DuelPlan plan{{request.seed.value_or(0), request.runs.value_or(usualRuns), request.shard, request.shards,
                       fingerprintOf(library)},
                      request.pair,
                      request.tick.value_or(defaultTick),
                      request.maxEntities};
  if (request.oneRun) {
    requireRun(request, *request.oneRun);
    deliver(request, console,
            toJson(duelScenario(plan, *request.oneRun, library, includesFor(request, loaded)), 2) + '\n');
    return Status::ok;
  }

  const Duel duel = [&] {
    Progress progress(console);
    progress.catchInterrupt();
    return runDuel(plan, library, progress.crew(request));
  }();
  if (!duel.interrupted()) {
    deliver(request, console, shown(duel, request));
    return Status::ok;
  }
  console.err << formatted("Interrupted after {} of {} runs.\n", duel.tally.runs(), plan.ownRuns());
  console.out << shown(duel, request);  // A file is written whole or not at all.
  return Status::interrupted;
}

Status mergeCommand(const Request& request, Console& console) {
  Paths files;
  for (const std::filesystem::path& path : request.paths) {
    const Paths listed = listFiles({path});  // One at a time, so that a file that is named twice comes twice.
    files.insert(files.end(), listed.begin(), listed.end());
  }
  if (files.empty()) throw Error("found no JSON file to merge");
  checkOutputs(request, files);
  const ResultFiles results(std::move(files));
  if (results.areStudies()) return deliverStudy(mergeStudies(results), request, console);
  if (request.csv || !request.html.empty() || !request.sort.empty())
    throw Error("--csv, --html and --sort are for the shards of a study, and these are not");
  deliver(request, console, shown(mergeDuels(results), request));
  return Status::ok;
}

}  // namespace rondel::detail
