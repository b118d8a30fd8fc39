// The rules of the arena: two flying heroes, who blast and poison each other.
#pragma once

#include <array>
#include <cstdint>
#include <rondel/components.hpp>
#include <rondel/prefabs.hpp>
#include <rondel/targets.hpp>
#include <span>

namespace arena {

inline constexpr int players = 2;
inline constexpr double frameTime = 1.0 / 16;
inline constexpr double speed = 4;
inline constexpr double sight = 15;

// Takes the place of the standard, flat Transform.
struct Transform {
  double x = 0;
  double y = 0;
  double z = 0;

  static void describe(rondel::Spec<Transform>& spec) {
    spec.name("Transform", "Where the entity is. Up is z.");
    spec.field("x", &Transform::x);
    spec.field("y", &Transform::y);
    spec.field("z", &Transform::z);
  }
};

struct Player {
  int seat = 0;

  static void describe(rondel::Spec<Player>& spec) {
    spec.name("Player", "Who steers this hero.");
    spec.field("seat", &Player::seat, {.min = 0});
  }
};

enum class Button : std::uint8_t { none, blast, dart };

struct Pad {
  std::int8_t x = 0;
  std::int8_t y = 0;
  std::int8_t z = 0;
  Button button = Button::none;

  bool operator==(const Pad&) const = default;

  static void describe(rondel::Spec<Pad>& spec) {
    spec.name("Pad");
    spec.field("x", &Pad::x, {.min = -1, .max = 1});
    spec.field("y", &Pad::y, {.min = -1, .max = 1});
    spec.field("z", &Pad::z, {.min = -1, .max = 1});
    spec.field("button", &Pad::button);
  }
};

inline const rondel::Registry& rules() {
  static const rondel::Registry loaded = [] {
    rondel::Registry registry;
    rondel::addStandardComponents(registry);
    registry.add<Transform, Player>();
    rondel::loadLibrary(registry, {"data"}, {.strict = true});
    return registry;
  }();
  return loaded;
}

inline rondel::Entity heroOf(rondel::World& world, int seat) {
  rondel::Entity hero;
  world.each<const Player>([&](rondel::Entity entity, const Player& player) {
    if (player.seat == seat) hero = entity;
  });
  return hero;
}

// Blue wears an amulet, and a bat hangs over red.
inline void setUp(rondel::World& world) {
  world.spawn(world.prefab("hero"), Player{.seat = 0}, rondel::Faction{.name = "blue"})
      .spawnChild(world.prefab("amulet"));
  world.spawn(world.prefab("hero"), Player{.seat = 1}, rondel::Faction{.name = "red"}, Transform{.x = 8});
  world.spawn(world.prefab("bat"), Transform{.x = 8, .z = 2});
}

inline void step(rondel::World& world, std::span<const Pad> pads) {
  for (int seat = 0; seat < players; ++seat) {
    const rondel::Entity hero = heroOf(world, seat);
    if (rondel::dead(hero)) continue;
    const Pad& pad = pads[seat];
    Transform& at = *hero.getComponent<Transform>();
    at.x += pad.x * speed * frameTime;
    at.y += pad.y * speed * frameTime;
    at.z += pad.z * speed * frameTime;
    if (pad.button == Button::none) continue;
    rondel::Payload use{{"target", heroOf(world, 1 - seat)}};
    hero.child(pad.button == Button::blast ? "blast" : "dart").dispatchEvent("use", use);
  }
  world.update(frameTime);
}

// What a hero carries has no position, and is seen with the hero.
inline bool visible(rondel::Entity entity, int seat) {
  return !entity.hasComponent<Transform>() || rondel::distance(heroOf(entity.world(), seat), entity) <= sight;
}

// The heroes travel together, so that a poison on one still names the other as its source.
inline void travel(rondel::World& from, rondel::World& to) {
  const std::array heroes{heroOf(from, 0), heroOf(from, 1)};
  to.copyMany(heroes);
  from.destroyMany(heroes);
}

// Holds the pads for so many seconds.
inline void play(rondel::World& world, double seconds, Pad blue = {}, Pad red = {}) {
  for (double time = 0; time < seconds; time += frameTime) step(world, std::array{blue, red});
}

// Red poisons blue, and blue is halfway through casting a blast.
inline void openFight(rondel::World& world) {
  setUp(world);
  play(world, 0.25, {}, {.button = Button::dart});
  play(world, 1);
  play(world, 0.25, {.button = Button::blast});
}

}  // namespace arena
