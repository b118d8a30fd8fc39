// A game from before families, stats and effects, whose own things have the names that those brought.

#include <rondel/prefabs.hpp>
#include <rondel/tools.hpp>

#include "support/files.hpp"

using namespace rondel;

namespace {

struct Scope {};
struct Modifier {
  double amount = 0;

  static void describe(Spec<Modifier>& spec) {
    spec.name("Modifier");
    spec.field("amount", &Modifier::amount);
  }
};

struct Effect {
  double power = 3;

  void onApplying(Modifier& modifier) const { modifier.amount += power; }

  static void describe(Spec<Effect>& spec) {
    spec.name("Effect");
    spec.field("power", &Effect::power);
    spec.on<&Effect::onApplying>("applying");
    spec.on<&Effect::onApplying>("statChanged");
    spec.on<&Effect::onApplying>("turnEnded");
  }
};

struct Bonus {
  int gold = 5;

  static void describe(Spec<Bonus>& spec) {
    spec.name("Bonus");
    spec.field("gold", &Bonus::gold);
  }
};

int apply(Entity entity, Scope /*scope*/) { return entity.read(&Bonus::gold); }

}  // namespace

TEST_CASE("a game keeps its own Effect, Bonus and keywords in C++, registered before the standard ones or after") {
  for (const bool ownFirst : {false, true}) {
    Registry registry;
    if (ownFirst) registry.add<Effect, Bonus>();
    addStandardComponents(registry);
    if (!ownFirst) registry.add<Effect, Bonus>();
    const Library library =
        test::load(R"({"prefabs": {"imp": {"components": {"Effect": {"power": 4}, "Bonus": {"gold": 9}}}}})", registry);
    World world(library.registry());
    const Entity imp = world.spawn(library.prefab("imp"));
    Modifier modifier;
    for (const char* keyword : {"applying", "statChanged", "turnEnded"}) imp.dispatchEvent(keyword, modifier);
    CHECK(modifier.amount == 12);
    CHECK(apply(imp, {}) == 9);
  }
}

TEST_CASE("a game keeps its own Effect, Bonus, keywords and fields in JSON") {
  CHECK(test::play(R"x({"events": {"applying": {"dose": 0}, "parentChanged": {"to": ""}, "expiring": {"soon": false}},
    "components": {
      "Bonus": {"fields": {"add": 2, "parent": 10, "subject": 100}, "rules": [{"on": "applying", "do": "event.dose += add + parent + subject"}]},
      "Effect": {"fields": {"duration": "long"}, "rules": [{"on": "parentChanged", "do": ["let children = event.to", "duration = children"]}]}},
    "steps": [{"spawn": {"Bonus": {}, "Effect": {}}, "as": "u"},
      {"dispatch": "applying", "to": "u", "data": {"dose": 1}}, {"expect": {"event.dose": 113}},
      {"dispatch": "parentChanged", "to": "u", "data": {"to": "short"}}, {"expect": {"u.Effect.duration": "short"}}]})x")
            .empty());
}
