#include <algorithm>
#include <limits>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/scenario.hpp>

#include "scenario/steps.hpp"

namespace rondel {

Scenario detail::finishScenario(Loader& loader, const std::filesystem::path& path, const LoadOptions& options) {
  loader.resolve();
  Scenario scenario;
  scenario.file = detail::pathText(path);
  // A file comes after all that it includes.
  const std::vector<detail::File>& files = loader.files.files();
  if (!files.empty() && files.back().source->file() == scenario.file) {
    const detail::File& file = files.back();
    scenario.doc = file.doc;
    scenario.seed = loader.reader.whole(file.seed, "\"seed\"", 0, std::numeric_limits<std::uint64_t>::max())
                        .value_or(0)
                        .as<std::uint64_t>();
    if (!file.steps && loader.files.complete())
      loader.report.error(file.document ? detail::Json(*file.document).place()
                                        : detail::Place{file.source.get(), detail::Source::nowhere},
                          "this file has no \"steps\": it is a library, not a scenario");
    readSteps(file, options, loader, scenario);
  } else if (loader.report.errors() == 0) {
    loader.report.error(scenario.file, "this is a folder, not a scenario file");
  }
  scenario.library = loader.finish();
  return scenario;
}

Scenario loadScenario(const Registry& registry, const std::filesystem::path& file, const LoadOptions& options) {
  detail::Loader loader(registry, options);
  loader.files.add(file);
  return finishScenario(loader, file, options);
}

Scenario parseScenario(const Registry& registry, std::string_view text, const std::filesystem::path& file,
                       const LoadOptions& options) {
  detail::Loader loader(registry, options);
  loader.files.add(file, std::string(text));
  return finishScenario(loader, file, options);
}

std::optional<Scenario> tryLoadScenario(const Registry& registry, const std::filesystem::path& file,
                                        std::vector<Diagnostic>& diagnostics, const LoadOptions& options) {
  std::optional<Scenario> scenario;
  detail::catchInto(diagnostics, [&] { scenario = loadScenario(registry, file, options); });
  if (scenario) std::ranges::copy(scenario->library.warnings(), std::back_inserter(diagnostics));
  return scenario;
}

}  // namespace rondel
