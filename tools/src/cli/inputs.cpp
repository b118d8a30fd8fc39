#include "cli/inputs.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

namespace rondel::detail {
namespace {

bool hasSteps(const std::filesystem::path& file, Doubt doubt) {
  try {
    return std::filesystem::is_regular_file(file) ? isScenario(file) : doubt == Doubt::scenario;
  } catch (const LoadError&) {
    return doubt == Doubt::scenario;
  }
}

}  // namespace

Inputs sortInputs(const std::vector<std::string>& paths, Doubt doubt, FileWatch* watch) {
  Inputs inputs;
  for (const std::filesystem::path& file : listFiles({paths.begin(), paths.end()}, watch)) {
    (hasSteps(file, doubt) ? inputs.scenarios : inputs.libraries).push_back(file);
  }
  return inputs;
}

Paths libraryFiles(const std::vector<std::string>& paths) {
  Paths files = listFiles({paths.begin(), paths.end()});
  std::erase_if(files, [&](const std::filesystem::path& file) {
    return std::ranges::count(paths, file.string()) == 0 && hasSteps(file, Doubt::library);
  });
  return files;
}

Library loadPrefabs(const Request& request, const std::vector<std::string>& paths, Console& console) {
  Registry registry = request.registry;
  Library library = loadLibrary(registry, libraryFiles(paths), {.strict = request.strict});
  console.show(library.warnings());
  return library;
}

}  // namespace rondel::detail
