#pragma once

#include <rondel/core.hpp>
#include <vector>

namespace rondel {

/// One hit. Handlers change `amount` on its way to Life, and report in `absorbed` and `dealt`.
struct Damage {
  double amount = 0;
  Handle source{};
  Symbol element{};
  bool piercing = false;
  bool reflected = false;
  double absorbed = 0;
  double dealt = 0;

  static void describe(Spec<Damage>& spec);
};

struct Healing {
  double amount = 0;
  Handle source{};

  static void describe(Spec<Healing>& spec);
};

struct Death {
  Handle source{};

  static void describe(Spec<Death>& spec);
};

/// An order to attack, sent to the attacker.
struct Strike {
  Handle target{};
  double amount = 0;
  Symbol element{};
  double dealt = 0;

  static void describe(Spec<Strike>& spec);
};

/// An order to heal, sent to the healer.
struct Aid {
  Handle target{};

  static void describe(Spec<Aid>& spec);
};

struct Regeneration {
  double amount = 0;

  static void describe(Spec<Regeneration>& spec);
};

/// One thing to draw. What a sprite and a color mean is up to the game.
struct Drawing {
  Handle entity{};
  Symbol sprite{};
  Symbol color{};
  double x = 0;
  double y = 0;
  double rotation = 0;
  double size = 1;
};

/// Collects a frame's drawings: `world.broadcast(events::draw, {.list = &drawings})`.
struct Draw {
  std::vector<Drawing>* list = nullptr;

  /// Does nothing if there is no list, as when a scenario sends `draw`.
  void add(const Drawing& drawing) const;

  static void describe(Spec<Draw>& spec);
};

namespace events {

inline constexpr Keyword<Damage> damaged{"damaged"};
inline constexpr Keyword<Healing> healed{"healed"};
inline constexpr Keyword<Death> died{"died"};
inline constexpr Keyword<Strike> attack{"attack"};
inline constexpr Keyword<Aid> heal{"heal"};
inline constexpr Keyword<Regeneration> regeneration{"regeneration"};
inline constexpr Keyword<Regeneration> shieldRegeneration{"shieldRegeneration"};
inline constexpr Keyword<Draw> draw{"draw"};

}  // namespace events
}  // namespace rondel
