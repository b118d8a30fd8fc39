#include <cstdlib>
#include <stdexcept>

#include "harness.hpp"

namespace bench {
namespace {

class Command final : public Contender {
 public:
  explicit Command(const char* command) : command_(command) {}

  void run() override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe, cert-env33-c): the build wrote the command.
    if (std::system(command_) != 0) throw std::runtime_error(std::string("this failed: ") + command_);
  }
  double checksum() override { return 0; }

 private:
  const char* command_;
};

}  // namespace

void addCompiling(Workloads& workloads) {
  const std::string_view entt = COMPILE_ENTT;
  workloads.push_back(
      {"compile a file that defines a component",
       1,
       make<Command>(COMPILE_COMPONENT),
       {withinOther("including entt.hpp", 0.7, entt.empty() ? Factory() : make<Command>(COMPILE_ENTT))}});
}

}  // namespace bench
