// `rondel report`

#include <algorithm>

#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/results.hpp"
#include "report/page.hpp"
#include "report/sections.hpp"

namespace rondel::detail {

Status reportCommand(const Request& request, Console& console) {
  const Inputs inputs = sortInputs(request.paths, Doubt::library);
  if (inputs.libraries.empty() && inputs.scenarios.empty()) throw Error("found no JSON file to report on");
  Registry registry = request.registry;
  Library library = loadLibrary(registry, inputs.libraries, {.strict = request.strict});
  console.show(library.warnings());

  Status status = Status::ok;
  Value::List scenarios;
  for (const std::filesystem::path& file : inputs.scenarios) {
    const Scenario scenario = loadScenario(request.registry, file, {.strict = request.strict});
    console.show(scenario.library.warnings());
    const Replay result = replay(scenario);
    for (const Failure& failure : result.failures)
      console.show({{Diagnostic{.where = failure.where, .message = failure.message()}}});
    if (result.error) console.show({&*result.error, 1});
    status = std::max(status, statusOf(result));
    scenarios.push_back(scenarioSection(scenario, result));
    if (inputs.libraries.empty() && inputs.scenarios.size() == 1) library = scenario.library;
  }
  if (!request.attackers.empty() || !request.defenders.empty()) requireFighters(request, {&library, 1});
  const Matrix matrix = runMatrix(request, library, console);

  const Value::List paths(request.paths.begin(), request.paths.end());
  deliver(request, console,
          reportPage(Value::Map{{"paths", paths},
                                {"matrix", matrixSection(matrix, library.registry(), request.seed.value_or(0))},
                                {"scenarios", scenarios}}));
  return status;
}

}  // namespace rondel::detail
