#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <rondel/tools.hpp>

#include "library_text.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

/// The library's families of prefabs, as a German spreadsheet saves them.
std::string sheetText(std::size_t count) {
  std::string text = "Name;Extends;Life.max;Armor.reduction;Shield.max;Attack.damage;Attack.hits\r\n";
  for (std::size_t index = 0; index < count; ++index) {
    text += index % 10 == 0 ? fmt::format("unit{};;100;2,5;20;7;\r\n", index)
                            : fmt::format("unit{};unit{};{};;;9;2\r\n", index, index - index % 10, 100 + index % 100);
  }
  return text;
}

std::string scenarioText(std::size_t count) {
  std::string text = R"({"steps": [)";
  for (std::size_t index = 0; index < count; index += 4) {
    text += fmt::format(R"({1}
  {{"spawn": {{"Life": {{}}}}, "as": "unit{0}"}},
  {{"attach": "Armor", "to": "unit{0}", "with": {{"reduction": 1}}}},
  {{"dispatch": "damaged", "to": "unit{0}", "data": {{"amount": 11}}}},
  {{"expect": {{"unit{0}.Life.health": 90}}}})",
                        index, index == 0 ? "" : ",");
  }
  return text + "\n]}";
}

class LoadLibrary final : public WithFile {
 public:
  explicit LoadLibrary(std::size_t prefabs, bool isSheet = false)
      : WithFile(isSheet ? sheetText(prefabs) : libraryText(prefabs), isSheet ? ".csv" : ".json") {}
  void run() override {
    Registry registry = standardRegistry();
    count = loadLibrary(registry, {file}).prefabs().size();
  }
};

class ParseOnly final : public WithFile {
 public:
  explicit ParseOnly(std::size_t prefabs) : WithFile(libraryText(prefabs)) {}
  void run() override { count = nlohmann::json::parse(std::ifstream(file))["prefabs"].size(); }
};

class LoadAndReplay final : public WithFile {
 public:
  explicit LoadAndReplay(std::size_t steps) : WithFile(scenarioText(steps)) {}
  void run() override { count = replay(standardRegistry(), file).expectations; }
};

}  // namespace

void addLoading(Workloads& workloads) {
  constexpr std::size_t some = 10'000;
  constexpr std::size_t many = 100'000;
  workloads.push_back(
      {"load 10k prefabs", some, make<LoadLibrary>(some), {within("nlohmann::json::parse", 3, make<ParseOnly>(some))}});
  workloads.push_back({"load 100k prefabs, for each",
                       many,
                       make<LoadLibrary>(many),
                       {withinOther("a tenth as many", 1.2, make<LoadLibrary>(some), some)}});
  workloads.push_back({"load a sheet of 100k rows, for each",
                       many,
                       make<LoadLibrary>(many, true),
                       {withinOther("a tenth as many", 1.2, make<LoadLibrary>(some, true), some)}});
  workloads.push_back({"load and run 100k steps, for each",
                       many,
                       make<LoadAndReplay>(many),
                       {withinOther("a tenth as many", 1.2, make<LoadAndReplay>(some), some)}});
}

}  // namespace bench
