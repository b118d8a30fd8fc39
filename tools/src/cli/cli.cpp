// The one file that includes CLI11.

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>
#include <iostream>
#include <rondel/core/spelling.hpp>
#include <rondel/tools/cli.hpp>

#include "cli/commands.hpp"

namespace rondel {
namespace {

using detail::Console;
using detail::Request;
using detail::Status;

/// CLI11 would take -1 for the largest number, and 010 for eight.
std::uint64_t wholeNumber(std::string_view option, std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error(fmt::format("{} must be a whole number that is not negative, not {}", option, quote(text)));
  }
  return number;
}

class CommandLine {
 public:
  CommandLine(const Registry& registry, const std::string& program)
      : app_("Replays and checks units and scenarios that are written in JSON.", program), request_{registry} {
    app_.set_version_flag("--version", "rondel " RONDEL_VERSION);
    app_.footer(
        "Exit status: 0 all is well; 1 an expectation failed; 2 bad input or usage, or an error while running.");
    app_.require_subcommand(0, 1);
    app_.add_flag("--strict", request_.strict, "Make warnings errors");
    addScenarioCommands();
    addDesignerCommands();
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
      throw Error(fmt::format("{}. See --help", error.what()));
    }
    if (chosen_ != nullptr) return chosen_(request_, console);
    console.err << app_.help();
    return Status::error;
  }

 private:
  using Command = Status (*)(const Request&, Console&);

  void requireCommand(std::string_view typed) const {
    if (std::ranges::count(commands_, typed) == 0)
      throw Error(fmt::format("unknown command {}{}", quote(typed), spellingHint(typed, commands_)));
  }

  CLI::App& add(const char* name, const char* doc, Command command) {
    commands_.emplace_back(name);
    return *app_.add_subcommand(name, doc)->callback([this, command] { chosen_ = command; });
  }
  void addPaths(CLI::App& command, const char* doc, bool required = true) {
    command.add_option("PATH", request_.paths, doc)->required(required)->type_name("");
    command.add_flag("--strict", request_.strict, "Make warnings errors");
  }
  static void addFile(CLI::App& command, const char* name, std::string& file, const char* doc) {
    command.add_option(name, file, doc)->type_name("FILE");
  }
  static void addNumber(CLI::App& command, const char* name, std::optional<std::uint64_t>& number, const char* doc) {
    command
        .add_option_function<std::string>(
            name, [name, &number](const std::string& text) { number = wholeNumber(name, text); }, doc)
        ->type_name("N");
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
      addFile(*command, "-o,--output", request_.output, "Write to a file");
    }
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
  if (argc < 1) return run(registry, "rondel", {}, console);
  return run(registry, std::filesystem::path(argv[0]).filename().string(), {argv + 1, argv + argc}, console);
}

int runCli(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err);
  return run(registry, "rondel", arguments, console);
}

}  // namespace rondel
