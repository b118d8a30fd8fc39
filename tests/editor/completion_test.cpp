#include <algorithm>
#include <random>

#include "editor/game.hpp"

using namespace test;

namespace {

Strings namesOf(const rondel::detail::Completions& found) {
  Strings names;
  for (const auto& thing : found.things) names.push_back(thing.name);
  return names;
}

/// `text` takes the place of a file, and each of `wanted` must be offered at its `^`.
void expectOffered(Game& game, const std::string& file, const std::string& text, const Strings& wanted,
                   const std::string& unwanted = "") {
  const TextPosition position = game.type(file, text);
  const Strings names = namesOf(game.workspace.complete(Game::file(file), position));
  INFO(text << "\n" << Catch::Detail::stringify(names));
  for (const std::string& name : wanted) CHECK(std::ranges::count(names, name) == 1);
  CHECK(std::ranges::count(names, unwanted) == 0);
  game.workspace.close(Game::file(file));
}

}  // namespace

TEST_CASE("a half-written line of a rule is completed, whatever follows it") {
  Game game(smallGame());
  // With much before it, the file is probed by one declaration.
  const std::string lead = GENERATE(std::string(), std::string(40'000, '\n'));
  const std::string rest = GENERATE(as<std::string>(), "", "\n    stop()\n  }\n}\n");
  const auto inRule = [&](const std::string& line, const Strings& wanted, const std::string& unwanted = "") {
    expectOffered(
        game, "new.rules",
        lead + "component New {\n  own = 1\n  mood: Stance\n  on damaged {\n    let near = self\n    " + line + rest,
        wanted, unwanted);
  };
  inRule("^", {"own", "near", "self", "doubled", "loot", "min", "if"}, "Life");
  inRule("own = ne^", {"near", "count"}, "while");
  inRule("self.^", {"Life", "Rage"}, "own");
  inRule("own += near.Rage.le^", {"level", "cap"}, "Life");
  inRule("if event.^", {"amount", "source"}, "own");
  inRule("own = 1 > 0 ? min(2, event.source.Life.^", {"health"});
  inRule("own = nonsense + self.Rage.^", {"level"});
  inRule("dispatch(self, '^", {"explode", "damaged"}, "Life");
  inRule("dispatch(self, 'explode', {^", {"power"}, "amount");
  inRule("dispatch(self, 'damaged', {amount: 1, element: 'fire'}).^", {"dealt", "stopped"});
  inRule("attach(self, \"Ra^", {"Rage"});
  inRule("attach(self, 'Rage', {stance: '^", {"calm", "angry"});
  inRule("spawn('^", {"orc", "chief"});
  inRule("spawn('orc', {Life: {^", {"max"});
  inRule("own = doubled(1, '^", {"calm"});
  inRule("if mood == '^", {"angry"});
  inRule("own = loot.^", {"orc", "wolf"});
  inRule("for u in [x.^ for x in children(self)] {}", {"Life"});
  inRule("for u in children(self) { u.Life.^", {"max"});
  inRule("// self.^", {}, "Life");
}

TEST_CASE("the headings of a .rules file are completed") {
  Game game(smallGame());
  const std::string rest = GENERATE(as<std::string>(), "", "\n}\n");
  const auto inComponent = [&](const std::string& line, const Strings& wanted) {
    expectOffered(game, "new.rules", "component New {\n  own = 1\n  " + line + rest, wanted);
  };
  inComponent("^", {"on", "every", "modify"});
  inComponent("on ^", {"explode", "damaged"});
  inComponent("on damaged ^", {"priority", "of"});
  inComponent("on damaged of ^", {"parent", "any"});
  inComponent("on damaged as ^", {"source"});
  inComponent("on damaged if event.^", {"amount"});
  inComponent("every ^", {"own"});
  inComponent("other: ^", {"entity", "Stance"});
  inComponent("other = 1 {^", {"min", "atMost"});
  inComponent("modify ^", {"Life"});
  inComponent("modify Life.^", {"max"});
  inComponent("modify Life.max { ^", {"add", "multiply"});
  inComponent("modify Life.max { add: o^", {"own"});
  expectOffered(game, "new.rules", "comp^", {"component", "function"});
  expectOffered(game, "new.rules", "patch component ^", {"Rage"});
  expectOffered(game, "new.rules", "patch component Rage { on died { ^", {"level"});
  expectOffered(game, "new.rules", "function f(a: entity) { return a.^", {"Life"});
}

TEST_CASE("JSON is completed in its keys, its names and its rules, though it is not yet JSON") {
  Game game(smallGame());
  const std::string lead = GENERATE(std::string(), std::string(40'000, '\n'));
  const std::string rest = GENERATE(as<std::string>(), "", "\n}}}");
  const auto inJson = [&](const std::string& text, const Strings& wanted, const std::string& unwanted = "") {
    expectOffered(game, "new.json", lead + text + rest, wanted, unwanted);
  };
  inJson(R"({"^)", {"prefabs", "steps"});
  inJson(R"({"prefabs": {"a": {}, "b": {^)", {"extends", "components"});
  inJson(R"({"prefabs": {"b": {"extends": "o^)", {"orc", "chief"}, "Life");
  inJson(R"({"prefabs": {"b": {"components": {"Life": {} "Ra^)", {"Rage"}, "orc");
  inJson(R"({"prefabs": {"b": {"components": {"Rage": {"^": 1)", {"cap"}, "Rage");
  inJson(R"({"prefabs": {"b": {"components": {"Rage": {"stance": ^)", {"calm"});
  inJson(R"({"prefabs": {"b": {"components": {"Rage": {"pet": "^")", {"wolf"});
  inJson(R"({"prefabs": {"b": {"components": {"Bonus": {"add": {"Rage.^)", {"level"});
  inJson(R"({"prefabs": {"b": {"doc": "^)", {}, "orc");
  inJson(R"({"components": {"New": {"rules": [{"on": "^)", {"explode"});
  inJson(R"({"components": {"New": {"rules": [{"do": "note(\"é\"); min(1, event.^", "on": "explode")", {"power"});

  const auto inStep = [&](const std::string& step, const Strings& wanted) {
    expectOffered(game, "tests/fight.json",
                  lead + R"({"include": ["../game.rules", "../units.json"], "steps": [{"spawn": "orc", "as": "o"}, )" +
                      step + rest,
                  wanted);
  };
  inStep(R"({"^)", {"spawn", "expect"});
  inStep(R"({"spawn": "^)", {"wolf"});
  inStep(R"({"dispatch": "explode", "to": "^)", {"o", "world"});
  inStep(R"({"dispatch": "explode", "data": {"^)", {"power"});
  inStep(R"({"expect": {"o.Rage.^)", {"level"});
  inStep(R"({"check": "dead(^)", {"o"});
}

TEST_CASE("a sheet is completed in its header and in its cells") {
  Game game(smallGame());
  expectOffered(game, "army.units.csv", "name;Ra^", {"Rage", "extends"});
  expectOffered(game, "army.units.csv", "name,Rage.^,Life.max\r\nchief,1,2", {"cap"});
  expectOffered(game, "army.units.csv", "name,extends\n" + std::string(300, '\n') + "chief,orc|w^\n", {"wolf"});
  expectOffered(game, "army.units.csv", "name,Rage.stance\nchief,\"^", {"calm"});
}

TEST_CASE("a completion replaces the whole of what is typed of a name, and is quoted where JSON needs that") {
  Game game(Files{{"units.json", R"({"prefabs": {"war:orc": {}}})"}});
  const std::string text = R"({"doc": "😀", "prefabs": {"b": {"extends": "war:o^)";
  const auto found = game.workspace.complete(Game::file("new.json"), game.type("new.json", text));
  CHECK(textIn(text, found.range) == "war:o");
  CHECK_FALSE(found.needsQuotes);
  CHECK(
      game.workspace.complete(Game::file("new.json"), game.type("new.json", R"({"prefabs": {"b": {ext^)")).needsQuotes);
}

TEST_CASE("of very many names, those are given that fit what is typed") {
  std::string text = R"({"prefabs": {"zebra": {})";
  for (int index = 0; index < 10'000; ++index) text += ",\n\"unit" + std::to_string(index) + "\": {\"abstract\": true}";
  Game game(Files{{"units.json", text + "}}"}});
  game.type("units.json", text + "}}");
  game.workspace.catchUp();
  const auto found =
      game.workspace.complete(Game::file("units.json"), game.type("units.json", text + R"(, "b": {"extends": "zbr^)"));
  CHECK(found.isPartial);
  CHECK(namesOf(found) == Strings{"zebra"});
}

TEST_CASE("completion at random places of files that are cut short gives a range that ends at the cursor") {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  std::size_t answered = 0;
  std::size_t asked = 0;
  for (const char* ruleset : {"pokemon_doubles", "srd5", "brood_war"}) {
    Game game(
        Files{{"army.units.csv",
               "name,extends,Life.max,\"Resistance.factors.ice\"\r\nchief,\"a|b\",80,\"{\"\"$add\"\": 1}\"\r\n"}});
    std::filesystem::copy(source("prefabs/rulesets") / ruleset, ".", std::filesystem::copy_options::recursive);
    const rondel::Paths files = rondel::listFiles({"."});
    for (int round = 0; round < 120; ++round, ++asked) {
      const std::filesystem::path file = Workspace::identityOf(files[random() % files.size()]);
      std::string text = read(file);
      text.resize(random() % (text.size() + 1));
      const TextPosition position = positionAt(text, round % 2 == 0 ? text.size() : random() % (text.size() + 1));
      INFO(file << " cut at " << text.size() << ", asked at " << position.line << ':' << position.character);
      game.workspace.setText(file, text);
      const auto found = game.workspace.complete(file, position);
      if (!found.things.empty()) {
        ++answered;
        CHECK(found.range.begin <= found.range.end);
        CHECK(found.range.end.line == position.line);
        CHECK(found.range.end.character <= position.character);
      }
      for (const auto& item : game.workspace.outline(file)) CHECK(item.label.end <= positionAt(text, text.size()));
      if (const auto subject = game.workspace.subjectAt(file, position)) CHECK(subject->range.begin <= position);
      game.workspace.close(file);
    }
  }
  CHECK(answered > asked / 3);
}

TEST_CASE("the keys of a table's rows, and of a field's map, are completed") {
  Game game(smallGame());
  const auto inRule = [&](const std::string& line, const Strings& wanted) {
    expectOffered(game, "new.json",
                  R"({"tables": {"chart": {"fire": {"bone": 1}, "ice": {"bone": 1, "bark": 2}}},
                      "components": {"New": {"fields": {"own": 1, "wards": {"default": {"acid": 2}}},
                                             "rules": [{"on": "damaged", "do": "own = )" +
                      line + R"("}]}}})",
                  wanted, "Life");
  };
  inRule("chart.ice.^", {"bone", "bark"});
  inRule("chart[event.element].^", {"bone", "bark"});
  inRule("wards.^", {"acid"});
}
