#include <fcntl.h>
#include <io.h>
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cstdlib>
#include <iostream>
#include <span>
#include <sstream>

#include "cli/terminal.hpp"

namespace rondel::detail {
namespace {

using boost::locale::conv::utf_to_utf;

/// Writes to a console in UTF-16. Setting the console's code page instead would outlast a program that Ctrl-C ends.
class ConsoleBuffer final : public std::stringbuf {
 public:
  explicit ConsoleBuffer(HANDLE console) : console_(console) {}

 private:
  int sync() override {
    const std::wstring text = utf_to_utf<wchar_t>(str());
    str({});
    DWORD written = 0;
    return text.empty() || WriteConsoleW(console_, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) != 0
               ? 0
               : -1;
  }

  HANDLE console_;
};

template <DWORD Which>
StandardStream standardStream(std::ostream& plain, FILE* file) {
  HANDLE handle = GetStdHandle(Which);
  DWORD mode = 0;
  if (GetConsoleMode(handle, &mode) == 0) {
    _setmode(_fileno(file), _O_BINARY);
    return {plain, false};
  }
  static ConsoleBuffer buffer(handle);
  static std::ostream console(&buffer);
  return {console << std::unitbuf, SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0};
}

bool hasWildcard(const std::filesystem::path& path) { return path.native().find_first_of(L"*?") != std::wstring::npos; }

/// Adds what matches `name` in a folder. As in a Unix shell, a wildcard does not stand for the dot that starts a name.
void addMatches(const std::filesystem::path& folder, const std::filesystem::path& name,
                std::vector<std::filesystem::path>& matches) {
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW((folder / name).c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return;
  do {
    if (found.cFileName[0] != L'.' || name.native().starts_with(L'.')) matches.push_back(folder / found.cFileName);
  } while (FindNextFileW(search, &found) != 0);
  FindClose(search);
}

}  // namespace

std::istream& standardInput() {
  _setmode(_fileno(stdin), _O_BINARY);
  return std::cin;
}

StandardStream standardOutput() { return standardStream<STD_OUTPUT_HANDLE>(std::cout, stdout); }

StandardStream standardError() { return standardStream<STD_ERROR_HANDLE>(std::cerr, stderr); }

std::vector<std::string> argumentsOfMain(int argc, const char* const* argv) {
  // Those that Windows gave have lost each letter that its code page lacks. A game may pass a list of its own.
  std::vector<std::string> arguments(argv, argv + argc);
  if (__argv == nullptr || !std::equal(arguments.begin(), arguments.end(), __argv, __argv + __argc)) return arguments;
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  arguments.clear();
  for (const wchar_t* one : std::span(wide, static_cast<std::size_t>(count)))
    arguments.push_back(utf_to_utf<char>(one));
  LocalFree(static_cast<void*>(wide));
  return arguments;
}

// The C runtime's own expansion would also take `--attackers orc*` for files.
std::vector<std::filesystem::path> expandWildcards(const std::filesystem::path& argument) {
  if (!hasWildcard(argument.relative_path())) return {argument};
  if (!argument.has_filename()) return expandWildcards(argument.parent_path());
  std::vector<std::filesystem::path> matches;
  for (const std::filesystem::path& folder : expandWildcards(argument.parent_path()))
    addMatches(folder, argument.filename(), matches);
  if (matches.empty()) return {argument};
  std::ranges::sort(matches);
  return matches;
}

}  // namespace rondel::detail
