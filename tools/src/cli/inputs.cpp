#include "cli/inputs.hpp"

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

bool hasSteps(const std::filesystem::path& file, Doubt doubt) {
  try {
    return std::filesystem::is_regular_file(file) ? isScenario(file) : doubt == Doubt::scenario;
  } catch (const LoadError&) {
    return doubt == Doubt::scenario;
  }
}

bool isSource(const std::filesystem::path& file) {
  try {
    const Value json = readJson(file);
    const auto has = [&](const char* key) { return json.find(key) != nullptr; };
    return json.kind() == Value::Kind::map &&
           std::ranges::any_of(std::array{"steps", "prefabs", "components", "events", "include"}, has);
  } catch (const LoadError&) {
    return false;  // Earlier output that is not JSON, most likely.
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

void requireNotSource(std::string_view option, const std::string& file) {
  if (!std::filesystem::is_regular_file(file) || !isSource(file)) return;
  throw Error(formatted("{} would write over {}, which is a scenario or a library: name another file, or remove it",
                        option, plain(file)));
}

void deliver(const Request& request, Console& console, std::string_view text) {
  if (request.output.empty()) {
    console.out << text;
  } else {
    writeFile(request.output, text);
  }
}

}  // namespace rondel::detail
