#include "support/files.hpp"
#include "support/kit.hpp"

using namespace rondel;
using namespace test;

namespace {

template <class T>
T valueIn(const Library& library, std::string_view prefab) {
  const T* component = library.prefab(prefab).getComponent<T>();
  REQUIRE(component != nullptr);
  return *component;
}

std::string chainOfPrefabs(int levels) {
  std::string text = R"({"prefabs": {"p0": {"components": {"Armor": {}}})";
  for (int level = 1; level <= levels; ++level) {
    text += ", \"p" + std::to_string(level) +
            R"(": {"components": {"Armor": {"reduction": {"$add": 1}}}, "extends": "p)" + std::to_string(level - 1) +
            "\"}";
  }
  return text + "}}";
}

}  // namespace

TEST_CASE("edits work on every kind of field of a user's component") {
  const Library library = load(R"({"prefabs": {
    "base": {"components": {"Kit": {"items": ["a", "b"], "prices": {"x": 1, "y": 2}, "curve": [1], "mood": "angry"}}},
    "heir": {"extends": "base", "components": {"Kit": {
      "count": {"$multiply": 1.1}, "ratio": {"$add": 0.25}, "mask": 18446744073709551615,
      "items": {"$append": ["c"], "$remove": ["a"]}, "prices": {"x": null, "y": {"$add": 5}, "z": 3.0}, "curve": [2, 3]}}}}})",
                               kitRegistry());
  const Kit kit = valueIn<Kit>(library, "heir");
  CHECK(kit.count == 11);
  CHECK(kit.ratio == 0.75F);
  CHECK(kit.mask == ~std::uint64_t{0});
  CHECK(kit.mood == Mood::angry);
  CHECK(kit.items == Strings{"b", "c"});
  CHECK(kit.prices == std::map<std::string, int>{{"y", 7}, {"z", 3}});
  CHECK(*kit.curve == std::vector<double>{2, 3});
}

TEST_CASE("a default that follows another field is filled in last") {
  const Library library = load(R"({"prefabs": {
    "wounded": {"components": {"Life": {"health": {"$multiply": 0.5}}}},
    "big": {"extends": "wounded", "components": {"Life": {"max": 300}}},
    "fixed": {"extends": "big", "components": {"Life": {"health": 10}}},
    "more": {"extends": "fixed", "components": {"Life": {"health": {"$add": 5}}}}}})");
  CHECK(valueIn<Life>(library, "big").health == 150);
  CHECK(valueIn<Life>(library, "more").health == 15);
}

TEST_CASE("two parents may remove the same thing, and an edit after a removal starts from the defaults") {
  const Library library = load(R"({"prefabs": {
    "base": {"abstract": true, "components": {"Shield": {"max": 7}, "Armor": {"reduction": 9}}},
    "left": {"extends": "base", "components": {"Shield": null, "Armor": null}},
    "right": {"extends": "base", "components": {"Shield": null, "Armor": {"reduction": {"$add": 1}}}},
    "both": {"extends": ["left", "right"]}}})");
  CHECK(valueIn<Armor>(library, "both").reduction == 1);
  CHECK(library.prefab("both").parts().size() == 1);
  expectParts(errorOf([&] { (void)library.prefab("base"); }), {"abstract"});
  expectParts(errorOf([&] { (void)library.prefab("lfet"); }), {"did you mean \"left\""});
}

TEST_CASE("sixty stacked diamonds load, and each ancestor applies once") {
  std::string text = R"({"prefabs": {"d0": {"components": {"Armor": {}}})";
  for (int level = 1; level <= 60; ++level) {
    const std::string number = std::to_string(level);
    for (const char* side : {"l", "r"}) {
      text += ", \"" + (side + number) + R"(": {"components": {"Armor": {"reduction": {"$add": 1}}}, "extends": "d)" +
              std::to_string(level - 1) + "\"}";
    }
    text += ", \"d" + number + R"(": {"extends": ["l)" + number + "\", \"r" + number + "\"]}";
  }
  CHECK(valueIn<Armor>(load(text + "}}"), "d60").reduction == 120);
}

TEST_CASE("inheritance may go 256 levels deep, and one error names that limit") {
  CHECK(valueIn<Armor>(load(chainOfPrefabs(256)), "p256").reduction == 256);
  const std::string said = diagnose(chainOfPrefabs(5000));
  expectParts(said, {"\"p257\"", "256 levels"});
  CHECK(said.find("error") == said.rfind("error"));
}

TEST_CASE(
    "a patch applies in load order, even from a file that loads first, and a second definition names both places") {
  const Folder folder;
  write("mods/a.json", R"({"prefabs": {"orc": {"patch": true, "components": {"Life": {"max": {"$add": 10}}}}}})");
  write("mods/b.json", R"({"prefabs": {"orc": {"components": {"Life": {"max": 50}}}, "boss": {"extends": "orc"}}})");
  write("mods/c/d.json", R"({"prefabs": {"orc": {"patch": true, "components": {"Life": {"max": {"$multiply": 2}}}}}})");
  for (const char* ignored :
       {"mods/x.schema.json", "mods/x.save.json", "mods/.git/x.json", "mods/._a.json", "mods/notes.txt"})
    write(ignored, "?");
  Registry registry = standardRegistry();
  CHECK(valueIn<Life>(loadLibrary(registry, {"mods", "mods/b.json"}), "boss").max == 120);

  write("again.json", "{\"include\": [\"mods\\\\b.json\", \"again.json\"],\n \"prefabs\": {\"orc\": {}}}");
  expectParts(errorOf([&] { loadLibrary(registry, {"again.json"}); }),
              {"again.json:2:14: error:", "mods/b.json:1:14", "patch"});
}

TEST_CASE("a mistake is reported once, in the file that holds it, not at its descendants") {
  const Folder folder;
  write("base.json",
        "{\"prefabs\": {\"base\": {\"components\": {\n\"Life\": {\"max\": 50, \"health\": 80},\n\"Armour\": {}}}}}");
  write("army.json", R"({"include": "base.json", "prefabs": {"a": {"extends": "base", "components": {"Armor": null}},
                          "b": {"extends": "a", "components": {"Life": {"max": {"$add": 1}}}}}})");
  const std::string said = cli({"check", "army.json"}).err;
  expectParts(said, {"base.json:2:", "health", "base.json:3:1: error", "Armour"});
  CHECK(said.find("army.json") == std::string::npos);
}

TEST_CASE("bad edits are errors that name the cause") {
  const std::vector<std::pair<std::string, Strings>> cases{
      {R"("Kit": {"count": {"$multiply": 0.25}})", {"Kit.count", "whole number", "2.5"}},
      {R"("Kit": {"count": {"$add": 5000}})", {"at most 1000"}},
      {R"("Kit": {"count": {"$add": 1, "$multiply": 2}})", {"not both"}},
      {R"("Kit": {"count": {"$ad": 1}})", {"did you mean \"$add\""}},
      {R"("Kit": {"weight": {"$append": [1]}})", {"$append", "a number"}},
      {R"("Kit": {"motto": {"$add": 1}})", {"motto is text"}},
      {R"("Kit": {"items": {"$remove": ["a"]}})", {"cannot remove \"a\""}},
      {R"("Kit": {"prices": {"a": null}})", {"cannot remove \"a\""}},
      {R"("Kit": {"prices": {"a": -1}})", {"at least 0"}},
      {R"("Kit": {"ratio": 1e39})", {"out of range"}},
      {R"("Kit": {"mask": -1})", {"from 0 to"}},
      {R"("Kit": {"mood": "angyr"})", {"did you mean \"angry\""}},
      {R"("Kit": {"owner": "hero"})", {"hero"}},
      {R"("Kit": {"flag": 1})", {"true or false"}},
      {R"("Life": {"max": {"$add": -200}})", {"Life.max", "at least 0"}},
      {R"("Life": {"max": 1, "Max": 2})", {"duplicate"}},
      {R"("Armor": {"$priority": {"damagd": 1}})", {"no handler", "did you mean \"damaged\""}},
      {R"("Attack": {"$priority": {"attack": 1}})", {"2 handlers"}},
      {R"("Armor": 5)", {"Armor must be an object"}},
  };
  for (const auto& [edit, parts] : cases) {
    const std::string said = diagnose(R"({"prefabs": {"a": {"components": {)" + edit + "}}}}", kitRegistry());
    expectParts(said, {"units.json:1:", "error"});
    expectParts(said, parts);
  }
}
