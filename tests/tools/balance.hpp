#pragma once

#include <string>

#include "support/files.hpp"

namespace test {

/// A folder with units.json in it, for the balance commands.
struct Barracks {
  Barracks() {
    write("units.json", R"x({
      "components": {
        "Aim": {"fields": {"odds": 0.5}, "rules": [{"on": "attack", "priority": 500, "if": "!chance(odds)", "do": "stop()"}]},
        "Glass": {"rules": [{"on": "damaged", "do": "destroy(self)"}]},
        "Frenzy": {"rules": [{"on": "attack", "priority": -1, "do": "self.Attack.cooldown /= 2"}]}},
      "prefabs": {
        "orc": {"components": {"Life": {"max": 60}, "Attack": {"damage": 10, "cooldown": 0.1}, "DestroyOnDeath": {}}},
        "ogre": {"components": {"Life": {"max": 100}, "Attack": {"damage": 20, "cooldown": 0.3}}},
        "troll": {"components": {"Life": {"max": 25}, "HealthRegeneration": {"rate": 50}}},
        "wall": {"components": {"Life": {}, "Armor": {"reduction": 50}}},
        "cactus": {"components": {"Life": {"max": 1000}, "SpikedArmor": {"fraction": 1}}},
        "archer": {"components": {"Life": {"max": 1}, "Attack": {"damage": 1}, "Aim": {}, "DestroyOnDeath": {}}},
        "novice": {"extends": "archer", "components": {"Aim": {"odds": 0.25}}},
        "vase": {"extends": "archer", "components": {"Glass": {}}},
        "berserker": {"extends": "ogre", "components": {"Frenzy": {}, "Attack": {"cooldown": 4}}}}})x");
  }

  /// What a command prints with --json, if it ends with that status.
  static rondel::Value json(Strings arguments, int status = 0, const rondel::Registry& registry = standardRegistry()) {
    arguments.emplace_back("--json");
    const Ran ran = cli(arguments, registry);
    INFO(ran.err);
    REQUIRE(ran.status == status);
    write("printed.txt", ran.out);
    return rondel::readJson("printed.txt");
  }
  static void expectRefusal(const Strings& arguments, const Strings& words) {
    const Ran ran = cli(arguments);
    CHECK(ran.status == 2);
    CHECK(ran.out.empty());
    expectParts(ran.err, words);
  }

  Folder folder;
};

/// A map's value, or null.
inline rondel::Value at(const rondel::Value& map, std::string_view key) {
  const rondel::Value* found = map.find(key);
  return found != nullptr ? *found : rondel::Value();
}

}  // namespace test
