#include "editor/game.hpp"

using namespace test;

namespace {

/// "file:line", for each.
Strings linesOf(const std::vector<rondel::detail::FileRange>& places) {
  Strings lines;
  for (const auto& [file, range] : places)
    lines.push_back(Game::nameOf(file) + ':' + std::to_string(range.begin.line + 1));
  return lines;
}

std::string outlineText(const std::vector<rondel::detail::OutlineItem>& items) {
  std::string text;
  for (const auto& item : items)
    text += (text.empty() ? "" : ", ") + item.name + (item.inner.empty() ? "" : " (" + outlineText(item.inner) + ')');
  return text;
}

}  // namespace

TEST_CASE("an editor gets the diagnostics of check, for its unsaved text, and no file is written") {
  Game game(smallGame());
  CHECK_THAT(game.problems(), Catch::Equals(Strings{}));
  const std::string saved = read("game.rules");
  game.type("game.rules", std::string(saved).replace(saved.find("cap = 10"), 8, "cap = 10; level = 2"));
  const Strings unsaved = game.problems();
  CHECK(unsaved == Strings{R"(game.rules:13: "level" is given twice: it is also at line 12)"});
  CHECK(read("game.rules") == saved);
  game.workspace.close(Game::file("game.rules"));
  CHECK_THAT(game.problems(), Catch::Equals(Strings{}));

  write("units.json", R"({"prefabs": {"orc": {"components": {"Rage": {"cap": "5"}}}}})");
  const std::string said = cli({"check", "."}).err;
  const Strings problems = game.problems();
  CHECK(problems.size() == static_cast<std::size_t>(std::ranges::count(said, '^')));
  for (const std::string& problem : problems)
    expectParts(said, {problem.substr(0, problem.find(' ')), problem.substr(problem.find(' '))});
}

TEST_CASE("a mistake in rules that a scenario includes is not blamed on the libraries that use them") {
  Game game(smallGame());
  const std::string saved = read("game.rules");
  game.type("game.rules", std::string(saved).replace(saved.find("level = 0"), 5, "anger"));
  for (const std::string& problem : game.problems()) expectParts(problem, {"\"level\""});
  CHECK(game.problems().size() > 3);
}

TEST_CASE("a slip has its likely spelling as a fix, for just the word that is wrong") {
  Game game(smallGame());
  const auto [file, text, wrong, right] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"a.rules", "/* 😀 */ component A { on died { self.Rage.levl = 1 } }", "levl", "level"},
      {"a.rules", "component A { on damaged { amount = 1 } }", "amount", "event.amount"},
      {"a.rules", "component A { modify Rage.levl { add: 1 } }", "levl", "level"},
      {"a.rules", "component A { on exlpode {} }", "exlpode", "explode"},
      {"a.rules", "include 'gmae.rules'", "gmae.rules", "game.rules"},
      {"a.json", "{\"doc\": \"é\",\r\n\"prefabs\": {\"a\": {\"extends\": \"wofl\"}}}", "wofl", "wolf"},
      {"a.json", R"({"prefabs": {"a": {"components": {"life": {}}}}})", "life", "Life"},
      {"a.json",
       R"json({"components": {"A": {"rules": [{"on": "died", "do": "note(\"\u00e9\"); spawn(\"wofl\")"}]}}})json",
       "wofl", "wolf"},
      {"a.json", R"({"steps": [{"expect": {"world.Lfie.max": 1}}]})", "Lfie", "Life"},
      {"a.units.csv", "name,Rage.levl\na,1", "levl", "level"},
      {"a.units.csv", "name,extends\na,orc|wofl", "wofl", "wolf"},
  }));
  INFO(text);
  game.type(file, text);
  const auto problems = game.workspace.problemsIn(Game::file(file));
  REQUIRE(problems.size() == 1);
  CHECK(textIn(text, problems[0].range) == wrong);
  CHECK(problems[0].fix == right);
}

TEST_CASE("a folder gives its libraries together and each scenario on its own, and other JSON is left alone") {
  const std::string scenario = R"({"prefabs": {"dummy": {}}, "steps": [{"spawn": "dummy"}]})";
  Game game(Files{{"a.json", scenario},
                  {"b.json", scenario},
                  {"units.json", R"({"prefabs": {"orc": {}}})"},
                  {"package.json", R"({"name": "game", "version": "1.0.0"})"},
                  {"tsconfig.json", R"({"compilerOptions": {}, "include": ["src"]})"},
                  {"map.json", "[1, 2]"},
                  {"build/CMakeCache.txt", ""},
                  {"build/data/units.json", R"({"prefabs": {"orc": {}}})"},
                  {"node_modules/a/units.json", R"({"prefabs": {"orc": {}}})"}});
  CHECK_THAT(game.problems(), Catch::Equals(Strings{}));
  write("stray.json", R"({"troll": {"components": {}}})");
  game.workspace.rescan();
  expectParts(game.problems().at(0), {"stray.json:1: unknown key \"troll\""});
  game.workspace.setPaths({"map.json"});
  expectParts(game.problems().at(0), {"map.json:1: the file must be an object"});

  // One that is outside is loaded on its own, with what it includes.
  game.workspace.setFolders({});
  game.type("lone.json", R"({"include": "units.json", "prefabs": {"a": {"extends": ["orc", "none"]}}})");
  game.type("table.csv", "a,b");
  const Strings problems = game.problems();
  REQUIRE(problems.size() == 2);
  expectParts(problems[0] + problems[1], {"unknown prefab \"none\"", "table.csv is passed over"});
}

TEST_CASE("definitions, references and outlines cross the three kinds of file") {
  Game game(smallGame());
  const auto definition = [&](const std::string& file, const std::string& part) {
    return linesOf(game.workspace.definitions(Game::file(file), Game::at(file, part)));
  };
  CHECK(definition("army.units.csv", "Rage.^cap") == Strings{"game.rules:13"});
  CHECK(definition("tests/fight.json", "^chief") == Strings{"army.units.csv:2"});
  CHECK(definition("tests/fight.json", "^boss.Rage.level") == Strings{"tests/fight.json:4"});
  CHECK(definition("game.rules", "^loot") == Strings{"units.json:2"});
  CHECK(definition("units.json", "^angry") == Strings{"game.rules:1"});
  CHECK(definition("units.json", "^Life").empty());
  const auto references = [&](const std::string& part, bool withDefinitions) {
    return linesOf(game.workspace.references(Game::file("game.rules"), Game::at("game.rules", part), withDefinitions));
  };
  CHECK(references("  ^cap", true) ==
        Strings{"army.units.csv:1", "game.rules:12", "game.rules:13", "tests/fight.json:7", "units.json:5"});
  CHECK(references("^power", false) == Strings{"game.rules:24", "tests/fight.json:6", "tests/fight.json:7"});
  CHECK(references("^damaged", true) == Strings{"game.rules:19", "tests/fight.json:5"});

  CHECK(outlineText(game.workspace.outline(Game::file("game.rules"))) ==
        "Stance (calm, angry), explode (power), doubled, Rage (level, cap, stance, pet, on damaged, on explode)");
  CHECK(outlineText(game.workspace.outline(Game::file("units.json"))) ==
        "loot, Calm (rate, every \"rate\"), orc, wolf");
  CHECK(outlineText(game.workspace.outline(Game::file("army.units.csv"))) == "chief");
}

TEST_CASE("a file that is broken keeps the names from when it last loaded") {
  Game game(smallGame());
  const std::string file = GENERATE(as<std::string>(), "units.json", "game.rules");
  const bool isJson = file == "units.json";
  std::string text = read(file);
  text.insert(isJson ? text.find("    \"wolf") : text.size(), isJson ? "    \"unsaved\": {},\n" : "event unsaved\n");
  game.type(file, text);
  REQUIRE_THAT(game.problems(), Catch::Equals(Strings{}));
  game.type(file, "\n\n{ oops" + text);
  CHECK_FALSE(game.problems().empty());

  const TextPosition position = game.type(
      "new.rules", isJson ? "function f() { spawn('unsa^ved') }" : "function f() { queue(world, 'unsa^ved') }");
  const auto found = game.workspace.complete(Game::file("new.rules"), position);
  CHECK(std::ranges::count(found.things, "unsaved", &rondel::detail::NamedThing::name) == 1);
  CHECK(linesOf(game.workspace.definitions(Game::file("new.rules"), position)) ==
        Strings{isJson ? "units.json:8" : "game.rules:28"});
}
