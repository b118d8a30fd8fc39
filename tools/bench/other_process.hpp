#pragma once

#include <cstdio>

#include "harness.hpp"

namespace bench {

/// A contender in another language. It gets "run" or "checksum" as a line of its input, and answers each line with a
/// number. So a run includes one message each way.
class OtherProcess : public Contender {
 public:
  explicit OtherProcess(std::string shellCommand);
  ~OtherProcess() override;

  void run() override { ask("run"); }
  double checksum() override { return ask("checksum"); }

 protected:
  double ask(const std::string& order);

 private:
  std::string command_;
  std::FILE* orders_ = nullptr;
  std::FILE* answers_ = nullptr;
};

/// The command in this variable, which tools/benchmark sets if it finds what that needs. Otherwise empty.
std::string commandIn(const char* variable);

}  // namespace bench
