// The one file that includes CLI11.

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <rondel/tools/cli.hpp>

#include "balance/duel.hpp"
#include "cli/inputs.hpp"
#include "format.hpp"

namespace rondel {
namespace {

using detail::Console;
using detail::Request;
using detail::Status;

constexpr std::uint64_t anyNumber = std::numeric_limits<std::uint64_t>::max();

/// CLI11 would take -1 for the largest number, and 010 for eight.
std::uint64_t wholeNumber(std::string_view what, std::string_view text, std::uint64_t low, std::uint64_t high) {
  const auto number = detail::parseExactly<std::uint64_t>(text);
  if (!number || *number < low || *number > high)
    throw Error(formatted("{} must be a whole number from {} to {}, not {}", what, low, high, detail::quote(text)));
  return *number;
}

double positiveSeconds(std::string_view what, std::string_view text) {
  const auto number = detail::parseExactly<double>(text);
  if (!number || !(*number > 0) || !std::isfinite(*number))
    throw Error(formatted("{} must be a number of seconds above 0, such as 0.1, not {}", what, detail::quote(text)));
  return *number;
}

void readShard(std::string_view text, Request& request) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos)
    throw Error(formatted("write --shard as I/N, such as 2/8, not {}", detail::quote(text)));
  request.shards = wholeNumber("the N of --shard I/N", text.substr(slash + 1), 1, detail::mostRuns);
  request.shard = wholeNumber("the I of --shard I/N", text.substr(0, slash), 1, request.shards);
}

class CommandLine {
 public:
  CommandLine(const Registry& registry, const std::string& program)
      : app_("Replays, checks and balances units and scenarios that are written in JSON.", program),
        request_{registry} {
    app_.set_version_flag("--version", "rondel " RONDEL_VERSION);
    app_.footer(
        "Exit status: 0 all is well; 1 an expectation failed, or diff found a change; 2 bad input or usage, or an "
        "error while running.");
    app_.require_subcommand(0, 1);
    addStrict(app_);
    addScenarioCommands();
    addDesignerCommands();
    addMatrixCommands();
    addDuelCommands();
  }

  Status run(std::vector<std::string> arguments, Console& console) {
    if (!arguments.empty() && !arguments.front().starts_with('-')) requireCommand(arguments.front());
    try {
      std::ranges::reverse(arguments);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      app_.exit(request, console.out, console.err);
      return Status::ok;
    } catch (const CLI::ParseError& error) {
      throw Error(formatted("{}. See --help", error.what()));
    }
    detail::requireNotSource("-o", request_.output);
    if (chosen_ != nullptr) return chosen_(request_, console);
    console.err << app_.help();
    return Status::error;
  }

 private:
  using Command = Status (*)(const Request&, Console&);

  void requireCommand(std::string_view typed) const {
    if (std::ranges::count(commands_, typed) == 0)
      throw Error(formatted("unknown command {}{}", detail::quote(typed), detail::spellingHint(typed, commands_)));
  }

  CLI::App& add(const char* name, const char* doc, Command command) {
    commands_.emplace_back(name);
    return *app_.add_subcommand(name, doc)->callback([this, command] { chosen_ = command; });
  }
  void addPaths(CLI::App& command, const char* doc, bool required = true) {
    command.add_option("PATH", request_.paths, doc)->required(required)->type_name("");
    addStrict(command);
  }
  void addStrict(CLI::App& command) { command.add_flag("--strict", request_.strict, "Make warnings errors"); }
  static void addFile(CLI::App& command, const char* name, std::string& file, const char* doc) {
    command.add_option(name, file, doc)->type_name("FILE");
  }
  static void addNumber(CLI::App& command, const char* name, std::optional<std::uint64_t>& number, const char* doc,
                        std::uint64_t low = 0, std::uint64_t high = anyNumber) {
    command
        .add_option_function<std::string>(
            name, [=, &number](const std::string& text) { number = wholeNumber(name, text, low, high); }, doc)
        ->type_name("N");
  }

  CLI::Option* addOutput(CLI::App& command) {
    return command.add_option("-o,--output", request_.output, "Write to a file")->type_name("FILE");
  }
  CLI::Option* addJson(CLI::App& command) { return command.add_flag("--json", request_.json, "Print JSON"); }
  void addPair(CLI::App& command, std::array<const char*, 2> names, std::array<const char*, 2> docs) {
    for (std::size_t side = 0; side < 2; ++side)
      command.add_option(names.at(side), request_.pair.at(side), docs.at(side))->required()->type_name("");
  }
  void addRuns(CLI::App& command, const char* doc) {
    addNumber(command, "--runs", request_.runs, doc, 1, detail::mostRuns);
    addNumber(command, "--seed", request_.seed, "With each run's number, it gives that run's seed (default 0)");
    command
        .add_option_function<std::string>(
            "--tick", [this](const std::string& text) { request_.tick = positiveSeconds("--tick", text); },
            "The longest update between two attacks (default 1)")
        ->type_name("SECONDS");
    addNumber(command, "--threads", request_.threads, "It changes only the speed (default: all cores)", 1, 1024);
  }
  void addMatrixOptions(CLI::App& command) {
    for (const auto& [name, names] :
         {std::pair{"--attackers", &request_.attackers}, {"--defenders", &request_.defenders}}) {
      command.add_option(name, *names, "Only these prefabs, with commas between. A name may end in *")
          ->allow_extra_args(false)
          ->type_name("NAMES");
    }
    addRuns(command, "For each fight in which dice are rolled (default 100)");
  }

  void addScenarioCommands() {
    add("demo", "Replay a built-in scenario, with its trace", detail::demoCommand);

    CLI::App& run = add("run", "Run each scenario on its own", detail::runCommand);
    addPaths(run, "Scenario files, or folders of them");
    run.add_flag("--trace", request_.trace, "Show each handler, with what it changed");
    run.add_flag("--json", request_.json, "Print one line of JSON for each scenario");
    addFile(run, "--junit", request_.junit, "Also write the results as JUnit XML");
    addNumber(run, "--seed", request_.seed, "Use this seed in place of each file's");
    addFile(run, "--save", request_.save, "Write the final world to a save file");
    addFile(run, "--load", request_.load, "Start from a save file, whose names count as bound");
    run.add_flag("--check-restore", request_.checkRestore,
                 "Also check that saving and restoring midway changes nothing");
    run.add_flag("--watch", request_.watch, "Run again whenever a file is saved");

    addPaths(
        add("check", "Load the libraries together and each scenario on its own, and run nothing", detail::checkCommand),
        "Files or folders");
  }

  void addDesignerCommands() {
    CLI::App& init =
        add("init", "Write starter units, a scenario and the schema; overwrite nothing", detail::initCommand);
    init.add_option("DIR", request_.folder, "The folder to write to")->required()->type_name("");

    CLI::App& show =
        add("show", "Show a resolved prefab: where each value came from, and each chain in order", detail::showCommand);
    show.add_option("PREFAB", request_.prefab, "Its name")->required()->type_name("");
    addPaths(show, "Library files or folders");

    CLI::App& components = add("components", "List the components and keywords", detail::componentsCommand);
    components.add_flag("--markdown", request_.markdown, "As a Markdown page");
    for (CLI::App* command : {&components, &add("schema", "Print a JSON Schema for editors", detail::schemaCommand)}) {
      addPaths(*command, "Libraries whose components and events to take in", false);
      addOutput(*command);
    }
  }

  void addMatrixCommands() {
    CLI::App& matrix = add("matrix", "Attacks and seconds to kill, for each prefab with Attack against each with Life",
                           detail::matrixCommand);
    addPaths(matrix, "Library files or folders");
    addMatrixOptions(matrix);
    matrix.add_flag("--csv", request_.csv, "Print CSV")->excludes(addJson(matrix));
    addOutput(matrix);

    CLI::App& diff = add("diff", "The matrix cells that differ between two libraries", detail::diffCommand);
    addPair(diff, {"OLD", "NEW"}, {"A library file or folder", "The same after a change"});
    addStrict(diff);
    addMatrixOptions(diff);
    diff.add_flag("--markdown", request_.markdown, "As a Markdown list")->excludes(addJson(diff));
    addOutput(diff);

    CLI::App& report =
        add("report", "Write one HTML page with the matrix, the scenarios and each hit", detail::reportCommand);
    addPaths(report, "Files or folders");
    addMatrixOptions(report);
    addOutput(report)->required();
  }

  void addDuelCommands() {
    CLI::App& duel = add("duel", "Two prefabs attack each other, many times over", detail::duelCommand);
    addPair(duel, {"A", "B"}, {"A prefab", "Its opponent"});
    addPaths(duel, "Library files or folders");
    addRuns(duel, "Of all shards together (default 10000)");
    duel.add_option_function<std::string>(
            "--shard", [this](const std::string& text) { readShard(text, request_); },
            "Do only this share of the runs, for merge")
        ->type_name("I/N");
    addNumber(duel, "--scenario", request_.scenario, "Only write the run with this number, as a scenario", 1,
              detail::mostRuns);
    addJson(duel);
    addOutput(duel);

    CLI::App& merge = add("merge", "Join the --json results of a duel's shards", detail::mergeCommand);
    merge.add_option("FILE", request_.paths, "One for each shard")->required()->type_name("");
    addJson(merge);
    addOutput(merge);
  }

  CLI::App app_;
  Request request_;
  std::vector<std::string_view> commands_;
  Command chosen_ = nullptr;
};

int run(const Registry& registry, const std::string& program, const std::vector<std::string>& arguments,
        Console& console) {
  Status status = Status::error;
  try {
    status = CommandLine(registry, program).run(arguments, console);
    if (!console.out.flush()) throw Error("cannot write to standard output");
  } catch (const std::exception& error) {
    console.show(error);
    status = Status::error;
  }
  return static_cast<int>(status);
}

bool takesColor(int descriptor) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread has started.
    return std::string_view(value != nullptr ? value : "");
  };
  return isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

int runCli(const Registry& registry, int argc, const char* const* argv) {
  Console console(std::cout, std::cerr);
  console.outTakesColor = takesColor(STDOUT_FILENO);
  console.errTakesColor = takesColor(STDERR_FILENO);
  console.errIsTerminal = isatty(STDERR_FILENO) != 0;
  console.isProgram = true;
  if (argc < 1) return run(registry, "rondel", {}, console);
  return run(registry, std::filesystem::path(argv[0]).filename().string(), {argv + 1, argv + argc}, console);
}

int runCli(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err);
  return run(registry, "rondel", arguments, console);
}

}  // namespace rondel
