// Worn items, effects and stats.

#include <rondel/effects.hpp>
#include <rondel/prefabs.hpp>

#include "peers/peers.hpp"
#include "with_file.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using namespace rondel;

template <int Number, Scope Of>
struct Charm {
  double reduction = Number;

  void onDamaged(Damage& hit) const { hit.amount -= reduction; }

  static void describe(Spec<Charm>& spec) {
    spec.name((Of == Scope::self ? "Talent" : "Charm") + std::to_string(Number));
    spec.field("reduction", &Charm::reduction);
    spec.template on<&Charm::onDamaged>(events::damaged, {.priority = 100 * Number - 50, .of = Of});
  }
};

/// Three more handlers among the army's four: on its units, or on an item each.
template <Scope Of>
class CharmedHits final : public Hits {
 public:
  explicit CharmedHits(Job hitJob) : Hits(hitJob) {
    Registry registry = world.registry();
    registry.add<Charm<1, Of>, Charm<2, Of>, Charm<3, Of>>();
    world.adopt(registry);
    for (const Handle unit : units) {
      const auto give = [&](auto charm) {
        if (Of == Scope::self) world.entity(unit).attachComponent(charm);
        if (Of == Scope::parent) world.spawn(charm).setParent(unit);
      };
      give(Charm<1, Of>{});
      give(Charm<2, Of>{});
      give(Charm<3, Of>{});
    }
  }
};

Registry withEffects(Registry registry = standardRegistry()) {
  loadLibrary(registry, {TemporaryFile(R"({
    "components": {"Blessed": {"fields": {"armor": 5, "might": 0.5}, "modifiers": [
      {"stat": "Armor.reduction", "of": "parent", "add": "armor"}, {"stat": "Attack.damage", "of": "parent", "increase": "might"}]},
      "Rage": {"modifiers": [{"stat": "Attack.damage", "add": "self.Life.max - self.Life.health"}]}},
    "prefabs": {
      "mail": {"components": {"Bonus": {"add": {"Armor.reduction": 1, "Life.max": 20}}}},
      "unit": {"components": {"Life": {"max": 1e12, "health": 1}, "HealthRegeneration": {}, "Armor": {}, "Attack": {"damage": 10}}},
      "Bonus": {"components": {"Effect": {}, "Bonus": {"add": {"Armor.reduction": 5}, "increase": {"Attack.damage": 0.5}}}},
      "JSON": {"components": {"Effect": {}, "Blessed": {}}},
      "lasting": {"extends": "Bonus", "components": {"Effect": {"duration": 1e12}}},
      "hale": {"components": {"Effect": {"duration": 1e12}, "Bonus": {"add": {"Armor.reduction": 5, "Life.max": 20}}}}}})")
                             .file});
  return registry;
}

/// The job's hits, in a world whose units have modifiers.
class HitsWithStats final : public Hits {
 public:
  explicit HitsWithStats(Job hitJob) : Hits(hitJob) {
    world.adopt(withEffects(world.registry()));
    for (const Entity unit : world.entities()) {
      if (job.modifiers == Modifiers::constant) {
        // The writes leave the armor and the life at what the other contenders have.
        unit.spawnChild(world.prefab("mail"));
        unit.write("Armor", "reduction", startArmor.reduction - 1);
        unit.write("Life", "max", startLife.max - 20);
        unit.write("Life", "health", startLife.health);
      } else {
        unit.attachComponent(Attack{});
        unit.attachComponent(Instance(world.registry().findComponent("Rage")));
      }
    }
  }

  double checksum() override {
    double sum = Hits::checksum();
    for (const Handle unit : units) sum += world.entity(unit).read(&Attack::damage);
    return sum;
  }
};

class Blessings final : public InWorld {
 public:
  static constexpr std::size_t count = 1000;

  explicit Blessings(const char* effect) : InWorld(withEffects()), effect_(world.prefab(effect)) {
    for (Entity& unit : units_) unit = world.spawn(world.prefab("unit"));
  }

  void run() override {
    for (const Entity unit : units_) rondel::apply(unit, effect_);
    world.update(1);
  }
  double checksum() override { return static_cast<double>(world.size()); }

 private:
  Prefab effect_;
  std::vector<Entity> units_ = std::vector<Entity>(count);
};

/// Regenerating units, each perhaps under an effect that modifies two of its stats.
class IdleEffects final : public InWorld {
 public:
  explicit IdleEffects(std::string_view effect) : InWorld(withEffects()) {
    for (std::size_t made = 0; made < crowd; ++made) {
      const Entity unit = world.spawn(world.prefab("unit"));
      if (!effect.empty()) rondel::apply(unit, world.prefab(effect));
    }
  }

  void run() override { world.update(dt); }
  double checksum() override {
    double sum = 0;
    world.each<const Life>([&](const Life& life) { sum += life.health; });
    return sum;
  }
};

}  // namespace

void addMany(Workloads& workloads) {
  constexpr Job modified{.modifiers = Modifiers::constant};
  workloads.push_back({"hit, 1k, with modifiers on Armor.reduction and Life.max",
                       modified.alive(),
                       make<HitsWithStats>(modified),
                       {within("no modifiers", 0, make<Hits>(Job{})), faster("EnTT", 0, with_entt::hits(modified))}});
  constexpr Job enraged{.modifiers = Modifiers::readingHealth};
  workloads.push_back(
      {"hit, 1k, with a modifier that reads the health",
       enraged.alive(),
       make<HitsWithStats>(enraged),
       {withinOther("no modifiers", 0, make<Hits>(Job{})), faster("EnTT", 0, with_entt::hits(enraged))}});
  for (const Components components : {Components::own, Components::standard}) {
    const Job job{.components = components};
    workloads.push_back(
        {std::string("three worn items, ") + (components == Components::own ? "own four" : "standard four"),
         job.alive(),
         make<CharmedHits<Scope::parent>>(job),
         {within("all seven on the unit", 1.3, make<CharmedHits<Scope::self>>(job))}});
  }
  for (const char* effect : {"Bonus", "JSON"}) {
    workloads.push_back({std::string("an effect with two modifiers, and its expiry, ") + effect,
                         Blessings::count,
                         make<Blessings>(effect),
                         {withinOther("a spawn and a destroy", 12, spawnsAndDestroys(), crowd)}});
  }
  for (const auto& [name, effect] :
       {std::pair("on armor and damage", "lasting"), std::pair("on armor and Life.max", "hale")}) {
    workloads.push_back({std::string("update, 100k regenerating units, idle effects ") + name,
                         crowd,
                         make<IdleEffects>(effect),
                         {within("no effects", 1.2, make<IdleEffects>(""))}});
  }
}

}  // namespace bench
