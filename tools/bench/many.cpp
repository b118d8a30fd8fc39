// Worn items, effects and stats.

#include <rondel/effects.hpp>
#include <rondel/prefabs.hpp>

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
class CharmedHits final : public Army {
 public:
  explicit CharmedHits(Job hitJob) : Army(hitJob), targets_(pick(units, job.order())) {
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

  void run() override { dealt_ = hitEach(targets_); }
  double checksum() override { return dealt_; }

 private:
  std::vector<Handle> targets_;
  double dealt_ = 0;
};

Registry withEffects() {
  Registry registry = standardRegistry();
  loadLibrary(registry, {TemporaryFile(R"({
    "components": {"Blessed": {"fields": {"armor": 5, "might": 0.5}, "modifiers": [
      {"stat": "Armor.reduction", "of": "parent", "add": "armor"}, {"stat": "Attack.damage", "of": "parent", "increase": "might"}]}},
    "prefabs": {
      "unit": {"components": {"Life": {"max": 1e12, "health": 1}, "HealthRegeneration": {}, "Armor": {}, "Attack": {"damage": 10}}},
      "Bonus": {"components": {"Effect": {}, "Bonus": {"add": {"Armor.reduction": 5}, "increase": {"Attack.damage": 0.5}}}},
      "JSON": {"components": {"Effect": {}, "Blessed": {}}},
      "lasting": {"extends": "Bonus", "components": {"Effect": {"duration": 1e12}}},
      "hale": {"components": {"Effect": {"duration": 1e12}, "Bonus": {"add": {"Armor.reduction": 5, "Life.max": 20}}}}}})")
                             .file});
  return registry;
}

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
    world.each<Life>([&](const Life& life) { sum += life.health; });
    return sum;
  }
};

}  // namespace

void addMany(Workloads& workloads) {
  for (const Components components : {Components::own, Components::standard}) {
    const Job job{.components = components};
    workloads.push_back(
        {std::string("three worn items, ") + (components == Components::own ? "own four" : "standard four"),
         job.visits(),
         make<CharmedHits<Scope::parent>>(job),
         {within("all seven on the unit", 1.5, make<CharmedHits<Scope::self>>(job))}});
  }
  for (const char* effect : {"Bonus", "JSON"}) {
    workloads.push_back({std::string("an effect with two modifiers, and its expiry, ") + effect,
                         Blessings::count,
                         make<Blessings>(effect),
                         {withinOther("a spawn and a destroy", 10, spawnsAndDestroys(), crowd)}});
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
