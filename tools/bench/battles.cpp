// Whole games: the frames of a large battle, and Pokémon doubles fights.

#include "battles.hpp"

#include <fmt/core.h>

#include <rondel/effects.hpp>
#include <rondel/tools.hpp>

#include "other_process.hpp"
#include "peers/peers.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

struct Charm {
  double reduction = battle::charmReduction;

  void onDamaged(Damage& hit) const { hit.amount -= reduction; }

  static void describe(Spec<Charm>& spec) {
    spec.name("Charm");
    spec.field("reduction", &Charm::reduction);
    spec.on<&Charm::onDamaged>(events::damaged, {.priority = 150, .of = Scope::parent});
  }
};

struct Poison {
  double damage = battle::poisonDamage;
  double wait = battle::poisonPeriod;

  static void tick(World& world, double seconds) {
    world.each<Poison, const Effect>([seconds](Entity self, Poison& poison, const Effect& effect) {
      if ((poison.wait -= seconds) > 0) return;
      poison.wait += battle::poisonPeriod;
      self.parent().dispatchEvent(events::damaged,
                                  {.amount = poison.damage, .source = effect.source, .piercing = true});
    });
  }

  static void describe(Spec<Poison>& spec) {
    spec.name("Poison");
    spec.field("damage", &Poison::damage);
    spec.field("wait", &Poison::wait);
    spec.pass<&Poison::tick>();
  }
};

void addPoisonPass(Registry& registry) { registry.add<Poison>(); }

Registry battleRegistry(AddPoison addPoison) {
  Registry registry = standardRegistry();
  registry.add<Charm>();
  addPoison(registry);
  const std::string banner = fmt::format(
      R"({{"components": {{"Banner": {{"modifiers": [{{"stat": "Armor.reduction", "of": "children", "add": {}}}]}}}}}})",
      battle::bannerArmor);
  loadLibrary(registry, {TemporaryFile(banner).file});
  return registry;
}

class Battle : public InWorld {
 public:
  explicit Battle(std::uint32_t size, AddPoison addPoison = addPoisonPass)
      : InWorld(battleRegistry(addPoison)), director(size) {
    const Registry& registry = world.registry();
    const Prefab unit(registry, "unit",
                      {{battle::life},
                       {HealthRegeneration{battle::regenerationRate}},
                       {startShield},
                       {startArmor},
                       {Attack{.damage = battle::ownDamage}}});
    const Prefab sword(registry, "sword", {{Bonus{.add = {{"Attack.damage", battle::swordDamage}}}}});
    const Prefab charm(registry, "charm", {{Charm{}}});
    while (units_.size() < size) {
      if (units_.size() % battle::squadSize == 0) squads_.push_back(world.spawn());
      units_.push_back(squads_.back().spawnChild(unit));
      units_.back().spawnChild(sword);
      units_.back().spawnChild(charm);
    }
    bars_.resize(units_.back().handle().slot + 1);
    const auto setBar = [this](Event<Damage>& hit) {
      if (const auto* life = hit.subject().getComponent<const Life>())
        bars_[hit.subject().handle().slot] = life->health / life->max;
    };
    world.worldEntity().attachEvent(events::damaged, setBar, {.priority = -1000, .of = Scope::any});
    director.play(*this, battle::framesOfWarmUp);
  }

  void raiseBanner(std::uint32_t squad, bool isRaised) {
    if (isRaised) {
      squads_[squad].attachComponent(banner_);
    } else {
      squads_[squad].removeComponent("Banner");
    }
  }
  void attack(std::uint32_t attacker, std::uint32_t target) {
    units_[attacker].dispatchEvent(events::attack, {.target = units_[target]});
  }
  void poison(std::uint32_t attacker, std::uint32_t target) {
    rondel::apply(units_[target], poison_, units_[attacker]);
  }
  void update() { world.update(battle::frameTime); }

  void run() override { director.play(*this, battle::framesOfRun); }
  double checksum() override {
    double sum = 0;
    for (const Entity unit : units_)
      sum += battle::life.health - unit.read(&Life::health) + (bars_[unit.handle().slot] != 0 ? 1 : 0);
    return sum;
  }

  battle::Director director;

 private:
  Instance banner_{world.registry().findComponent("Banner")};
  Prefab poison_{world.registry(),
                 "poison",
                 {{Effect{.duration = battle::poisonDuration}}, {Instance(world.registry().findComponent("Poison"))}}};
  std::vector<Entity> squads_;
  std::vector<Entity> units_;
  std::vector<double> bars_;
};

/// A frame is played before each save, as in a game with rollback.
class BattleSaves final : public Battle {
 public:
  using Battle::Battle;

  void prepare() override { director.play(*this, 1); }
  void run() override { world.save(snapshot_); }

 private:
  Snapshot snapshot_;
};

/// Each restore goes back over four frames, in which poisons have come and gone.
class BattleRestores final : public Battle {
 public:
  using Battle::Battle;

  void prepare() override {
    battle::Director(director).play(*this, 4);  // A copy, so that the orders go back with the world.
  }
  void run() override { world.restore(snapshot_); }

 private:
  Snapshot snapshot_ = world.save();
};

/// A frame is played before each hash.
class BattleHashes final : public Battle {
 public:
  using Battle::Battle;

  void prepare() override { director.play(*this, 1); }
  void run() override { hash_ = world.hash(); }
  double checksum() override { return static_cast<double>(hash_); }

 private:
  std::uint64_t hash_ = 0;
};

template <class Rondel>
Workload againstAFrame(const std::string& name, double frames) {
  return {name + " of the battle, 10k units",
          1,
          make<Rondel>(10'000U),
          {withinOther("a frame of EnTT", frames, with_entt::battleOf(10'000), battle::framesOfRun)}};
}

constexpr std::size_t fights = 200;

/// Plays the fights that the simulator has drawn, as one scenario. Its checksum is how many of that's checks held.
class PokemonFights final : public Contender {
 public:
  explicit PokemonFights(const std::string& simulator) {
    const TemporaryFile all("");
    OtherProcess(fmt::format("{} {} '{}'", simulator, fights, all.file.string())).checksum();
    scenario_ = loadScenario(standardRegistry(), all.file);
  }

  void run() override {
    const Replay played = replay(scenario_);
    held_ = played.expectations - played.failures.size();
  }
  double checksum() override { return static_cast<double>(held_); }

 private:
  Scenario scenario_;
  std::size_t held_ = 0;
};

}  // namespace

Factory battleOf(std::uint32_t units, AddPoison addPoison) { return make<Battle>(units, addPoison); }

void addBattles(Workloads& workloads) {
  workloads.push_back({"a frame of a battle, 10k units",
                       battle::framesOfRun,
                       make<Battle>(10'000U),
                       {faster("EnTT", 1, with_entt::battleOf(10'000))}});
  workloads.push_back({"a frame of a battle, 100k units",
                       battle::framesOfRun,
                       make<Battle>(100'000U),
                       {faster("EnTT", 1.4, with_entt::battleOf(100'000))}});
  workloads.push_back(battleWithEvery());
  workloads.push_back(againstAFrame<BattleSaves>("a save", 6));
  workloads.push_back(againstAFrame<BattleRestores>("a restore", 6));
  workloads.push_back(againstAFrame<BattleHashes>("a hash", 12));
  if (const std::string simulator = commandIn("RONDEL_POKEMON_SIMULATOR"); !simulator.empty()) {
    workloads.push_back({"a Pokémon doubles fight",
                         fights,
                         make<PokemonFights>(simulator),
                         {faster("@pkmn/sim", 80, make<OtherProcess>(fmt::format("{} {}", simulator, fights)))}});
  }
}

}  // namespace bench
