// `rondel run`, and `rondel demo`, which runs a built-in scenario.

#include <algorithm>
#include <chrono>
#include <rondel/components.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "assets.hpp"
#include "cli/inputs.hpp"
#include "cli/results.hpp"
#include "cli/watching.hpp"
#include "format.hpp"
#include "replay/failure_text.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

ReplayOptions replayOptionsOf(const Request& request) {
  return {.trace = request.trace,
          .seed = request.seed,
          .checkRestore = request.checkRestore,
          .save = request.save,
          .maxEntities = request.maxEntities,
          .explain = request.explain,
          .only = request.only,
          .follow = request.follow,
          .lines = request.lines};
}

Replay runFile(const Request& request, const std::filesystem::path& file, Console& console, FileWatch* watch) {
  try {
    LoadOptions options = request.loadOptions();
    options.watch = watch;
    const Scenario scenario = loadScenario(request.registry, file, options);
    console.show(scenario.library.warnings());
    Replay result = replay(scenario, replayOptionsOf(request));
    console.show(std::span(result.warnings).subspan(scenario.library.warnings().size()));
    return result;
  } catch (const LoadError& error) {
    console.show(error.diagnostics());
    return {.file = pathText(file),
            .error = *std::ranges::find(error.diagnostics(), Diagnostic::Severity::error, &Diagnostic::severity)};
  }
}

void print(const Replay& result, Console& console, std::optional<std::size_t> lines = {}) {
  console.out << result.trace;
  console.out << failuresText(result, console.outTakesColor, lines);
  if (result.error) console.show({&*result.error, 1});
  for (const auto& [name, value] : result.measures.entries())
    console.out << formatted("measure {} is {}\n", plain(name), rounded(value));
  if (result.passed()) {
    console.out << formatted("{} {} ({})\n", console.verdict("PASS", true), plain(result.file),
                             counted(result.expectations, "expectation"));
  } else {
    console.out << formatted("{} {}\n", console.verdict(result.error ? "ERROR" : "FAIL", false), plain(result.file));
  }
}

Status runOnce(const Request& request, Console& console, FileWatch* watch) {
  const Paths files = sortInputs(request.paths, Doubt::scenario, watch).scenarios;
  if (files.empty()) {
    std::vector<std::string> named;
    for (const std::filesystem::path& path : request.paths) named.push_back(pathText(path));
    throw Error(
        formatted("found no scenario in {}: a scenario is a JSON file with \"steps\"", plain(joined(named, ", "))));
  }
  if (!request.save.empty() && files.size() > 1)
    throw Error(formatted("--save writes one world, and there are {} scenarios: name one", files.size()));
  Status status = Status::ok;
  std::vector<Replay> results;
  std::vector<std::chrono::duration<double>> times;
  for (const std::filesystem::path& file : files) {
    console.out.flush();  // A save may go to standard output too.
    const auto start = std::chrono::steady_clock::now();
    Replay& result = results.emplace_back(runFile(request, file, console, watch));
    times.emplace_back(std::chrono::steady_clock::now() - start);
    if (request.json) {
      console.out << resultJson(result, wantsTrace(replayOptionsOf(request)));
      if (result.error) console.show({&*result.error, 1});
    } else {
      print(result, console, request.lines);
    }
    status = std::max(status, statusOf(result));
    result.trace.clear();
    result.entities = {};
  }
  const auto passed = std::ranges::count_if(results, &Replay::passed);
  if (!request.json) console.out << formatted("{} passed, {} failed\n", passed, std::ssize(results) - passed);
  console.out.flush();
  if (!request.junit.empty()) writeFile(request.junit, resultsJunit(results, times));
  return status;
}

}  // namespace

Status runCommand(const Request& request, Console& console) {
  if (!request.watch) return runOnce(request, console, nullptr);
  return onEachSave(request, console, [&](FileWatch& watch) { runOnce(request, console, &watch); });
}

Status demoCommand(const Request& /*request*/, Console& console) {
  Registry registry;
  addStandardComponents(registry);
  const Scenario scenario = parseScenario(registry, asset("demo.json"), "demo.json");
  const Replay result = replay(scenario, {.trace = true});
  console.out << scenario.doc << "\n\n";
  print(result, console);
  return statusOf(result);
}

}  // namespace rondel::detail
