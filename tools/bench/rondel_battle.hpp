#pragma once

// Rondel's side of the battle.

#include <fmt/core.h>

#include <rondel/effects.hpp>
#include <rondel/prefabs.hpp>

#include "battles.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench::with_rondel {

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

inline void addPoisonPass(Registry& registry) { registry.add<Poison>(); }

inline Registry battleRegistry(AddPoison addPoison) {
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

}  // namespace bench::with_rondel
