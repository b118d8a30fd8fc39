// The commands and their options. It is the one file that includes CLI11.

#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "balance/shards.hpp"
#include "cli/outputs.hpp"
#include "cli/terminal.hpp"
#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr std::uint64_t anyNumber = std::numeric_limits<std::uint64_t>::max();

/// CLI11 would take -1 for the largest number, and 010 for eight.
std::uint64_t wholeNumber(std::string_view what, std::string_view text, std::uint64_t low, std::uint64_t high) {
  const auto number = parseExactly<std::uint64_t>(text);
  if (!number || *number < low || *number > high)
    throw Error(formatted("{} must be a whole number from {} to {}, not {}", what, low, high, quote(text)));
  return *number;
}

double positiveSeconds(std::string_view what, std::string_view text) {
  const auto number = parseExactly<double>(text);
  if (!number || !(*number > 0) || !std::isfinite(*number))
    throw Error(formatted("{} must be a number of seconds above 0, such as 0.1, not {}", what, quote(text)));
  return *number;
}

void readShard(std::string_view text, Request& request) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) throw Error(formatted("write --shard as I/N, such as 2/8, not {}", quote(text)));
  request.shards = wholeNumber("the N of --shard I/N", text.substr(slash + 1), 1, mostRuns);
  request.shard = wholeNumber("the I of --shard I/N", text.substr(0, slash), 1, request.shards);
}

// CLI11 reads `[a,b]` as a list, `{}` as an empty one, and `++` and `%%` as separators, and any of them may be a path
// or a name. So such a value goes through it with a mark in front.
constexpr char literalMark = '\x1f';

std::string marked(std::string argument) {
  const std::size_t value = argument.starts_with("--") ? argument.find('=') + 1 : argument.starts_with("-o") ? 2 : 0;
  if (argument.find_first_of("[{+%", value) == value) argument.insert(value, 1, literalMark);
  return argument;
}

std::string unmarked(std::string text) {
  std::erase(text, literalMark);
  return text;
}

/// An option or a positional argument, whose values go to `take` as they were typed.
CLI::Option* addValue(CLI::App& command, const char* name, const char* type, const char* doc,
                      std::function<void(std::string)> take) {
  const auto takeAll = [take = std::move(take)](const CLI::results_t& values) {
    for (const std::string& value : values) take(unmarked(value));
    return true;
  };
  return command.add_option(name, CLI::callback_t(takeAll), doc)->type_name(type);
}

CLI::Option* addText(CLI::App& command, const char* name, const char* type, const char* doc, std::string& text) {
  return addValue(command, name, type, doc, [&text](std::string value) { text = std::move(value); });
}

CLI::Option* addTexts(CLI::App& command, const char* name, const char* type, const char* doc,
                      std::vector<std::string>& texts) {
  return addValue(command, name, type, doc, [&texts](std::string value) { texts.push_back(std::move(value)); })
      ->expected(1, -1);
}

CLI::Option* addText(CLI::App& command, const char* name, const char* type, const char* doc,
                     std::filesystem::path& path) {
  return addValue(command, name, type, doc, [&path](const std::string& value) { path = pathFromText(value); });
}

CLI::Option* addTexts(CLI::App& command, const char* name, const char* type, const char* doc, Paths& paths) {
  const auto add = [&paths](const std::string& value) {
    std::ranges::move(expandWildcards(pathFromText(value)), std::back_inserter(paths));
  };
  return addValue(command, name, type, doc, add)->expected(1, -1);
}

class CommandLine {
 public:
  CommandLine(const Registry& registry, const std::string& program, PageServerFactory server)
      : app_("Replays, checks and balances units and scenarios that are written in JSON.", program),
        request_{.registry = registry, .pageServer = server} {
    app_.set_version_flag("--version", "rondel " RONDEL_VERSION);
    app_.footer(
        "Exit status: 0 all is well; 1 an expectation failed, or diff found a change; 2 bad input or usage, or an "
        "error while running.");
    app_.require_subcommand(0, 1);
    app_.allow_windows_style_options(false);  // Or a path that starts with / would be an option.
    addStrict(app_);
    addScenarioCommands();
    addDesignerCommands();
    addMatrixCommands();
    addDuelCommands();
    addStudyCommands();
  }

  Status run(std::vector<std::string> arguments, Console& console) {
    if (!arguments.empty() && !arguments.front().starts_with('-')) requireCommand(arguments.front());
    try {
      std::ranges::transform(arguments, arguments.begin(), marked);
      std::ranges::reverse(arguments);
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      app_.exit(request, console.out, console.err);
      return Status::ok;
    } catch (const CLI::ParseError& error) {
      throw Error(formatted("{}. See --help", unmarked(error.what())));
    }
    checkOutputs(request_, request_.paths);
    if (chosen_ != nullptr) return chosen_(request_, console);
    console.err << app_.help();
    return Status::error;
  }

 private:
  using Command = Status (*)(const Request&, Console&);

  void requireCommand(std::string_view typed) const {
    if (std::ranges::count(commands_, typed) == 0)
      throw Error(formatted("unknown command {}{}", quote(typed), spellingHint(typed, commands_)));
  }

  CLI::App& add(const char* name, const char* doc, Command command) {
    commands_.emplace_back(name);
    return *app_.add_subcommand(name, doc)->callback([this, command] { chosen_ = command; });
  }
  void addPaths(CLI::App& command, const char* doc, bool required = true) {
    addTexts(command, "PATH", "", doc, request_.paths)->allow_extra_args()->required(required);
    addStrict(command);
  }
  void addStrict(CLI::App& command) { command.add_flag("--strict", request_.strict, "Make warnings errors"); }
  static void addNumber(CLI::App& command, const char* name, std::optional<std::uint64_t>& number, const char* doc,
                        std::uint64_t low = 0, std::uint64_t high = anyNumber) {
    addValue(command, name, "N", doc,
             [=, &number](const std::string& text) { number = wholeNumber(name, text, low, high); });
  }
  void addEntityLimit(CLI::App& command) {
    addNumber(command, "--max-entities", request_.maxEntities,
              "The most alive at once (default: 2,000,000 more than a scenario's own steps spawn)", 1, 4'000'000'000);
  }

  CLI::Option* addOutput(CLI::App& command) {
    return addText(command, "-o,--output", "FILE", "Write to a file", request_.output);
  }
  CLI::Option* addJson(CLI::App& command) { return command.add_flag("--json", request_.json, "Print JSON"); }
  void addPair(CLI::App& command, std::array<const char*, 2> names, std::array<const char*, 2> docs) {
    for (std::size_t side = 0; side < 2; ++side)
      addText(command, names.at(side), "", docs.at(side), request_.pair.at(side))->required();
  }
  void addRuns(CLI::App& command, const char* doc,
               const char* seedDoc = "With each run's number, it gives that run's seed (default 0)") {
    addNumber(command, "--runs", request_.runs, doc, 1, mostRuns);
    addNumber(command, "--seed", request_.seed, seedDoc);
    addEntityLimit(command);
    addNumber(command, "--threads", request_.threads, "It changes only the speed (default: all cores)", 1, 1024);
  }

  void addTick(CLI::App& command) {
    addValue(command, "--tick", "SECONDS", "The longest update between two attacks (default 1)",
             [this](const std::string& text) { request_.tick = positiveSeconds("--tick", text); });
  }

  void addShard(CLI::App& command) {
    addValue(command, "--shard", "I/N", "Do only this share of the runs, for merge",
             [this](const std::string& text) { readShard(text, request_); });
  }

  void addSet(CLI::App& command) {
    addTexts(command, "--set", "PATH=VALUE",
             "For this call, set a parameter, or a value of a prefab, a table or the world: goblin.Armor.reduction=3",
             request_.set)
        ->allow_extra_args(false);
  }

  CLI::Option* addSort(CLI::App& command) {
    return addText(command, "--sort", "MEASURE", "Rank the rows by its mean: the highest first, or with MEASURE:lowest",
                   request_.sort);
  }

  std::array<CLI::Option*, 3> addTraceOptions(CLI::App& command) {
    const auto addWords = [&](const char* name, const char* type, const char* doc, std::vector<std::string>& words) {
      return addTexts(command, name, type, doc, words)->allow_extra_args(false)->delimiter(',');
    };
    addNumber(command, "--lines", request_.lines,
              "The most lines for a step's trace (default 2000), or a failure's (18)", 1, 1'000'000'000);
    return {
        addWords("--only", "KEYWORDS", "Trace just these events, with commas between, and all inside them",
                 request_.only),
        addWords("--follow", "NAMES", "Trace just what concerns these entities, with commas between", request_.follow),
        command.get_option("--lines")};
  }

  void addLoad(CLI::App& command) {
    addText(command, "--load", "FILE", "Start from a save file, whose names count as bound", request_.load);
    command.add_flag("--rebase", request_.rebase,
                     "Give a save the new values of its prefabs, where it had their old ones");
  }

  void addStudyOutputs(CLI::App& command) {
    command.add_flag("--csv", request_.csv, "Print a study as CSV")->excludes(addJson(command));
    addText(command, "--html", "FILE", "Also write a page with a study's charts", request_.html);
    addOutput(command);
  }

  void addMatrixOptions(CLI::App& command) {
    for (const auto& [name, names] :
         {std::pair{"--attackers", &request_.attackers}, {"--defenders", &request_.defenders}}) {
      addTexts(command, name, "NAMES", "Only these prefabs, with commas between. A name may end in *", *names)
          ->allow_extra_args(false);
    }
    addRuns(command, "For each fight in which dice are rolled (default 100)");
    addTick(command);
  }

  void addScenarioCommands() {
    add("demo", "Replay a built-in scenario, with its trace", demoCommand);

    CLI::App& run = add("run", "Run each scenario on its own", runCommand);
    addPaths(run, "Scenario files, or folders of them");
    run.add_flag("--trace", request_.trace, "Show each handler, with what it changed");
    run.add_flag("--explain", request_.explain, "Trace, and show each statement of a rule with its values");
    addTraceOptions(run);
    run.add_flag("--json", request_.json, "Print one line of JSON for each scenario");
    addText(run, "--junit", "FILE", "Also write the results as JUnit XML", request_.junit);
    addNumber(run, "--seed", request_.seed, "Use this seed in place of each file's");
    addText(run, "--save", "FILE", "Write the final world to a save file", request_.save);
    addLoad(run);
    addSet(run);
    run.add_flag("--check-restore", request_.checkRestore,
                 "Also check that saving and restoring midway changes nothing");
    addEntityLimit(run);
    run.add_flag("--watch", request_.watch, "Run again whenever a file is saved");

    addPaths(add("check", "Load the libraries together and each scenario on its own, and run nothing", checkCommand),
             "Files or folders");
  }

  void addDesignerCommands() {
    CLI::App& init = add("init", "Write starter units, a scenario and the schema; overwrite nothing", initCommand);
    addText(init, "DIR", "", "The folder to write to", request_.folder)->required();

    CLI::App& show =
        add("show", "Show a resolved prefab: where each value came from, and each chain in order", showCommand);
    addText(show, "PREFAB", "", "Its name", request_.prefab)->required();
    addPaths(show, "Library files or folders");
    addSet(show);

    CLI::App& server = add("lsp", "Be an editor's language server, on standard input and output", lspCommand);
    addTexts(server, "PATH", "", "The game's files or folders, as for check (default: the editor's folders)",
             request_.paths)
        ->allow_extra_args();
    server.add_flag("--stdio")->description("It changes nothing. Some editors give it");

    CLI::App& sheet = add("export", "Write the prefabs' resolved values as a spreadsheet", exportCommand);
    addPaths(sheet, "Library files or folders");
    sheet.add_flag("--csv", request_.csv, "As CSV, which is the only form");
    addOutput(sheet);

    CLI::App& components = add("components", "List the components and keywords", componentsCommand);
    components.add_flag("--markdown", request_.markdown, "As a Markdown page");
    for (CLI::App* command : {&components, &add("schema", "Print a JSON Schema for editors", schemaCommand)}) {
      addPaths(*command, "Libraries whose components and events to take in", false);
      addOutput(*command);
    }
  }

  void addMatrixCommands() {
    CLI::App& matrix =
        add("matrix", "Attacks and seconds to kill, for each prefab with Attack against each with Life", matrixCommand);
    addPaths(matrix, "Library files or folders");
    addMatrixOptions(matrix);
    addSet(matrix);
    matrix.add_flag("--csv", request_.csv, "Print CSV")->excludes(addJson(matrix));
    addOutput(matrix);

    CLI::App& diff =
        add("diff", "The matrix cells that differ between two libraries, or the measures of two studies", diffCommand);
    addPair(diff, {"OLD", "NEW"}, {"A library file or folder, or a scenario with measures", "The same after a change"});
    addStrict(diff);
    addMatrixOptions(diff);
    addSet(diff);
    diff.add_flag("--exact", request_.exact, "For studies, play every way in which the dice can fall")
        ->excludes("--runs", "--seed");
    diff.add_flag("--markdown", request_.markdown, "As a Markdown list")->excludes(addJson(diff));
    addOutput(diff);

    CLI::App& report =
        add("report", "Write one HTML page with the matrix, the scenarios and all that happens in them", reportCommand);
    addPaths(report, "Files or folders");
    addMatrixOptions(report);
    report
        .add_flag("--serve", request_.serve,
                  "Show it at an address on this machine, and follow the files as they are saved")
        ->excludes(addOutput(report));
  }

  void addDuelCommands() {
    CLI::App& duel = add("duel", "Two prefabs attack each other, many times over", duelCommand);
    addPair(duel, {"A", "B"}, {"A prefab", "Its opponent"});
    addPaths(duel, "Library files or folders");
    addRuns(duel, "Of all shards together (default 10000)");
    addTick(duel);
    addShard(duel);
    addSet(duel);
    addNumber(duel, "--scenario", request_.oneRun, "Only write the run with this number, as a scenario", 1, mostRuns);
    addJson(duel);
    addOutput(duel);
  }

  void addStudyCommands() {
    CLI::App& study = add("simulate", "Play a scenario many times over, for its measures", simulateCommand);
    addValue(study, "SCENARIO", "", "A scenario file", [this](const std::string& text) {
      request_.paths = {pathFromText(text)};
    })->required();
    addStrict(study);
    addRuns(study, "Of all shards together (default 10000)",
            "With each run's number, it gives that run's seed (default: the file's)");
    addShard(study);
    addLoad(study);
    addSet(study);
    addStudyOutputs(study);
    study.add_flag("--exact", request_.exact, "Play every way in which the dice can fall")
        ->excludes("--runs", "--seed", "--shard");
    addTexts(study, "--sweep", "PATH=FROM:TO:STEP",
             "A row for each value of a range, of A,B,C, or of a call such as prefabs('Pet'). Two give a grid",
             request_.sweeps)
        ->allow_extra_args(false);
    addSort(study)->needs("--sweep")->excludes("--shard");
    CLI::Option* goal = addText(study, "--for", "MEASURE=VALUE", "The goal of --solve", request_.goal);
    goal->needs(
        addText(study, "--solve", "PATH=FROM:TO", "Find the value at which a measure meets a goal", request_.solve)
            ->needs(goal)
            ->excludes("--sweep", "--shard", "--html"));
    addNumber(study, "--run", request_.oneRun, "Only replay the run with this number, with its trace", 1, mostRuns);
    study.add_flag("--explain", request_.explain, "With --run, show each statement of a rule with its values")
        ->needs("--run");
    for (CLI::Option* option : addTraceOptions(study)) option->needs("--run");
    study.get_option("--run")->excludes("--exact", "--sweep", "--solve", "--csv", "--html", "--output");

    CLI::App& merge = add("merge", "Join the --json results of the shards of a duel or a study", mergeCommand);
    addTexts(merge, "FILE", "", "One for each shard", request_.paths)->allow_extra_args()->required();
    addStudyOutputs(merge);
    addSort(merge);
  }

  CLI::App app_;
  Request request_;
  std::vector<std::string_view> commands_;
  Command chosen_ = nullptr;
};

}  // namespace

Status runCommandLine(const Registry& registry, const std::string& program, const std::vector<std::string>& arguments,
                      Console& console, PageServerFactory server) {
  return CommandLine(registry, program, server).run(arguments, console);
}

}  // namespace rondel::detail
