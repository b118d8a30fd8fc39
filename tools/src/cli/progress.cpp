#include "cli/progress.hpp"

#include <atomic>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr const char* eraseLine = "\r\x1b[K";

std::atomic<bool> interrupted = false;  // NOLINT(*-non-const-global-variables): all that a signal handler can reach.

extern "C" void noteInterrupt(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

Progress::~Progress() {
  if (oldHandler_) std::signal(SIGINT, *oldHandler_);
  if (shown_) console_->err << eraseLine << std::flush;
}

Crew Progress::crew(const Request& request) {
  return {static_cast<unsigned>(request.threads.value_or(0)),
          [this](std::uint64_t done, std::uint64_t all) { return show(done, all); }};
}

void Progress::catchInterrupt() {
  if (!console_->isProgram) return;
  interrupted = false;
  oldHandler_ = std::signal(SIGINT, noteInterrupt);
}

bool Progress::show(std::uint64_t done, std::uint64_t all) {
  constexpr std::size_t width = 30;
  if (console_->errIsTerminal) {
    const double share = static_cast<double>(done) / static_cast<double>(all);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    const std::string left = done != 0 ? formatted(", {:.0f} s left", taken.count() * (1 - share) / share) : "";
    console_->err << formatted("{}[{:.<{}}] {} of {}{}", eraseLine,
                               std::string(static_cast<std::size_t>(share * width), '#'), width, done, all, left)
                  << std::flush;
    shown_ = true;
  }
  return !(oldHandler_ && interrupted);
}

}  // namespace rondel::detail
