#include <unistd.h>

#include <iostream>

#include "cli/terminal.hpp"

namespace rondel::detail {
namespace {

bool isTerminal([[maybe_unused]] int file) {
#ifdef __EMSCRIPTEN__
  return false;  // Its `isatty` says yes for a pipe or a file too.
#else
  return isatty(file) != 0;
#endif
}

}  // namespace

std::istream& standardInput() { return std::cin; }

StandardStream standardOutput() { return {std::cout, isTerminal(STDOUT_FILENO)}; }

StandardStream standardError() { return {std::cerr, isTerminal(STDERR_FILENO)}; }

std::vector<std::string> argumentsOfMain(int argc, const char* const* argv) { return {argv, argv + argc}; }

std::vector<std::filesystem::path> expandWildcards(const std::filesystem::path& argument) { return {argument}; }

}  // namespace rondel::detail
