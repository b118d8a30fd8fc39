// The hit through the standard four, from C and from C#.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rondel/rondel.h>

#include <array>

#include "other_process.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

constexpr Job thousand;

/// `armor` names the component that takes Armor's place.
std::string unitLibrary(std::string_view armor = "Armor") {
  return fmt::format(R"({{"prefabs": {{"unit": {{"components": {{
    "Life": {{"max": {}}}, "Shield": {{"max": {}}}, "{}": {{"reduction": {}}}, "SpikedArmor": {{}}}}}}}}}})",
                     startLife.max, startShield.max, armor, startArmor.reduction);
}

void must(bool succeeded) {
  if (!succeeded) throw std::runtime_error(rondelError());
}

class HitsFromC final : public Contender {
 public:
  HitsFromC() {
    const TemporaryFile units(unitLibrary());
    const char* path = units.file.c_str();
    RondelLibrary library;
    RondelPrefab unit;
    must(rondelLoadLibrary(&path, 1, nullptr, &library) && rondelCreateWorld(library, nullptr, &world_));
    must(rondelFindPrefab(library, "unit", &unit) && rondelFindKeyword(library, "damaged", &damaged_));
    must(rondelFindParameter(library, "damaged.amount", &amount_) &&
         rondelFindParameter(library, "damaged.dealt", &dealt_));
    must(rondelFindParameter(library, "damaged.source", &source_) &&
         rondelFindField(library, "Shield.value", &shield_));
    must(rondelFindField(library, "Life.health", &health_) && rondelFreeLibrary(library));
    for (RondelEntity& entity : units_) must(rondelSpawn(world_, unit, nullptr, &entity));
    volleys_ = {thousand, pick(units_, thousand.volleys())};
  }
  ~HitsFromC() override { rondelFreeWorld(world_); }

  void prepare() override {
    for (const RondelEntity unit : units_) must(rondelWrite(world_, unit, shield_, rondelNumber(startShield.value)));
  }
  void run() override {
    const RondelValue attacker = rondelEntity(units_[Job::attacker]);
    double sum = 0;
    for (const RondelEntity target : volleys_.next()) {
      std::array<RondelArgument, 3> hit{
          {{amount_, rondelNumber(hitAmount)}, {dealt_, rondelNull()}, {source_, attacker}}};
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
  RondelParameter source_{};
  RondelField shield_{};
  RondelField health_{};
  std::vector<RondelEntity> units_ = std::vector<RondelEntity>(thousand.entities);
  Volleys<RondelEntity> volleys_{thousand, {}};
  double total_ = 0;
};

/// Has csharp/Hits.cs do the job.
class HitsFromCSharp final : public OtherProcess {
 public:
  HitsFromCSharp(const std::string& command, std::string_view armor) : OtherProcess(command) {
    const TemporaryFile units(unitLibrary(armor));
    ask(fmt::format("{}\t{}\t{}\t{}\t{}", units.file.string(), thousand.entities, hitAmount, Job::attacker,
                    fmt::join(thousand.volleys(), "\t")));
  }

  /// The program times itself, as a message each way would be a large part of one volley's time.
  Nanoseconds prepareAndRun() override { return Nanoseconds(ask("run")); }
};

}  // namespace

void addBindings(Workloads& workloads) {
  workloads.push_back({"hit from C", thousand.alive(), make<HitsFromC>(), {within("C++", 3, make<Hits>(thousand))}});
  if (const std::string command = commandIn("RONDEL_CSHARP_HITS"); !command.empty()) {
    workloads.push_back({"hit from C#",
                         thousand.alive(),
                         make<HitsFromCSharp>(command, "Armor"),
                         {within("C++", 5, make<Hits>(thousand))}});
    workloads.push_back({"hit from C#, through a C# component",
                         thousand.alive(),
                         make<HitsFromCSharp>(command, "Plate"),
                         {within("C++", 0, make<Hits>(thousand))}});
  }
}

}  // namespace bench
