// `rondel check`

#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/scenario.hpp>

#include "cli/inputs.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {

Status checkCommand(const Request& request, Console& console) {
  FileWatch seen;
  Inputs inputs = sortInputs(request.paths, Doubt::library, &seen);
  Status status = Status::ok;
  std::size_t prefabs = 0;
  const auto attempt = [&](const auto& load) {
    try {
      console.show(load(LoadOptions{.strict = request.strict, .checkOrder = true, .watch = &seen}).warnings());
    } catch (const LoadError& error) {
      console.show(error.diagnostics());
      status = Status::error;
    }
  };
  attempt([&](const LoadOptions& options) {
    Library library = loadBesideScenarios(inputs, request.registry, options);
    prefabs = library.prefabs().size();
    return library;
  });
  for (const std::filesystem::path& file : inputs.scenarios) {
    attempt([&](const LoadOptions& options) { return loadScenario(request.registry, file, options).library; });
  }
  for (const std::filesystem::path& sheet : sheetsPassedOver(seen)) console.show({{notePassedOver(sheet)}});
  if (inputs.libraries.empty() && inputs.scenarios.empty()) throw Error("found no file to check");
  if (status == Status::ok) {
    console.out << formatted("{} {} to spawn in {}, and {}\n", console.verdict("OK", true), counted(prefabs, "prefab"),
                             counted(inputs.libraries.size(), "library file"),
                             counted(inputs.scenarios.size(), "scenario"));
  }
  return status;
}

}  // namespace rondel::detail
