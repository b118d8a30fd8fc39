// `rondel lsp` in a process of its own, as an editor has it, with one file of 10,000 prefabs open.

#include <fmt/core.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "editor.hpp"
#include "library_text.hpp"

namespace bench {
namespace {

constexpr std::size_t prefabsInEditor = 10'000;

class Check final : public WithFile {
 public:
  Check() : WithFile(libraryText(prefabsInEditor)) {}
  void run() override {
    const std::string command = fmt::format("exec '{}' check '{}' >/dev/null", RONDEL_PROGRAM, file.string());
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
    if (std::system(command.c_str()) != 0) throw std::runtime_error("rondel check has failed");
  }
};

class Typing : public Contender {
 public:
  /// The server has come to rest, as between two keys.
  void prepare() override { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }
  double checksum() override { return 0; }

 protected:
  Editor editor{libraryText(prefabsInEditor)};
};

class Diagnostics final : public Typing {
 public:
  void run() override { editor.renameAndWait(++edits_); }

 private:
  std::size_t edits_ = 0;
};

/// From the key that is typed to the list, while the diagnostics for that key are still being worked out.
class Completion final : public Typing {
 public:
  explicit Completion(std::string line, std::string wanted) : line_(std::move(line)), wanted_(std::move(wanted)) {}
  void prepare() override {
    editor.setLastLine("}}");
    editor.waitFor("publishDiagnostics");
    Typing::prepare();
  }
  void run() override {
    editor.setLastLine(line_);
    if (editor.complete(line_.size()).find(wanted_) == std::string::npos)
      throw std::runtime_error("it does not offer " + wanted_);
  }

 private:
  std::string line_;
  std::string wanted_;
};

}  // namespace

void addEditing(Workloads& workloads) {
  const auto against = [](double target) { return std::vector{withinOther("rondel check", target, make<Check>())}; };
  workloads.push_back({"editor: diagnostics after an edit, 10k prefabs", 1, make<Diagnostics>(), against(1)});
  workloads.push_back({"editor: complete a field, 10k prefabs", 1,
                       make<Completion>(R"(, "new": {"components": {"Life": {")", "health"), against(0.1)});
  workloads.push_back({"editor: complete a prefab's name, 10k prefabs", 1,
                       make<Completion>(R"(, "new": {"extends": "unit9)", "unit99"), against(0.1)});
}

}  // namespace bench
