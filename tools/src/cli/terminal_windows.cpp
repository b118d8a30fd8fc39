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

}  // namespace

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

}  // namespace rondel::detail
