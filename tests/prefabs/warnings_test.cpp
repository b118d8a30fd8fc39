// The warnings of `rondel check` about components that a prefab lacks, and about stats that are written back.

#include "support/files.hpp"

using namespace rondel;
using namespace test;

namespace {

/// What `check` says of a library with these prefabs, a mail, and any further sections.
std::string checkPrefabs(const std::string& prefabs, const std::string& rest = "") {
  return diagnose(R"({"prefabs": {"mail": {"components": {"Bonus": {"add": {"Armor.reduction": 8}}}},)"
                  "\n" +
                  prefabs + '}' + rest + '}');
}

/// The same, with a component Rage that has this definition.
std::string checkRage(const std::string& definition, const std::string& prefabs, const std::string& rest = "") {
  return checkPrefabs(prefabs,
                      ",\n"
                      R"("components": {"Rage": {)" +
                          definition + "}}" + rest);
}

/// What `check` says of a rule with these statements, where Life.max and the rule's own `heat` are stats.
std::string checkStatements(const std::string& statements) {
  return checkRage(
      R"("fields": {"heat": 0, "plain": 0}, "rules": [{"on": "damaged", "priority": 5, "do": [)" + statements + "]}]",
      R"("ring": {"components": {"Bonus": {"add": {"Life.max": 5, "Rage.heat": 1}}}})");
}

bool hasOneWarning(const std::string& said) {
  return said.find("warning:") != std::string::npos && said.find("warning:") == said.rfind("warning:");
}

const std::string rageReadsLife = R"("fields": {"n": 0}, "rules": [{"on": "attack", "do": "n = self.Life.health"}])";

}  // namespace

TEST_CASE("check warns of a Bonus that reaches no stat in its prefab's tree") {
  const std::string said = checkPrefabs(R"("squire": {"components": {"Life": {}}, "children": ["mail"]},
                                           "knight": {"extends": "squire"}, "army": {"children": ["knight"]})");
  expectParts(said, {":2:", R"(the child "mail" of the prefab "squire")", "Armor.reduction", "parent has no Armor"});
  CHECK(hasOneWarning(said));

  expectParts(checkPrefabs(R"("troll": {"components": {"Bonus": {"of": "self", "multiply": {"Life.max": 2}}}})"),
              {"warning", "\"troll\"", "its holder has no Life"});
  expectParts(checkPrefabs(R"("hero": {"components": {"Attack": {}, "Armor": {}}, "children": [{"extends": "mail",
      "children": [{"as": "gem", "components": {"Bonus": {"increase": {"Attack.damage": 1}}}}]}]})"),
              {"warning", R"(the child "gem" of the child "mail" of the prefab "hero")", "no Attack"});
  expectParts(checkPrefabs("", R"(, "steps": [{"spawn": {"Life": {}}, "children": ["mail"]}])"),
              {"warning", "of this entity", "no Armor"});
}

TEST_CASE("check notes a Bonus that may have been meant for its own prefab") {
  const std::string troll = R"("troll": {"components": {"Life": {}, "Bonus": {"add": {"Life.max": 2}}}})";
  expectParts(checkPrefabs(troll), {"note:", "\"troll\"", R"("of": "self")"});
  CHECK(checkPrefabs(troll + R"(, "giant": {"components": {"Life": {}}, "children": ["troll"]})").empty());
}

TEST_CASE("check lets a Bonus be that reaches a stat, or that may come to") {
  for (const char* prefabs : {
           R"("squire": {"components": {"Armor": {}}, "children": ["mail"]})",
           R"("vigour": {"components": {"Effect": {}, "Life": {}, "Bonus": {"add": {"Life.max": 2}}}})",
           R"("chest": {"components": {"Transform": {}, "Appearance": {}}, "children": ["mail"]})",
           R"("hero": {"components": {"Life": {}}, "children": [{"as": "bag", "children": ["mail"]}]})",
           R"("base": {"abstract": true, "components": {"Life": {}}, "children": ["mail"]})",
           R"("hero": {"components": {"Life": {}},
                       "children": [{"extends": "mail", "components": {"Bonus": {"add": {"Life.max": 1}}}}]})",
       }) {
    CAPTURE(prefabs);
    CHECK(checkPrefabs(prefabs).empty());
  }
  CHECK(checkRage(R"x("rules": [{"on": "spawned", "do": "attach(self, 'Armor')"}])x",
                  R"("squire": {"components": {"Life": {}, "Rage": {}}, "children": ["mail"]})")
            .empty());
}

TEST_CASE("check warns of a rule that uses a sibling which its prefab lacks") {
  const std::string said = checkRage(rageReadsLife, R"("tower": {"children": ["turret"]},
      "turret": {"components": {"Rage": {}}}, "cannon": {"extends": "turret"})");
  expectParts(said, {":3:", "Rage uses self.Life at", ":4", "the prefab \"turret\" has no Life"});
  CHECK(hasOneWarning(said));

  const std::string turret = R"("turret": {"components": {"Rage": {}, "Attack": {}}})";
  expectParts(checkRage(R"("rules": [{"every": 1, "do": "self.Shield.value = 1"}])", turret), {"has no Shield"});
  expectParts(checkRage(R"("modifiers": [{"stat": "Attack.damage", "add": "self.Life.max"}])", turret),
              {"has no Life"});
  expectParts(checkRage(rageReadsLife, R"("orc": {"components": {"Life": {}}, "children": [
                                          {"as": "axe", "components": {"Rage": {}}}]})"),
              {R"(the child "axe" of the prefab "orc" has no Life)"});
  expectParts(checkRage(rageReadsLife, "", R"(, "steps": [{"spawn": "mail", "with": {"Rage": {}}}])"),
              {"\"mail\" has no Life"});
}

TEST_CASE("check lets a rule be whose sibling is there, is asked for, or is added in play") {
  const std::string turret = R"("turret": {"components": {"Rage": {}}})";
  CHECK(checkRage(rageReadsLife, R"("base": {"abstract": true, "components": {"Rage": {}}},
                                    "orc": {"extends": "base", "components": {"Life": {}}})")
            .empty());
  CHECK(checkRage(R"x("rules": [{"on": "attack", "if": "has(self, 'Life')", "do": "self.Life.max += 1"}])x", turret)
            .empty());
  CHECK(checkRage(R"("rules": [{"on": "attack", "do": "parent.Life.max += event.target.Life.max"}])", turret).empty());
  CHECK(checkRage(rageReadsLife, "", R"(, "steps": [{"spawn": {"Rage": {}}}])").empty());
  for (const char* steps : {R"({"spawn": "turret", "as": "t"}, {"attach": "Life", "to": "t"})",
                            R"x({"do": "spawn('turret', {Life: {max: 5}})"})x"}) {
    CAPTURE(steps);
    CHECK(checkRage(rageReadsLife, turret, R"(, "steps": [)" + std::string(steps) + ']').empty());
  }
}

TEST_CASE("check warns of a stat that is read and written back, directly or through lets") {
  for (
      const char* statements : {
          R"("self.Life.max = self.Life.max + 1")",
          R"("let old = self.Life.max", "self.Life.max = old + 1")",
          R"x("let old = self.Life.max", "let more = round(old * 1.1)", "self.Life.max = min(more, 500)")x",
          R"("let old = heat", "heat = 0", "self.Rage.heat = old")",
          R"("let foe = event.source", "let old = foe.Life.max", "event.source.Life.max = old - 1")",
          R"("let n = 0", {"if": "event.piercing", "do": "n = parent.Life.max", "else": "n = 1"}, "parent.Life.max = n")",
          R"("let n = heat", {"if": "event.piercing", "do": "n = 1"}, "n += 1", "heat = n")",
          R"("let both = [heat, 1]", {"for": "n", "in": "both", "do": "heat = n"})",
          R"x({"for": "u", "in": "children(self)", "do": ["let old = u.Life.max", "u.Life.max = old * 2"]})x",
      }) {
    CAPTURE(statements);
    const std::string said = checkStatements(statements);
    expectParts(said, {"would count twice"});
    CHECK(hasOneWarning(said));
  }
}

TEST_CASE("check lets an assignment be that puts no modifier into its own stat's base") {
  for (const char* statements : {
           R"("let gain = event.amount", "self.Life.max += gain")",
           R"x("let old = base(self.Life.max)", "self.Life.max = old + 1")x",
           R"("let old = plain", "plain = old + 1")",
           R"("let theirs = event.source.Life.max", "self.Life.max = theirs")",
           R"("let n = heat", "n = 5", "heat = n")",
           R"("let n = 0", {"if": "event.piercing", "do": "n = heat", "else": "heat = n"})",
           R"("let isHot = heat > 5", "heat = isHot ? 0 : 1")",
           R"("let u = self", "let old = u.Life.max", "u = parent", "u.Life.max = old")",
           R"x("let hit = dispatch(parent, 'damaged', {amount: heat})", "heat += hit.dealt")x",
       }) {
    CAPTURE(statements);
    CHECK(checkStatements(statements).empty());
  }
}

TEST_CASE("a step on a role that no prefab gives gets a note") {
  const auto said = [](const std::string& child) {
    return diagnose(R"({"prefabs": {"arm": {}, "boss": {"children": [)" + child + R"(]}},
                        "steps": [{"spawn": "boss", "as": "boss"}, {"destroy": "boss/arm"}]})");
  };
  expectParts(said(R"("arm")"), {":2:", R"(note: no prefab gives a child the role "arm")", R"("as": "arm")"});
  CHECK(said(R"({"extends": "arm", "as": "arm"})").empty());
}

TEST_CASE("slips that newcomers make are told what to write") {
  const auto said = [](std::string_view rules) { return errorOf([&] { loadRules(rules); }); };
  expectParts(said("component A { on turnStrated {} }"), {R"(did you mean "turnStarted")"});
  CHECK_NOTHROW(loadRules("component A { on turnStart {} }\ncomponent B { on turn_start {} }"));
  expectParts(said("function f() { return 1d20 }"), {"roll(1, 20)"});
  expectParts(said("function f() { return has(world, 'Ability') }"), {"Ability", "rondel:abilities"});
  expectParts(said("include 'abilities'"), {R"(did you mean "rondel:abilities")"});
  expectParts(diagnose(R"({"prefabs": {"mage": {"components": {"Mana": {}}}}})"), {"Mana", "rondel:abilities"});
}

TEST_CASE("a column that only one row has, in place of one that is spelt nearly so, gets a note") {
  const auto said = [](const std::string& columns) {
    return diagnose(
        R"({"tables": {"moves": {"ember": {"power": 40, "type": "fire"}, "slam": {"power": 80, "tags": null},
                        "tackle": {"type": "normal", )" +
        columns + "}}}}");
  };
  expectParts(said(R"("powr": 35)"), {":2:", R"(note: only this row has a column "powr"; did you mean "power"?)"});
  CHECK(said(R"("power": 35, "powers": 2)").empty());
  CHECK(said(R"("recoil": 35)").empty());
}
