#include "other_process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace bench {

OtherProcess::OtherProcess(std::string shellCommand) : command_(std::move(shellCommand)) {
  std::array<int, 2> answers{};
  if (pipe(answers.data()) != 0) throw std::runtime_error("cannot make a pipe");
  orders_ = popen(fmt::format("{} >/dev/fd/{}", command_, answers[1]).c_str(), "w");
  close(answers[1]);
  answers_ = fdopen(answers[0], "r");
}

OtherProcess::~OtherProcess() {
  if (orders_ != nullptr) pclose(orders_);
  std::fclose(answers_);
}

double OtherProcess::ask(const std::string& order) {
  double answer = 0;
  if (orders_ == nullptr || std::fprintf(orders_, "%s\n", order.c_str()) < 0 || std::fflush(orders_) != 0 ||
      std::fscanf(answers_, "%lf", &answer) != 1)
    throw std::runtime_error("no answer came from " + command_);
  return answer;
}

std::string commandIn(const char* variable) {
  const char* command = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  return command != nullptr ? command : "";
}

}  // namespace bench
