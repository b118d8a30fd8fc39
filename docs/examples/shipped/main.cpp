// A game that is built without exceptions and RTTI. It meets a broken mod, a bad rule and an old save, and carries on.

#include <iostream>
#include <rondel/effects.hpp>
#include <rondel/family.hpp>
#include <rondel/prefabs.hpp>

using namespace rondel;

namespace {

struct Focus {
  double left = 0;

  void onHit(Damage& hit) { left += hit.amount; }

  static void describe(Spec<Focus>& spec) {
    spec.name("Focus");
    spec.was("Mana");
    spec.field("left", &Focus::left, {.was = {"value"}});
    spec.on<&Focus::onHit>(events::damaged, {.priority = 50});
  }
};

Registry gameRegistry() {
  Registry registry;
  addStandardComponents(registry);
  registry.add<Focus>();
  registry.retire("Luck");
  return registry;
}

/// What the game's first release has left on a player's disk.
std::string oldSave() {
  const MemoryFiles archive{{"units.json", R"({
    "components": {"Mana": {"fields": {"value": 4}}, "Luck": {}, "Plating": {"fields": {"layers": 2}}},
    "prefabs": {"orc": {"components": {"Life": {}, "Attack": {"damage": 50}, "Mana": {}, "Luck": {}, "Plating": {}}}}})"}};
  Registry registry;
  addStandardComponents(registry);
  loadLibrary(registry, {"units.json"}, {.files = &archive});
  World world(registry);
  const Entity boss = world.spawn(world.prefab("orc"));
  boss.write("Mana", "value", 9);
  boss.write("Plating", "layers", 1);
  return formatWorld(world, {{"boss", boss}});
}

void platingToArmor(LoadOptions::Save& save) {
  for (LoadOptions::Save::Record& record : save.records) {
    if (auto plating = record.components.extract("Plating"))
      record.components["Armor"]["reduction"] = 3 * plating.mapped()["layers"].as<double>();
  }
}

}  // namespace

int main() {
  const MemoryFiles archive{
      {"base/army.units.csv",
       "name,was,Life.max,Attack.damage,Armor.reduction,Focus,DestroyOnDeath\nraider,orc,100,20,6,yes,yes"},
      {"mods/cut_off.json", R"({"prefabs": {"raider": )"},
      {"mods/fury.json", R"({
        "components": {"Fury": {"fields": {"x": 0}, "rules": [{"on": "damaged", "priority": -5, "do": "x = 1 / self.Life.health"}]}},
        "prefabs": {"raider": {"patch": true, "components": {"Fury": {}}}}})"}};

  std::vector<Diagnostic> said;
  Paths loaded{"base"};
  for (const char* mod : {"mods/cut_off.json", "mods/fury.json"}) {
    Registry trial = gameRegistry();
    loaded.emplace_back(mod);
    if (!tryLoadLibrary(trial, loaded, said, {.files = &archive})) loaded.pop_back();
  }
  Registry registry = gameRegistry();
  if (!tryLoadLibrary(registry, loaded, said, {.files = &archive})) return 1;

  World world(registry, {.onError = [&](const Error& error) { said.push_back({.message = error.what()}); }});
  const auto names = tryParseWorld(world, oldSave(), "slot 1", said, {.rebase = true, .migrate = platingToArmor});
  if (!names || tryParseWorld(world, "{", "slot 2", said)) return 1;

  const Entity boss = world.entity(names->at("boss"));
  const bool isPatched =
      boss.read(&Attack::damage) == 20 && boss.read(&Focus::left) == 9 && boss.read(&Armor::reduction) == 3;
  const auto isHurt = world.odds([&] {
    boss.dispatchEvent(events::damaged, {.amount = static_cast<double>(world.random().roll(1, 6))});
    return boss.read(&Life::health) < 100;
  });
  int heard = 0;
  world.worldEntity().attachEvent(events::damaged, [&](const Damage&) { ++heard; }, {.of = Scope::any});
  world.each<Focus>([](Focus& focus) { focus.left = 0; });
  world.update(1);
  boss.dispatchEvent(events::damaged, {.amount = 999});

  for (const Diagnostic& diagnostic : said) std::cout << diagnostic.str();
  // The cut-off mod, the retired component, the cut-off save, and the division by zero.
  return said.size() == 4 && isPatched && isHurt.size() == 2 && heard == 1 && !boss.alive() ? 0 : 1;
}
