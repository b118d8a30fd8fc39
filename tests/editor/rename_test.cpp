#include <algorithm>
#include <random>
#include <set>

#include "editor/game.hpp"

using namespace test;
using rondel::detail::NameKind;
using rondel::detail::Renaming;

namespace {

Renaming renamed(Game& game, const std::string& file, const std::string& part, const std::string& name,
                 bool addsWas = true) {
  Renaming renaming = game.workspace.rename(Game::file(file), Game::at(file, part), name, addsWas);
  Game::save(renaming);
  return renaming;
}

std::string refusal(Game& game, const std::string& file, const std::string& part, const std::string& name) {
  return errorOf([&] { game.workspace.rename(Game::file(file), Game::at(file, part), name); });
}

void expectPasses(const Strings& arguments) {
  const Ran ran = cli(arguments);
  INFO(ran.out << ran.err);
  REQUIRE(ran.status == 0);
}

struct Start {
  std::filesystem::path file;
  TextPosition position;
  std::string name;
  NameKind kind;
};

/// The first place of each name in the folder that can be renamed, and is not yet.
std::optional<Start> nextName(Game& game, const std::filesystem::path& file, std::size_t& offset) {
  const std::string text = read(file);
  for (; offset < text.size(); ++offset) {
    const auto isLetter = [&](std::size_t at) { return std::isalpha(static_cast<unsigned char>(text[at])) != 0; };
    if (!isLetter(offset) || (offset != 0 && isLetter(offset - 1))) continue;
    try {
      const auto subject = game.workspace.renamable(file, positionAt(text, offset));
      if (subject && subject->thing.name.find("_new") == std::string::npos)
        return Start{file, subject->range.begin, subject->thing.name, subject->thing.kind};
    } catch (const rondel::Error&) {  // NOLINT(bugprone-empty-catch): it is from C++.
    }
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("a rename reaches rules, JSON, strings of JSON and sheets, and older saves still open") {
  Game game(smallGame());
  expectPasses({"run", "tests/fight.json", "--save", "old.save.json"});
  renamed(game, "game.rules", "component Ra^ge", "Fury");
  renamed(game, "army.units.csv", "Fury.c^ap", "most");
  renamed(game, "units.json", "self.Fury.^level", "heat");
  renamed(game, "units.json", R"("every": "^rate")", "pace");
  renamed(game, "units.json", R"("^Calm")", "Peace");
  renamed(game, "tests/fight.json", "^chief", "warlord");
  renamed(game, "game.rules", "spawn('wolf^'", "dog");
  renamed(game, "game.rules", "event.^power", "force");
  renamed(game, "game.rules", "on ^explode", "burst");
  renamed(game, "game.rules", "^doubled", "twice");
  renamed(game, "game.rules", "2 * ^n", "value");
  renamed(game, "game.rules", "+= ^gain", "more");
  renamed(game, "game.rules", "^loot", "gold");
  renamed(game, "game.rules", "stance: ^Stance", "Mood");
  renamed(game, "tests/fight.json", "^boss.Fury.heat", "leader");

  expectParts(read("game.rules"),
              {"choices Mood", "event burst { force", "twice(value: number, stance: Mood)", "component Fury was Rage {",
               "heat = 0 {was: 'level', min: 0, atMost: 'most'}", "most = 10 {was: 'cap'}", "= 'dog'", "{ add: heat }",
               "heat += more + gold[kind(self)]", "spawn('dog', {Fury: {heat: event.force}})"});
  expectParts(read("units.json"), {R"({"orc": 1, "dog": 0, "warlord": 0})",
                                   R"("Peace": {"was": "Calm", "fields": {"pace": {"default": 2, "was": "rate"}})",
                                   "self.Fury.heat -= pace", R"("dog": {"was": "wolf", )", R"("sprite": "wolf")"});
  CHECK(read("army.units.csv") == "name,extends,Fury.most,Fury.pet,Life.max,was\nwarlord,orc,80,dog,,chief\n");
  CHECK_THAT(game.problems(), Catch::Equals(Strings{}));
  write("old.json", R"({"include": ["game.rules", "units.json", "army.units.csv"],
                        "steps": [{"load": "old.save.json"}, {"check": "boss.Fury.most == 80 && kind(boss) == 'warlord'"}]})");
  expectPasses({"run", "."});
}

TEST_CASE("a second rename adds to the was, and a rename back takes from it") {
  Game game(smallGame());
  for (const auto& [file, lead, names] : std::vector<std::tuple<std::string, std::string, Strings>>{
           {"game.rules", "component ^", {"Rage", "Fury", "Wrath", "Rage"}},
           {"game.rules", "\n  ^", {"cap", "most", "limit", "most"}},
           {"units.json", "    \"^", {"orc", "ork", "uruk", "ork"}},
           {"army.units.csv", "\n^", {"chief", "boss", "lord", "chief"}}}) {
    for (std::size_t index = 1; index < names.size(); ++index)
      renamed(game, file, lead + names[index - 1], names[index]);
  }
  expectParts(read("game.rules"), {"component Rage was Fury, Wrath {", "most = 10 {was: ['limit', 'cap']}"});
  expectParts(read("units.json"), {R"("ork": {"was": ["uruk", "orc"], )"});
  expectParts(read("army.units.csv"), {"chief,ork,80,wolf,,boss|lord\n"});
  CHECK_THAT(game.problems(), Catch::Equals(Strings{}));
  expectParts(refusal(game, "units.json", "    \"^wolf", "orc"), {"\"ork\" was called \"orc\""});
  renamed(game, "units.json", "    \"^wolf", "dog", false);
  expectParts(read("units.json"), {R"("dog": {"components")"});
}

TEST_CASE("a rename is refused for a name from C++, and for a new one that would change the meaning") {
  auto files = smallGame();
  files["spell.json"] =
      R"({"include": "rondel:abilities", "events": {"damaged": {}}, "prefabs": {"spell": {"components": {"Ability": {}}}}})";
  Game game(files);
  for (const char* part : {"modify ^Attack", "Attack.^damage", "on ^damaged", "event.^amount", "^spawn"})
    expectParts(refusal(game, "game.rules", part, "other"), {"comes from C++"});
  expectParts(refusal(game, "spell.json", "^damaged", "other"), {"comes from C++"});
  expectParts(refusal(game, "spell.json", "\"^Ability", "Other"), {"built-in library"});
  expectParts(refusal(game, "game.rules", "component ^Rage", "Life"), {"from C++ already"});
  expectParts(refusal(game, "game.rules", "component ^Rage", "Calm"), {"would not load", "already defined"});
  expectParts(refusal(game, "game.rules", "let ^gain", "level"), {"means something else at", "game.rules:21"});
  expectParts(refusal(game, "game.rules", "let ^gain", "self"), {"word of the language"});
  expectParts(refusal(game, "game.rules", "let ^gain", "a b"), {"use letters"});
  expectParts(refusal(game, "game.rules", "'^wolf", "=SUM(A1)"), {"no sign first"});
  expectParts(refusal(game, "game.rules", "^choices", "other"), {"no name here"});

  game.type("more.rules", "component More { on died { nonsense(self.Rage.cap) } }");
  expectParts(refusal(game, "game.rules", "  ^cap", "most"), {"a mistake may hide a use", "more.rules:1"});
  game.workspace.close(Game::file("more.rules"));
  game.type("units.json", "{\"prefabs\": ");
  expectParts(refusal(game, "game.rules", "  ^cap", "most"), {"units.json cannot be read"});
}

TEST_CASE("a rename keeps apart what only has the same spelling") {
  Game game(Files{
      {"a.json", R"({"prefabs": {"knight": {}}, "steps": [{"spawn": "knight", "as": "k"}]})"},
      {"b.json", R"({"prefabs": {"knight": {}}, "steps": [{"spawn": "knight", "as": "k"}]})"},
      {"game.json",
       R"json({"tables": {"chart": {"fire": 2, "ice": 1, "acid": 3}}, "prefabs": {"fire": {"doc": "fire", "components": {"Attack": {"element": "fire"}}}},
 "components": {"A": {"fields": {"n": 1}, "rules": [{"on": "died", "do": ["n = chart['fire']", "let n = 2; note('fire', n)", "spawn('fire')"]}]}, "B": {"fields": {"n": 1}}}})json"}});
  CHECK(renamed(game, "a.json", "^knight", "squire").changes.size() == 1);
  renamed(game, "game.json", R"({"^n")", "m", false);
  const Renaming renaming = renamed(game, "game.json", "spawn('^fire", "flame", false);
  expectParts(read("game.json"),
              {R"({"fire": 2)", R"("flame": {"doc": "fire")", R"("element": "fire")", "m = chart['fire']",
               "let n = 2; note('fire', n)", "spawn('flame')", R"("B": {"fields": {"n": 1}})"});
  CHECK(std::ranges::count(renaming.changes.begin()->second, Renaming::Change::Why::doubt, &Renaming::Change::why) ==
        3);
}

TEST_CASE("a rename reaches code that a patch has replaced, escaped names, and a value that a hit carries") {
  Game game(Files{
      {"a.rules",
       "event attack { crit = false }\nevent damaged { crit = false }\ncomponent Épée { x = 1; y = 1 }\n"
       "function f(e: entity) { return e.Épée.x }\n"},
      {"mod.json",
       R"({"functions": {"f": {"patch": true, "returns": "0"}}, "components": {"\u00c9p\u00e9e": {"patch": true, "fields": {"x": 2}}},
 "position": ["Épée.x", "Épée.y"], "prefabs": {"a": {"components": {"\u00c9p\u00e9e": {"x": 3}, "Bonus": {"of": "self", "add": {"\u00c9p\u00e9e.x": 1}}}}}})"},
      {"b.units.tsv", "Title\r\n\r\nNAME\t\"Bonus.add.Épée.X\"\tBonus.multiply\r\nb\t1\t\"{\"\"Épée.x\"\": 2}\"\r\n"}});
  renamed(game, "a.rules", "{ ^x", "size", false);
  renamed(game, "a.rules", "^Épée", "Sword", false);
  renamed(game, "a.rules", "^crit", "critical");
  CHECK(read("a.rules") ==
        "event attack { critical = false }\nevent damaged { critical = false }\ncomponent Sword { size = 1; y = 1 }\n"
        "function f(e: entity) { return e.Sword.size }\n");
  expectParts(read("mod.json"), {R"("Sword": {"patch": true, "fields": {"size": 2)", R"(["Sword.size", "Sword.y"])",
                                 R"("Sword": {"size": 3})", R"({"Sword.size": 1})"});
  CHECK(read("b.units.tsv") ==
        "Title\r\n\r\nNAME\t\"Bonus.add.Sword.size\"\tBonus.multiply\r\nb\t1\t\"{\"\"Sword.size\"\": 2}\"\r\n");
}

TEST_CASE("a rename reaches the keys of a table's patch and a stat's name in text, and tells of what saves keep") {
  Game game(Files{
      {"a.json",
       R"({"prefabs": {"wolf": {}, "bear": {}}, "tables": {"loot": {"wolf": {"gold": 1}, "bear": {"gold": 2}}}})"},
      {"b.rules",
       "component Rage { cap = 1; last = 'Rage'\n"
       " on statChanged if event.stat == 'Rage.cap' { cap = loot[kind(self)].gold }\n on howl { cap = 2 } }"},
      {"mod.json", R"({"tables": {"loot": {"patch": true, "wolf": {"gold": 2}, "bear": {"gold": {"$add": 1}}}}})"}});
  expectParts(renamed(game, "a.json", "^wolf", "dog").cautions.at(0), {"plain text or as a map's key"});
  renamed(game, "a.json", "^bear", "ox");
  expectParts(read("mod.json"), {R"("dog": {"gold": 2}, "ox": {"gold": {"$add": 1}})"});
  renamed(game, "b.rules", "^cap", "most", false);
  const Renaming renaming = renamed(game, "b.rules", "^Rage", "Fury", false);
  expectParts(read("b.rules"), {"last = 'Rage'", "event.stat == 'Fury.most'"});
  CHECK(std::ranges::count(renaming.changes.begin()->second, Renaming::Change::Why::doubt, &Renaming::Change::why) ==
        1);
  expectParts(renamed(game, "b.rules", "^howl", "roar").cautions.at(0), {"$priority"});
}

TEST_CASE("a rename tells of a tie whose order it turns round") {
  Game game(Files{{"a.rules", "component Alarm { on damaged { note('!') } }"},
                  {"a.json", R"({"prefabs": {"a": {"components": {"Alarm": {}, "Life": {}}}}})"}});
  CHECK(renamed(game, "a.rules", "^Alarm", "Bell").cautions.empty());
  expectParts(renamed(game, "a.rules", "^Bell", "Siren").cautions.at(0), {"Siren now runs after Life on \"damaged\""});
}

TEST_CASE("each name of the shipped rulesets can be renamed, and their scenarios still pass", "[rulesets]") {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  const char* sanitized = std::getenv("RONDEL_SANITIZED");
  const unsigned oneIn = sanitized != nullptr && *sanitized != '\0' ? 12 : 1;
  std::set<NameKind> kinds;
  unsigned names = 0;
  Game game;
  std::filesystem::copy(source("prefabs/rulesets"), ".", std::filesystem::copy_options::recursive);
  const std::set<std::filesystem::path> rulesets(std::filesystem::directory_iterator("."), {});
  for (const std::filesystem::path& ruleset : rulesets) {
    // The encounter builds on the other ruleset of its game.
    const bool isSrd = ruleset.filename().string().starts_with("srd5");
    game.workspace.setFolders(isSrd ? rondel::Paths{"srd5", "srd5_encounter"} : rondel::Paths{ruleset});
    rondel::Paths files = rondel::listFiles({ruleset});
    for (std::size_t left = files.size(); left > 1; --left) std::swap(files[left - 1], files[random() % left]);
    for (const std::filesystem::path& file : files) {
      for (std::size_t offset = 0;
           const std::optional<Start> start = nextName(game, Workspace::identityOf(file), offset); ++offset) {
        if (random() % oneIn != 0) continue;
        INFO(start->name << " in " << file);
        Game::save(
            game.workspace.rename(start->file, start->position, start->name + "_new" + std::to_string(random() % 100)));
        kinds.insert(start->kind);
        ++names;
        offset = rondel::detail::offsetIn(read(file), start->position);
      }
      INFO("after " << file);
      expectPasses({"run", ruleset.string()});
    }
  }
  expectPasses({"run", "."});
  CHECK(names * oneIn > 600);
  CHECK(kinds.size() >= (oneIn == 1 ? 14 : 8));
}
