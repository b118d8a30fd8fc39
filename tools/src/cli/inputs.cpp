#include "cli/inputs.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

bool hasSteps(const std::filesystem::path& file, Doubt doubt) {
  try {
    return std::filesystem::is_regular_file(file) || isSheet(file) || isRulesFile(file) ? isScenario(file)
                                                                                        : doubt == Doubt::scenario;
  } catch (const LoadError&) {
    return doubt == Doubt::scenario;
  }
}

Library loadWithCopy(Registry registry, const Paths& files, const LoadOptions& options) {
  return loadLibrary(registry, files, options);
}

}  // namespace

Inputs sortInputs(const Paths& paths, Doubt doubt, FileWatch* watch) {
  Inputs inputs;
  for (const std::filesystem::path& file : listFiles(paths, watch)) {
    (hasSteps(file, doubt) ? inputs.scenarios : inputs.libraries).push_back(file);
  }
  return inputs;
}

Library loadBesideScenarios(Inputs& inputs, const Registry& registry, const LoadOptions& options) {
  return loadBesideScenarios(inputs, options,
                             [&](const Paths& files) { return loadWithCopy(registry, files, options); });
}

Library loadPrefabs(const Request& request, const Paths& paths, Console& console, Paths* loaded) {
  Inputs inputs;
  for (const std::filesystem::path& file : listFiles(paths)) {
    const bool isLeftOut = std::ranges::count(paths, file) == 0 && hasSteps(file, Doubt::library);
    (isLeftOut ? inputs.scenarios : inputs.libraries).push_back(file);
  }
  Library library = loadBesideScenarios(inputs, request.registry, request.loadOptions());
  console.show(library.warnings());
  if (loaded != nullptr) *loaded = std::move(inputs.libraries);
  return library;
}

void requireRun(const Request& request, std::uint64_t run) {
  if (request.runs && run > *request.runs)
    throw Error(formatted("there is no run {} among {}", run, counted(*request.runs, "run")));
}

}  // namespace rondel::detail
