// The balance commands, through the command line.

#include <fmt/core.h>

#include <rondel/tools/cli.hpp>
#include <sstream>

#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

/// Units that take about ten attacks to kill each other. With `dice`, a quarter of the attacks count double.
std::string armyText(std::size_t count, bool dice) {
  std::string text = R"x({"components": {"Critical": {"rules": [
    {"on": "attack", "priority": 500, "if": "chance(0.25)", "do": "event.amount *= 2"}]}}, "prefabs": {)x";
  for (std::size_t index = 0; index < count; ++index) {
    text += fmt::format(
        R"({}"unit{}": {{"components": {{"Life": {{"max": {}}}, "Armor": {{"reduction": {}}}, "HealthRegeneration": {{}}, "Attack": {{"damage": {}}}{}}}}})",
        index == 0 ? "" : ",\n", index, 100 + index, index % 4, 15 + index % 17, dice ? R"(, "Critical": {})" : "");
  }
  return text + "}}";
}

class Command final : public WithFile {
 public:
  Command(const std::string& library, std::vector<std::string> arguments)
      : WithFile(library), arguments_(std::move(arguments)) {
    arguments_.push_back(file.string());
  }

  void run() override {
    std::ostringstream out;
    if (rondel::runCli(standardRegistry(), arguments_, out, out) != 0) throw std::runtime_error(out.str());
    count = rondel::Name(out.str()).hash() >> 40U;
  }

 private:
  std::vector<std::string> arguments_;
};

constexpr std::size_t runs = 100'000;

Factory duels(const char* threads) {
  return make<Command>(armyText(2, true), std::vector<std::string>{"duel", "unit0", "unit1", "--json", "--runs",
                                                                   std::to_string(runs), "--threads", threads});
}

Factory matrix(const char* threads) {
  return make<Command>(armyText(200, false), std::vector<std::string>{"matrix", "--csv", "--threads", threads});
}

}  // namespace

void addBalance(Workloads& workloads) {
  workloads.push_back(
      {"duel, on two threads, for each run", runs, duels("2"), {faster("one thread", 1.7, duels("1"))}});
  workloads.push_back({"matrix of 200 by 200, on two threads", 1, matrix("2"), {faster("one thread", 0, matrix("1"))}});
}

}  // namespace bench
