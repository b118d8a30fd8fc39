// A small action RPG, in two releases.
#pragma once

#include <algorithm>
#include <map>
#include <rondel/components.hpp>
#include <rondel/effects.hpp>
#include <rondel/prefabs.hpp>
#include <rondel/signals.hpp>
#include <rondel/targets.hpp>
#include <string>
#include <vector>

namespace rpg {

using namespace rondel;

struct Critical {
  double odds = 0;

  void onAttack(Event<Strike>& strike) const {
    Random& dice = strike.world().random();
    if (dice.chance(odds)) strike->amount *= 1 + dice.roll(1, 2);
  }

  static void describe(Spec<Critical>& spec) {
    spec.name("Critical", "May double or triple an attack.");
    spec.field("odds", &Critical::odds, {.min = 0, .max = 1});
    spec.on<&Critical::onAttack>(events::attack, {.priority = 500});
  }
};

struct Attributes {
  int strength = 0;
  int vitality = 0;
  int agility = 0;

  Modifier damage(Entity, Entity) const { return {.add = 1.0 * strength}; }
  Modifier life(Entity, Entity) const { return {.add = 5.0 * vitality}; }
  Modifier odds(Entity, Entity) const { return {.add = agility / 32.0}; }

  static void describe(Spec<Attributes>& spec) {
    spec.name("Attributes");
    spec.field("strength", &Attributes::strength);
    spec.field("vitality", &Attributes::vitality);
    spec.field("agility", &Attributes::agility);
    spec.modifier<&Attributes::damage>(&Attack::damage);
    spec.modifier<&Attributes::life>(&Life::max);
    spec.modifier<&Attributes::odds>(&Critical::odds);
  }
};

struct Item {
  std::string slot;

  static void describe(Spec<Item>& spec) {
    spec.name("Item");
    spec.field("slot", &Item::slot);
  }
};

struct SharedPain {
  static void onPartHit(Event<Damage>& hit) {
    hit.self().dispatchEvent(events::damaged, {.amount = hit->dealt / 2, .source = hit->source, .piercing = true});
  }

  static void describe(Spec<SharedPain>& spec) {
    spec.name("SharedPain");
    spec.on<&SharedPain::onPartHit>(events::damaged, {.priority = -10, .of = Scope::children});
  }
};

struct Inflicts {
  std::string effect;

  void onAttack(Event<Strike>& strike) const {
    if (strike->dealt > 0) apply(strike.entity(strike->target), strike.world().prefab(effect), strike.self());
  }

  static void describe(Spec<Inflicts>& spec) {
    spec.name("Inflicts");
    spec.field("effect", &Inflicts::effect, {.namesPrefab = true});
    spec.on<&Inflicts::onAttack>(events::attack, {.priority = -10});
  }
};

struct Poison {
  double damage = 0;

  void onTick(Event<>& tick, const Effect& effect) const {
    tick.self().parent().dispatchEvent(events::damaged,
                                       {.amount = damage * effect.stacks, .source = effect.source, .piercing = true});
  }

  static void describe(Spec<Poison>& spec) {
    spec.name("Poison");
    spec.field("damage", &Poison::damage);
    spec.on<&Poison::onTick>("tick");
  }
};

struct Aura {
  double radius = 0;
  std::string effect;

  void onTick(Event<>& tick) const {
    for (const Entity other : within(tick.self(), radius))
      if (Faction::allied(tick.self(), other)) apply(other, tick.world().prefab(effect), tick.self());
  }

  static void describe(Spec<Aura>& spec) {
    spec.name("Aura");
    spec.field("radius", &Aura::radius);
    spec.field("effect", &Aura::effect, {.namesPrefab = true});
    spec.on<&Aura::onTick>("tick");
  }
};

inline constexpr Keyword<Strike> cast{"cast"};

struct ChainLightning {
  double damage = 0;

  void onCast(Event<Strike>& spell) const {
    std::vector<Entity> struck;
    Entity target = spell.entity(spell->target);
    for (const double share : {1.0, 0.5, 0.25}) {
      struck.push_back(target);
      // Looks for the next one first, as the bolt may destroy this one.
      auto foes = within(target, 4);
      std::erase_if(foes, [&](Entity foe) {
        return dead(foe) || Faction::allied(spell.self(), foe) || std::ranges::count(struck, foe) > 0;
      });
      const auto nearest = std::ranges::min_element(foes, {}, [&](Entity foe) { return distance(target, foe); });
      target.dispatchEvent(events::damaged, {.amount = damage * share, .source = spell.self()});
      if (nearest == foes.end()) break;
      target = *nearest;
    }
  }

  static void describe(Spec<ChainLightning>& spec) {
    spec.name("ChainLightning", "Strikes up to three foes, each the nearest to the last.");
    spec.field("damage", &ChainLightning::damage);
    spec.on<&ChainLightning::onCast>(cast);
  }
};

enum class Release { launch, patched };

/// What spells cost. The patch renames Mana to Focus, and its `value` to `left`.
template <Release release>
struct Energy {
  double max = 0;
  double left = 0;

  void pay(Event<Strike>& spell) {
    if (left < 20) return spell.stopEvent();
    left -= 20;
  }

  static void describe(Spec<Energy>& spec) {
    spec.name(release == Release::launch ? "Mana" : "Focus");
    spec.field("max", &Energy::max);
    if constexpr (release == Release::launch) {
      spec.field("value", &Energy::left, {.atMost = "max", .follows = "max"});
    } else {
      spec.was("Mana");
      spec.field("left", &Energy::left, {.atMost = "max", .follows = "max", .was = {"value"}});
    }
    spec.template on<&Energy::pay>(cast, {.priority = 100});
  }
};
using Mana = Energy<Release::launch>;
using Focus = Energy<Release::patched>;

inline Registry gameRegistry(Release release) {
  Registry registry;
  addStandardComponents(registry);
  registry.add<Critical, Attributes, Item, SharedPain, Inflicts, Poison, Aura, ChainLightning>();
  release == Release::launch ? registry.add<Mana>() : registry.add<Focus>();
  loadLibrary(registry, {release == Release::launch ? DATA "/launch.json" : DATA "/patched.json"}, {.strict = true});
  return registry;
}

inline Entity loot(Entity hero, const char* item) { return hero.child("bag").spawnChild(hero.world().prefab(item)); }

inline void equip(Entity hero, Entity item) {
  for (const Entity worn : hero.children())
    if (worn.read(&Item::slot) == item.read(&Item::slot)) worn.setParent(hero.child("bag"));
  item.setParent(hero);
}

inline void dispel(Entity unit, const char* tag) {
  for (const Entity effect : effectsOf(unit, tag)) effect.destroy();
}

inline double attack(Entity attacker, Entity target) {
  Strike strike{.target = target};
  attacker.dispatchEvent(events::attack, strike);
  return strike.dealt;
}

/// The chance of each amount of damage.
inline std::map<double, double> tooltip(Entity attacker, Entity target) {
  std::map<double, double> lines;
  for (const auto& line : attacker.world().odds([&] { return attack(attacker, target); }))
    lines[line.value] = line.probability;
  return lines;
}

struct Game {
  using Bar = std::pair<double, double>;  // Health and max.

  std::map<Handle, Bar> bars;
  World world;

  explicit Game(Release release = Release::launch) : world(gameRegistry(release)) {
    for (const char* keyword : {"spawned", "damaged", "healed", "statChanged"})
      world.worldEntity().attachEvent(keyword, [this](Event<>& event) { draw(event.subject()); },
                                      {.priority = -5, .of = Scope::any});
    connectRestore(world, [this](const auto& /*newcomers*/) {
      bars.clear();
      world.each<const Life>([this](Entity unit, const Life&) { draw(unit); });
    });
  }

  Entity spawn(const char* prefab, double x = 0) { return world.spawn(world.prefab(prefab), Transform{.x = x}); }

  NamedHandles load(const std::string& path) { return loadWorld(world, path, {.rebase = true}); }

  void draw(Entity unit) {
    if (const auto* life = unit.getComponent<const Life>()) bars[unit.handle()] = {life->health, life->max};
  }
};

}  // namespace rpg
