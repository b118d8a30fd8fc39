#include <cmath>
#include <rondel/prefabs.hpp>

#include "peers/peers.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

struct Stats {
  double health = startLife.health;
  int shield = static_cast<int>(startShield.value);
  int armor = static_cast<int>(startArmor.reduction);
  int percentReturned = 20;

  static void describe(Spec<Stats>& spec) {
    spec.name("Stats");
    spec.field("health", &Stats::health, {.min = 0});
    spec.field("shield", &Stats::shield, {.min = 0});
    spec.field("armor", &Stats::armor);
    spec.field("percentReturned", &Stats::percentReturned);
  }
};

/// The job's hits, through four components that are written as rules.
class RuleHits final : public Hits {
 public:
  explicit RuleHits(bool withSiblings, const std::string& chain = HIT_CHAIN_RULES) : Hits({}) {
    Registry registry = world.registry();
    registry.add<Stats>();
    loadLibrary(registry, {chain, HIT_WITH_SIBLINGS});
    world.adopt(registry);
    const auto names = withSiblings ? std::vector{"Stats", "Wards", "Plate", "Flesh", "Barbs"}
                                    : std::vector{"RuleShield", "RuleArmor", "RuleLife", "RuleSpikes"};
    for (const Entity unit : world.entities()) {
      for (const TypePtr& type : unit.components()) unit.removeComponent(type->name);
      for (const char* name : names) unit.attachComponent(Instance(registry.findComponent(name)));
      unit.write("RuleArmor", "reduction", startArmor.reduction);
      unit.write("RuleLife", "health", startLife.health);
    }
  }

  void prepare() override {
    for (const Entity unit : world.entities()) {
      unit.write("RuleShield", "value", startShield.value);
      unit.write("Stats", "shield", startShield.value);
    }
  }
  double checksum() override {
    double sum = dealt;
    for (const Entity unit : world.entities())
      sum += startLife.health - unit.read("RuleLife", "health").as<double>() - unit.read(&Stats::health);
    return sum;
  }
};

/// In each update, every unit of a crowd heals the weakest of those who stand near it.
class Auras final : public WithFile {
 public:
  explicit Auras(std::size_t units)
      : WithFile(
            R"x({"prefabs": {"priest": {"components": {"Life": {"health": 1}, "Transform": {}, "Aura": {}}}}, "components": {"Aura": {"rules": [
          {"on": "update", "do": "dispatch(first([u for u in within(self, 3) if !dead(u) by u.Life.health]), 'healed', {amount: 0.01})"}]}}})x") {
    Registry registry = standardRegistry();
    const Library library = loadLibrary(registry, {file});
    const double side = 2 * std::sqrt(static_cast<double>(units));
    for (Random random; world_.size() < units;)
      world_.spawn(library.prefab("priest"), Transform{random.between(0, side), random.between(0, side)});
  }

  void run() override { world_.update(dt); }
  double checksum() override { return world_.entities().front().read(&Life::health); }

 private:
  World world_{standardRegistry()};
};

/// Each entity has a rule that runs once a second, and no two are due at the same time. A run is one second of frames.
class StaggeredTicks final : public InWorld {
 public:
  explicit StaggeredTicks(std::size_t entities) {
    Registry registry = world.registry();
    const TemporaryFile file(R"({
      "components": {"Ticking": {"fields": {"ticks": 0}, "rules": [{"every": 1, "do": "ticks += 1"}]}},
      "prefabs": {"clock": {"components": {"Ticking": {}}}}})");
    const Library library = loadLibrary(registry, {file.file});
    while (world.size() < entities) {
      world.update(1 / static_cast<double>(entities));
      world.spawn(library.prefab("clock"));
    }
  }

  void run() override {
    for (int frame = 0; frame < 64; ++frame) world.update(1.0 / 64);
  }
  /// The mean number of ticks, which does not depend on how many entities there are.
  double checksum() override {
    double sum = 0;
    for (const Entity clock : world.entities()) sum += clock.read("Ticking", "ticks").as<double>();
    return sum / static_cast<double>(world.size());
  }
};

/// A crowd that walks. Each unit may have mana and two abilities, one of them ready and one cooling down.
class WaitingAbilities final : public InWorld {
 public:
  static constexpr std::size_t units = 10'000;

  explicit WaitingAbilities(const std::string& prefab) {
    Registry registry = world.registry();
    const TemporaryFile file(R"({"include": ["rondel:abilities"], "prefabs": {
      "walker": {"components": {"Life": {}, "Transform": {}, "Motion": {"vx": 1}}},
      "spell": {"components": {"Ability": {"cooldown": 1e9}}},
      "caster": {"extends": "walker", "components": {"Mana": {"rate": 5}}, "children": ["spell", "spell"]}}})");
    const Library library = loadLibrary(registry, {file.file});
    for (std::size_t made = 0; made < units; ++made) {
      const std::vector<Entity> spells = world.spawn(library.prefab(prefab)).children();
      if (!spells.empty()) spells.front().dispatchEvent("use");
    }
  }

  void run() override { world.update(dt); }
  double checksum() override { return world.entities().front().read(&Transform::x); }
};

}  // namespace

void addRules(Workloads& workloads) {
  constexpr Job own{.components = Components::own};
  workloads.push_back({"hit through JSON rules",
                       own.alive(),
                       make<RuleHits>(false),
                       {within("own four", 2, make<Hits>(own)), within("the standard four", 4, make<Hits>(Job{})),
                        faster("Lua 5.4", 5, withLua({}))}});
  workloads.push_back({"hit through a .rules file",
                       own.alive(),
                       make<RuleHits>(false, std::string(HIT_CHAIN_AS_TEXT)),
                       {within("the same in JSON", 1.05, make<RuleHits>(false))}});
  workloads.push_back({"update, 10k units whose abilities wait",
                       WaitingAbilities::units,
                       make<WaitingAbilities>(std::string("caster")),
                       {within("units with none", 1.2, make<WaitingAbilities>(std::string("walker")))}});
  workloads.push_back({"JSON rules on siblings' whole numbers",
                       own.alive(),
                       make<RuleHits>(true),
                       {within("own four", 2, make<Hits>(own)), faster("Lua 5.4", 5, withLua({}))}});
  workloads.push_back({"an aura in JSON rules, 10k, for each entity",
                       10'000,
                       make<Auras>(std::size_t{10'000}),
                       {withinOther("a tenth as many", 1.3, make<Auras>(std::size_t{1000}), 1000)}});
  Comparison aTenth = within("a tenth as many", 1.5, make<StaggeredTicks>(std::size_t{1000}));
  aTenth.items = 1000;
  workloads.push_back({"staggered every rules in JSON, 10k, for each tick",
                       10'000,
                       make<StaggeredTicks>(std::size_t{10'000}),
                       {aTenth}});
}

}  // namespace bench
