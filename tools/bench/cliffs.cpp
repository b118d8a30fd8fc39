// Jobs whose time could grow faster than they do. Each row gives the time for one unit of its job, against the same at
// a tenth of the size.

#include <fmt/core.h>

#include <cmath>
#include <rondel/prefabs.hpp>
#include <rondel/tools.hpp>
#include <sstream>

#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

/// `text` with `number` in place of each '#'. Unlike a format string, it leaves JSON's braces as they are.
std::string filled(std::string_view text, std::size_t number) {
  std::string result;
  for (const char letter : text) result += letter == '#' ? std::to_string(number) : std::string(1, letter);
  return result;
}

/// A file with these keys, the prefab "soldier", and any `morePrefabs`, which begin with a comma.
std::string withSoldier(std::string_view keys, std::string_view morePrefabs = "") {
  constexpr std::string_view soldier = R"("soldier": {"components":
    {"Life": {"max": 1e9}, "Attack": {"damage": 10}, "Armor": {}, "Transform": {}, "Faction": {"name": "town"}}})";
  return fmt::format(R"({{"prefabs": {{{}{}}}, {}}})", soldier, morePrefabs, keys);
}

constexpr std::string_view rally = R"x("components": {"Rally": {"fields": {"bonus": 2}, "modifiers": [
  {"stat": "Attack.damage", "of": "any", "if": "!dead(self) && allied(self, subject)", "add": "bonus", "key": "'rally'"}]}})x";

std::string manyRallies(std::size_t size) {
  return withSoldier(std::string(rally) +
                     filled(R"(, "steps": [{"spawn": "soldier", "with": {"Rally": {}}, "count": #}])", size));
}

/// All are in range of each other, and each applies an effect to all the others eight times.
std::string banners(std::size_t size) {
  constexpr std::string_view keys = R"x("components": {"Banner": {"rules": [{"every": 0.25, "do":
      {"for": "ally", "in": "[u for u in within(self, 5) if allied(self, u)]", "do": "apply(ally, 'courage', self)"}}]}},
    "steps": [{"spawn": "soldier", "with": {"Banner": {}}, "count": #}, {"advance": 2}])x";
  return withSoldier(filled(keys, size), R"(, "courage": {"components": {
    "Effect": {"duration": 0.5, "stacking": "bySource", "limit": 1}, "Bonus": {"add": {"Armor.reduction": 3}, "key": "courage"}}})");
}

std::string flanks(std::size_t size) {
  constexpr std::string_view keys = R"x(
    "functions": {"place": {"takes": ["e: entity"], "returns": "indexOf(children(parentOf(e)), e)"}},
    "components": {"Flanks": {"fields": {"bonus": 1}, "modifiers": [{"stat": "Attack.damage", "of": "any", "add": "bonus",
      "if": "parent != null && parentOf(subject) == parent && abs(place(subject) - place(self)) == 1"}]}},
    "steps": [{"spawn": {}, "as": "row"}, {"spawn": "soldier", "with": {"Flanks": {}}, "count": #, "parent": "row"}])x";
  return withSoldier(filled(keys, size));
}

/// Each spawn changes the bonus of all who are in the team by then.
std::string teamCount(std::size_t size) {
  constexpr std::string_view keys = R"x(
    "components": {"Morale": {"modifiers": [{"stat": "Attack.damage", "of": "children", "add": "count(children(self))"}]}},
    "steps": [{"spawn": {"Morale": {}}, "as": "team"}, {"spawn": "soldier", "count": #, "parent": "team"}])x";
  return withSoldier(filled(keys, size));
}

/// The field grows with the crowd, so that each has as many neighbours at any size.
std::string sparseCrowd(std::size_t size) {
  const auto side = static_cast<std::size_t>(std::sqrt(1000.0 * static_cast<double>(size)));
  constexpr std::string_view keys = R"x(
    "components": {"Herd": {"modifiers": [{"stat": "Attack.damage", "add": "count(within(self, 3))"}]}},
    "steps": [{"repeat": [{"do": "spawn('soldier', {Herd: {}, Transform: {x: roll(1, #), y: roll(1, #)}})"}],)x";
  return withSoldier(filled(keys, side) + filled(R"("times": #}])", size));
}

std::string longList(std::size_t size) {
  constexpr std::string_view keys = R"x("components": {"Diary": {"fields": {"hits": {"type": "numbers"}},
      "rules": [{"on": "damaged", "priority": -5, "do": "hits += [event.amount]"}]}},
    "steps": [{"spawn": "soldier", "with": {"Diary": {}}, "as": "boss"},
      {"dispatch": "damaged", "to": "boss", "data": {"amount": 1}, "times": #}])x";
  return withSoldier(filled(keys, size));
}

/// All are applied, and then all expire.
std::string keyedEffects(std::size_t size) {
  constexpr std::string_view keys = R"x("steps": [{"spawn": "soldier", "as": "boss"},
    {"repeat": [{"do": "apply(boss, 'mark')"}], "times": #}, {"advance": 2}])x";
  return withSoldier(filled(keys, size), R"(, "mark": {"components": {
    "Effect": {}, "Bonus": {"add": {"Armor.reduction": 3}, "key": "mark"}}})");
}

/// A run plays the scenario that `Text` writes for a size, in a new world.
template <std::string (*Text)(std::size_t size)>
class Played final : public Contender {
 public:
  explicit Played(std::size_t size) : scenario_(parseScenario(standardRegistry(), Text(size), "cliff.json")) {}

  void run() override {
    const Replay played = replay(scenario_);
    if (!played.passed()) throw std::runtime_error((std::ostringstream() << played).str());
    hash_ = played.hash;
  }
  double checksum() override { return static_cast<double>(hash_); }

 private:
  Scenario scenario_;
  std::uint64_t hash_ = 0;
};

Registry registryWith(const std::string& library) {
  Registry registry = standardRegistry();
  loadLibrary(registry, {TemporaryFile(library).file});
  return registry;
}

/// One soldier in twenty holds a Rally, and is wounded and regenerating. Only the frames are timed.
class RallyFrames final : public InWorld {
 public:
  static constexpr std::size_t frames = 10;
  static constexpr std::size_t soldiersForAHolder = 20;

  explicit RallyFrames(std::size_t size)
      : InWorld(registryWith(withSoldier(rally, R"(, "holder": {"extends": "soldier",
          "components": {"Rally": {}, "HealthRegeneration": {}, "Life": {"health": 5}}})"))) {
    world.spawnMany(world.prefab("soldier"), size - size / soldiersForAHolder);
    world.spawnMany(world.prefab("holder"), size / soldiersForAHolder);
  }

  void run() override {
    for (std::size_t frame = 0; frame < frames; ++frame) world.update(dt);
  }
  double checksum() override { return world.time(); }
};

/// A run loads components that all handle `damaged`, each in a prefab of its own, and spawns and hits one of each.
class ManyComponents final : public WithFile {
 public:
  explicit ManyComponents(std::size_t size) : WithFile(library(size)) {}

  void run() override {
    Registry registry = standardRegistry();
    const Library loaded = loadLibrary(registry, {file});
    World world(registry);
    for (const Prefab& prefab : loaded.prefabs()) world.spawn(prefab).dispatchEvent(events::damaged, {.amount = 1});
    count = world.size();
  }

 private:
  static std::string library(std::size_t size) {
    std::string components;
    std::string prefabs;
    for (std::size_t index = 0; index < size; ++index) {
      const std::string comma = index == 0 ? "" : ",\n";
      components +=
          comma +
          filled(R"("Trait#": {"fields": {"hits": 0}, "rules": [{"on": "damaged", "do": "hits += 1"}]})", index);
      prefabs += comma + filled(R"("unit#": {"components": {"Life": {}, "Trait#": {}}})", index);
    }
    return fmt::format(R"({{"components": {{{}}}, "prefabs": {{{}}}}})", components, prefabs);
  }
};

/// A run loads the save of one entity's children into a game whose patch has changed the bonus that each gives it.
class Rebases final : public InWorld {
 public:
  explicit Rebases(std::size_t size) : InWorld(version(size, 2)) {
    World before(version(size, 1));
    before.spawn(before.prefab("hive"));
    save_ = formatWorld(before);
  }

  void run() override { parseWorld(world, save_, "save.json", {.rebase = true}); }
  double checksum() override { return static_cast<double>(world.size()); }

 private:
  static Registry version(std::size_t bees, std::size_t armor) {
    return registryWith(
        filled(R"({"prefabs": {"bee": {"components": {"Bonus": {"add": {"Armor.reduction": #}}}},)", armor) +
        filled(R"("hive": {"components": {"Armor": {}}, "children": [{"extends": "bee", "count": #}]}}})", bees));
  }

  std::string save_;
};

// How many units of work a job has at a size.
std::size_t linear(std::size_t size) { return size; }
std::size_t allPairs(std::size_t size) { return size * size; }
std::size_t applications(std::size_t size) { return 8 * size * (size - 1); }
std::size_t membersAtEachSpawn(std::size_t size) { return size * (size + 1) / 2; }
std::size_t holderFrames(std::size_t size) { return RallyFrames::frames * size / RallyFrames::soldiersForAHolder; }

template <class Rondel>
Workload cliff(const std::string& name, std::size_t size, std::size_t (*units)(std::size_t size) = linear) {
  return {"cliff: " + name,
          units(size),
          make<Rondel>(size),
          {withinOther("a tenth of the size", 1.5, make<Rondel>(size / 10), units(size / 10))}};
}

}  // namespace

void addCliffs(Workloads& workloads) {
  workloads.insert(
      workloads.end(),
      {
          cliff<RallyFrames>("rally, 1,000 units, for each holder in a frame", 1000, holderFrames),
          cliff<Played<manyRallies>>("many_rallies, 1,000, for each pair of holder and subject", 1000, allPairs),
          cliff<Played<banners>>("banner, 300, for each application", 300, applications),
          cliff<Played<flanks>>("flanks, 150, for each pair of holder and subject", 150, allPairs),
          cliff<Played<teamCount>>("team_count, 1,000, for each pair of holder and subject at each spawn", 1000,
                                   membersAtEachSpawn),
          cliff<Played<sparseCrowd>>("crowd, 1,000, for each unit", 1000),
          cliff<Played<longList>>("long_list, 30,000, for each append", 30'000),
          cliff<ManyComponents>("2,000 components on one keyword, for each component", 2000),
          cliff<Played<keyedEffects>>("10,000 keyed effects on one boss, for each effect", 10'000),
          cliff<Rebases>("rebasing 20,000 children, for each child", 20'000),
      });
}

}  // namespace bench
