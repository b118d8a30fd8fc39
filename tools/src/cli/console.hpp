#pragma once

#include <cstdint>
#include <ostream>
#include <rondel/prefabs/library.hpp>
#include <set>
#include <span>
#include <string>

namespace rondel::detail {

/// The program's exit status. A worse one wins.
enum class Status : std::uint8_t { ok, failed, error, interrupted = 130 };

/// Results go to `out`; diagnostics and progress to `err`.
class Console {
 public:
  Console(std::ostream& results, std::ostream& diagnostics) : out(results), err(diagnostics) {}

  /// Prints each once, though many scenarios may include the file that it is about.
  void show(std::span<const Diagnostic> diagnostics);
  void show(const std::exception& error);
  void showAgain() { shown_.clear(); }
  /// Green or red, if `out` takes color.
  [[nodiscard]] std::string verdict(std::string_view word, bool good) const;

  std::ostream& out;
  std::ostream& err;
  bool outTakesColor = false;
  bool errTakesColor = false;
  bool errIsTerminal = false;
  /// Whether the command line is the whole program, and so may handle signals.
  bool isProgram = false;

 private:
  std::set<std::string> shown_;
};

}  // namespace rondel::detail
