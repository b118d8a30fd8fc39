// `rondel report`

#include <algorithm>
#include <rondel/prefabs/detail/text.hpp>

#include "cli/fighters.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "cli/results.hpp"
#include "cli/watching.hpp"
#include "report/page.hpp"
#include "report/page_server.hpp"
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

/// Gathers the page's `ReportData`.
class Reporter {
 public:
  Reporter(const Request& request, Console& console, FileWatch* watch)
      : request_(&request), console_(&console), options_{.strict = request.strict, .watch = watch} {}

  Value::Map data() {
    Inputs inputs = sortInputs(request_->paths, Doubt::library, options_.watch);
    if (inputs.libraries.empty() && inputs.scenarios.empty()) throw Error("found no file to report on");
    loadLibraries(inputs);
    const bool librariesFight = std::ranges::any_of(rosters_, hasFights, &Roster::library);
    Value::List scenarios;
    for (const std::filesystem::path& file : inputs.scenarios) {
      // As for `matrix`, a folder's scenarios keep their test dummies out of its libraries' fights.
      scenarios.push_back(scenario(file, std::ranges::count(request_->paths, file) != 0 || !librariesFight));
    }
    if (firstError_ && !hasLoadedAny_) throw LoadError(*firstError_);

    rosters_ = joinRosters(request_->registry, std::move(rosters_));
    std::vector<Library> libraries;
    for (const Roster& roster : rosters_) libraries.push_back(roster.library);
    if (!request_->attackers.empty() || !request_->defenders.empty()) requireFighters(*request_, libraries);
    const Value::List fights = matrices(*request_, rosters_, !scenarios.empty(), *console_, status);
    Value::List paths;
    for (const std::filesystem::path& path : request_->paths) paths.emplace_back(pathText(path));
    return {{"paths", paths},
            {"error", libraryError_},
            {"matrices", fights},
            {"whyNoMatrix", fights.empty() ? whyNoMatrix(libraries) : ""},
            {"scenarios", scenarios}};
  }

  Status status = Status::ok;

 private:
  void loadLibraries(Inputs& inputs) {
    try {
      Library library = loadBesideScenarios(inputs, request_->registry, options_);
      rosters_.push_back({inputs.libraries, std::move(library)});
    } catch (const LoadError&) {
      Paths leftOver;
      rosters_ = splitIntoRosters(request_->registry, inputs.libraries, options_, leftOver);
      try {
        Registry registry = request_->registry;
        loadLibrary(registry, leftOver, options_);
      } catch (const LoadError& error) {
        libraryError_ = error.what();
        fail(error);
      }
    }
    hasLoadedAny_ = !rosters_.empty() && !rosters_.front().files.empty();
    for (const Roster& roster : rosters_) console_->show(roster.library.warnings());
  }

  Value scenario(const std::filesystem::path& file, bool bringsFighters) try {
    const Scenario scenario = loadScenario(request_->registry, file, options_);
    hasLoadedAny_ = true;
    console_->show(scenario.library.warnings());
    const ReplayOptions options{.maxEntities = request_->maxEntities};
    std::vector<Blame> blames;
    const Replay result = replayAndBlame(scenario, options, blames);
    for (const Failure& failure : result.failures)
      console_->show({{Diagnostic{.where = failure.where, .message = failure.message()}}});
    if (result.error) console_->show({&*result.error, 1});
    status = std::max(status, statusOf(result));
    if (bringsFighters) rosters_.push_back({{file}, scenario.library});
    return scenarioSection(scenario, options, result, blames);
  } catch (const LoadError& error) {
    fail(error);
    return scenarioSection(pathText(file), error);
  }

  /// The page shows what does load.
  void fail(const LoadError& error) {
    if (request_->strict) throw LoadError(error);
    console_->show(error.diagnostics());
    status = Status::error;
    if (!firstError_) firstError_ = error;
  }

  const Request* request_;
  Console* console_;
  LoadOptions options_;
  std::vector<Roster> rosters_;
  std::string libraryError_;
  std::optional<LoadError> firstError_;
  bool hasLoadedAny_ = false;
};

Status serve(const Request& request, Console& console) {
  if (request.pageServer == nullptr)
    throw Error("--serve needs a program that links rondel::inspector, and gives `rondel::pageServer` to runCli");
  const std::unique_ptr<PageServer> server = request.pageServer();
  int version = 0;
  const auto show = [&](Value::Map data) {
    data.emplace_back("version", ++version);
    server->show(reportPage(data), version);
    if (version == 1) console.out << "The report is at " << server->address() << '\n';
  };
  return onEachSave(request, console, [&](FileWatch& watch) {
    try {
      show(Reporter(request, console, &watch).data());
    } catch (const Error& error) {
      show({{"paths", Value::List()},
            {"error", error.what()},
            {"matrices", Value::List()},
            {"whyNoMatrix", ""},
            {"scenarios", Value::List()}});
      throw;
    }
  });
}

}  // namespace

Status reportCommand(const Request& request, Console& console) {
  if (request.serve) return serve(request, console);
  if (request.output.empty()) throw Error("say where the page goes: -o FILE, or --serve");
  Reporter reporter(request, console, nullptr);
  deliver(request, console, reportPage(reporter.data()));
  return reporter.status;
}

}  // namespace rondel::detail
