// `rondel report`

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/results.hpp"
#include "report/page.hpp"
#include "report/rosters.hpp"
#include "report/sections.hpp"

namespace rondel::detail {
namespace {

/// The page's `Matrix` of each roster that has fights. `hasScenarios` keeps a fight's error from ending the command,
/// as the page is then still needed to show the scenario that runs into the same mistake.
Value::List matrices(const Request& request, const std::vector<Roster>& rosters, bool hasScenarios, Console& console,
                     Status& status) {
  Value::List all;
  for (const Roster& roster : rosters) {
    Value::Map section;
    try {
      const Matrix matrix = runMatrix(request, roster.library, console);
      if (matrix.cells.empty()) continue;
      section = matrixSection(matrix, roster.library.registry(), request.seed.value_or(0));
    } catch (const Error& error) {
      if (!hasScenarios || request.strict) throw;
      console.show(error);
      status = std::max(status, Status::error);
      section = matrixSection({}, roster.library.registry(), 0);
      section.emplace_back("error", error.what());
    }
    Value::List files;
    for (const std::filesystem::path& file : roster.files) files.emplace_back(pathText(file));
    section.emplace_back("files", std::move(files));
    all.emplace_back(std::move(section));
  }
  return all;
}

std::string whyNoMatrix(std::span<const Library> libraries) {
  if (const std::string fault = whyNoFights(libraries); !fault.empty()) return "There is no matrix, as " + fault + '.';
  for (const char* component : {"Attack", "Life"}) {
    if (std::ranges::none_of(libraries, [&](const Library& one) { return anyHas(one, component); }))
      return std::string("These files define no prefab with ") + component +
             ". Only those under \"prefabs\" fight here.";
  }
  return "The attackers and the defenders are in files that cannot be loaded together.";
}

}  // namespace

Status reportCommand(const Request& request, Console& console) {
  Inputs inputs = sortInputs(request.paths, Doubt::library);
  if (inputs.libraries.empty() && inputs.scenarios.empty()) throw Error("found no JSON file to report on");
  const Library library = loadBesideScenarios(inputs, request.registry, {.strict = request.strict});
  console.show(library.warnings());

  std::vector<Roster> rosters{{inputs.libraries, library}};
  Status status = Status::ok;
  Value::List scenarios;
  for (const std::filesystem::path& file : inputs.scenarios) {
    const Scenario scenario = loadScenario(request.registry, file, {.strict = request.strict});
    console.show(scenario.library.warnings());
    const ReplayOptions options{.maxEntities = request.maxEntities};
    const Replay result = replay(scenario, options);
    for (const Failure& failure : result.failures)
      console.show({{Diagnostic{.where = failure.where, .message = failure.message()}}});
    if (result.error) console.show({&*result.error, 1});
    status = std::max(status, statusOf(result));
    scenarios.push_back(scenarioSection(scenario, options, result));
    // As for `matrix`, a folder's scenarios keep their test dummies out of its libraries' fights.
    if (std::ranges::count(request.paths, file) != 0 || !hasFights(library))
      rosters.push_back({{file}, scenario.library});
  }
  rosters = joinRosters(request.registry, std::move(rosters));
  std::vector<Library> libraries;
  for (const Roster& roster : rosters) libraries.push_back(roster.library);
  if (libraries.empty()) libraries.push_back(library);
  if (!request.attackers.empty() || !request.defenders.empty()) requireFighters(request, libraries);
  const Value::List fights = matrices(request, rosters, !scenarios.empty(), console, status);

  Value::List paths;
  for (const std::filesystem::path& path : request.paths) paths.emplace_back(pathText(path));
  deliver(request, console,
          reportPage(Value::Map{{"paths", paths},
                                {"matrices", fights},
                                {"whyNoMatrix", fights.empty() ? whyNoMatrix(libraries) : ""},
                                {"scenarios", scenarios}}));
  return status;
}

}  // namespace rondel::detail
