// What the benchmark compiles: a user's file that defines and registers a component.

#include <rondel/components.hpp>

namespace {

struct Rage {
  double bonus = 0;

  void onDamaged(rondel::Event<rondel::Damage>& hit) { bonus += hit->dealt; }

  static void describe(rondel::Spec<Rage>& spec) {
    spec.name("Rage", "Grows with the damage taken.");
    spec.field("bonus", &Rage::bonus, {.min = 0});
    spec.on<&Rage::onDamaged>(rondel::events::damaged, {.priority = -10});
  }
};

}  // namespace

void addRage(rondel::Registry& registry) { registry.add<Rage>(); }
