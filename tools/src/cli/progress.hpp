#pragma once

#include <chrono>
#include <csignal>

#include "balance/workers.hpp"
#include "cli/commands.hpp"

namespace rondel::detail {

/// Shows a bar while long work goes on, if standard error is a terminal.
class Progress {
 public:
  explicit Progress(Console& console) : console_(&console) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// The request's threads, watched by this.
  Crew crew(const Request& request);
  /// From now on, the first Ctrl-C stops the crew and not the program.
  void catchInterrupt();

 private:
  bool show(std::uint64_t done, std::uint64_t all);

  Console* console_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
  std::optional<void (*)(int)> oldHandler_;
};

}  // namespace rondel::detail
