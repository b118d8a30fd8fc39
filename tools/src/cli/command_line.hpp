#pragma once

#include <rondel/tools/cli.hpp>

#include "cli/commands.hpp"

namespace rondel::detail {

/// Reads the arguments that follow the program's name, and runs their command. Throws `Error` for bad usage.
Status runCommandLine(const Registry& registry, const std::string& program, const std::vector<std::string>& arguments,
                      Console& console, PageServerFactory server);

}  // namespace rondel::detail
