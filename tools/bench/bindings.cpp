// The hit through the standard four, from C and from C#.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rondel/rondel.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

constexpr Job thousand;

std::string unitLibrary() {
  return fmt::format(R"({{"prefabs": {{"unit": {{"components": {{
    "Life": {{"max": {}}}, "Shield": {{"max": {}}}, "Armor": {{"reduction": {}}}, "SpikedArmor": {{}}}}}}}}}})",
                     startLife.max, startShield.max, startArmor.reduction);
}

void must(bool succeeded) {
  if (!succeeded) throw std::runtime_error(rondelError());
}

class HitsFromC final : public Contender {
 public:
  HitsFromC() : units_(thousand.entities) {
    const TemporaryFile units(unitLibrary());
    const char* path = units.file.c_str();
    RondelLibrary library;
    RondelPrefab unit;
    must(rondelLoadLibrary(&path, 1, nullptr, &library) && rondelCreateWorld(library, nullptr, &world_));
    must(rondelFindPrefab(library, "unit", &unit) && rondelFindKeyword(library, "damaged", &damaged_));
    must(rondelFindParameter(library, "damaged.amount", &amount_) &&
         rondelFindParameter(library, "damaged.dealt", &dealt_));
    must(rondelFindField(library, "Life.health", &health_) && rondelFreeLibrary(library));
    for (RondelEntity& entity : units_) must(rondelSpawn(world_, unit, nullptr, &entity));
    targets_ = pick(units_, thousand.order());
  }
  ~HitsFromC() override { rondelFreeWorld(world_); }

  void run() override {
    double sum = 0;
    for (const RondelEntity target : targets_) {
      std::array<RondelArgument, 2> hit{{{amount_, rondelNumber(hitAmount)}, {dealt_, rondelNull()}}};
      must(rondelDispatch(world_, target, damaged_, hit.data(), hit.size(), nullptr));
      sum += hit[1].value.as.number;
    }
    total_ = sum;
  }
  double checksum() override {
    double sum = total_;
    for (const RondelEntity unit : units_) {
      RondelValue health;
      must(rondelRead(world_, unit, health_, &health));
      sum += startLife.max - health.as.number;
    }
    return sum;
  }

 private:
  RondelWorld world_{};
  RondelKeyword damaged_{};
  RondelParameter amount_{};
  RondelParameter dealt_{};
  RondelField health_{};
  std::vector<RondelEntity> units_;
  std::vector<RondelEntity> targets_;
  double total_ = 0;
};

/// Has csharp/Hits.cs do the job in a process of its own. A run includes one message each way.
class HitsFromCSharp final : public Contender {
 public:
  explicit HitsFromCSharp(const std::string& command) {
    std::array<int, 2> answers{};
    if (pipe(answers.data()) != 0) throw std::runtime_error("cannot make a pipe");
    orders_ = popen(fmt::format("{} >/dev/fd/{}", command, answers[1]).c_str(), "w");
    close(answers[1]);
    answers_ = fdopen(answers[0], "r");
    const TemporaryFile units(unitLibrary());
    ask(fmt::format("{}\t{}\t{}\t{}", units.file.string(), thousand.entities, hitAmount,
                    fmt::join(thousand.order(), "\t")));
  }
  ~HitsFromCSharp() override {
    pclose(orders_);
    std::fclose(answers_);
  }

  void run() override { ask("run"); }
  double checksum() override { return ask("checksum"); }

 private:
  double ask(const std::string& order) {
    double answer = 0;
    if (orders_ == nullptr || std::fprintf(orders_, "%s\n", order.c_str()) < 0 || std::fflush(orders_) != 0 ||
        std::fscanf(answers_, "%lf", &answer) != 1)
      throw std::runtime_error("the C# program gave no answer");
    return answer;
  }

  std::FILE* orders_ = nullptr;
  std::FILE* answers_ = nullptr;
};

}  // namespace

void addBindings(Workloads& workloads) {
  workloads.push_back({"hit from C", thousand.visits(), make<HitsFromC>(), {within("C++", 3, hitsInCpp(thousand))}});
  // tools/benchmark sets it, if it finds .NET.
  if (const char* command = std::getenv("RONDEL_CSHARP_HITS")) {  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
    workloads.push_back({"hit from C#",
                         thousand.visits(),
                         make<HitsFromCSharp>(std::string(command)),
                         {within("C++", 0, hitsInCpp(thousand))}});
  }
}

}  // namespace bench
