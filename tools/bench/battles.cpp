// Whole games: the frames of a large battle, and Pokémon doubles fights.

#include "battles.hpp"

#include <fmt/core.h>

#include <rondel/inspector.hpp>
#include <rondel/tools.hpp>

#include "other_process.hpp"
#include "peers/peers.hpp"
#include "rondel_battle.hpp"

namespace bench {
namespace {

using namespace with_rondel;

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

class InspectedBattle final : public Battle {
 public:
  using Battle::Battle;

  void run() override {
    for (int frame = 0; frame < battle::framesOfRun; ++frame) {
      if (inspector_.poll()) director.play(*this, 1);
    }
  }

 private:
  Inspector inspector_{world};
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
  workloads.push_back({"a frame of the battle, with an inspector and no page",
                       battle::framesOfRun,
                       make<InspectedBattle>(10'000U),
                       {within("with none", 1.02, make<Battle>(10'000U))}});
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
