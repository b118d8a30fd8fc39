// `runCli`: the console, and the exit status.

#include <cstdlib>
#include <rondel/prefabs/detail/text.hpp>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"

namespace rondel {
namespace {

using detail::Console;
using detail::Status;

int run(const Registry& registry, const std::string& program, const std::vector<std::string>& arguments,
        Console& console, PageServerFactory server = nullptr) {
  Status status = Status::error;
  try {
    status = runCommandLine(registry, program, arguments, console, server);
    if (!console.out.flush()) throw Error("cannot write to standard output");
  } catch (const std::exception& error) {
    console.show(error);
    status = Status::error;
  }
  return static_cast<int>(status);
}

bool wantsColor() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread has started.
    return std::string_view(value != nullptr ? value : "");
  };
  return variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

int runCli(const Registry& registry, int argc, const char* const* argv, PageServerFactory server) {
  const detail::StandardStream out = detail::standardOutput();
  const detail::StandardStream err = detail::standardError();
  Console console(out.text, err.text);
  console.outTakesColor = out.isTerminal && wantsColor();
  console.errTakesColor = err.isTerminal && wantsColor();
  console.errIsTerminal = err.isTerminal;
  console.isProgram = true;
  const std::vector<std::string> all = detail::argumentsOfMain(argc, argv);
  if (all.empty()) return run(registry, "rondel", {}, console);
  return run(registry, detail::pathText(detail::pathFromText(all.front()).filename()), {all.begin() + 1, all.end()},
             console, server);
}

int runCli(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err);
  return run(registry, "rondel", arguments, console);
}

}  // namespace rondel
