#include <unistd.h>

#include <iostream>

#include "cli/terminal.hpp"

namespace rondel::detail {

StandardStream standardOutput() { return {std::cout, isatty(STDOUT_FILENO) != 0}; }

StandardStream standardError() { return {std::cerr, isatty(STDERR_FILENO) != 0}; }

std::vector<std::string> argumentsOfMain(int argc, const char* const* argv) { return {argv, argv + argc}; }

}  // namespace rondel::detail
