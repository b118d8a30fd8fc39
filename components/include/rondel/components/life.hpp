#pragma once

#include <rondel/components/amount.hpp>
#include <rondel/components/events.hpp>

namespace rondel {

struct Life {
  using Tame = Life;

  double max = 100;
  double health = max;

  static constexpr double Life::* vital = &Life::health;

  /// Adds to health, up to max. The dead stay dead.
  void restore(double amount) {
    const double restored = lesser(health + countedAmount(amount), max);
    health = health > 0 ? restored : health;
  }

  void onDamaged(Event<Damage>& hit) {
    const double taken = lesser(health, countedAmount(hit->amount));
    if (!(taken > 0)) return;
    health = withoutDust(health - taken);
    hit->dealt += taken;
    if (health == 0) hit.self().queueEvent(events::died, {.source = hit->source});
  }

  void onHealed(const Healing& healing) { restore(healing.amount); }

  /// For when anything but a hit has taken the last of its health.
  void onEmptied(Entity self) {
    health = 0;
    self.queueEvent(events::died, {});
  }

  static void describe(Spec<Life>& spec) {
    spec.name("Life",
              "Takes damage off health, and queues `died` when that or anything else empties it. Healing adds to "
              "it, unless it is 0.");
    spec.field("max", &Life::max, {.min = 0, .doc = "The most health."});
    spec.field("health", &Life::health, {.min = 0, .atMost = "max", .follows = "max", .doc = "Health left."});
    spec.on<&Life::onDamaged>(events::damaged);
    spec.effects(
        {.writes = {"event.dealt", "self.Life.health"}, .reads = {"event.amount", "event.source", "self.Life.health"}});
    spec.on<&Life::onHealed>(events::healed);
    spec.effects({.writes = {"self.Life.health"}, .reads = {"event.amount", "self.Life.max"}});
  }
};

}  // namespace rondel
