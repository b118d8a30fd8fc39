#pragma once

// The process's own arguments and streams. terminal_posix.cpp and terminal_windows.cpp each have all of it.

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace rondel::detail {

struct StandardStream {
  /// It takes UTF-8, and leaves line ends as they are.
  std::ostream& text;
  /// Whether a terminal shows it, and obeys escape codes.
  bool isTerminal;
};

/// It gives the bytes as they come.
std::istream& standardInput();
StandardStream standardOutput();
StandardStream standardError();

/// What `main` was given, in UTF-8.
std::vector<std::string> argumentsOfMain(int argc, const char* const* argv);
/// What an argument with `*` or `?` in it stands for, sorted, on a system whose shells leave that to the program.
/// Anywhere else, or if nothing matches, it is just the argument.
std::vector<std::filesystem::path> expandWildcards(const std::filesystem::path& argument);

}  // namespace rondel::detail
