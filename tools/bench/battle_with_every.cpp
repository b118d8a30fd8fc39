// The battle with a poison that the world's clock ticks, where the other rows count its period down in a pass.

#include <rondel/effects.hpp>

#include "battles.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

using namespace rondel;

struct Poison {
  double damage = battle::poisonDamage;

  void tick(Entity self) const {
    self.parent().dispatchEvent(events::damaged,
                                {.amount = damage, .source = self.read(&Effect::source), .piercing = true});
  }

  static void describe(Spec<Poison>& spec) {
    spec.name("Poison");
    spec.field("damage", &Poison::damage);
    spec.every<&Poison::tick>(battle::poisonPeriod);
  }
};

void addPoison(Registry& registry) { registry.add<Poison>(); }

}  // namespace

Workload battleWithEvery() {
  return {"a frame of a battle, 100k units, poison on every",
          battle::framesOfRun,
          battleOf(100'000, addPoison),
          {faster("EnTT", 2, with_entt::battleOf(100'000))}};
}

}  // namespace bench
