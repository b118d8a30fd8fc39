#include <algorithm>
#include <rondel/prefabs/detail/inputs.hpp>
#include <set>

#include "text/folders.hpp"
#include "text/reader.hpp"

namespace rondel::detail {
namespace {

/// What cannot be read is left out: loading it says why.
std::set<std::filesystem::path> includedBy(const Paths& scenarios, const LoadOptions& options) {
  std::set<std::filesystem::path> files;
  for (const std::filesystem::path& scenario : scenarios) {
    std::vector<Diagnostic> unheard;
    catchInto(unheard, [&] {
      Report report;
      const Folders folders(options, report);
      const std::unique_ptr<Document> document = folders.readDocument(scenario);
      for (const Json name : Reader(report).texts(document ? memberLike(Json(*document), "include") : Json(), ""))
        files.insert(folders.namedIn(scenario, std::string(name.text())).lexically_normal());
    });
  }
  return files;
}

}  // namespace

Library loadBesideScenarios(Inputs& inputs, const LoadOptions& options,
                            const std::function<Library(const Paths&)>& load) try {
  return load(inputs.libraries);
} catch (const LoadError& withAll) {
  const std::set<std::filesystem::path> included = includedBy(inputs.scenarios, options);
  const auto isScenarios = [&](const auto& file) {
    return isRulesFile(file) && included.contains(file.lexically_normal());
  };
  if (std::erase_if(inputs.libraries, isScenarios) == 0) throw;
  try {
    return load(inputs.libraries);
  } catch (const LoadError& withRest) {
    std::set<std::string> before;
    for (const Diagnostic& one : withAll.diagnostics()) before.insert(one.where.str() + one.message);
    const auto isOld = [&](const Diagnostic& one) {
      return one.severity != Diagnostic::Severity::error || before.contains(one.where.str() + one.message);
    };
    const bool isBetter = withRest.diagnostics().size() < withAll.diagnostics().size() &&
                          std::ranges::all_of(withRest.diagnostics(), isOld);
    throw isBetter ? LoadError(withRest) : LoadError(withAll);
  }
}

}  // namespace rondel::detail
