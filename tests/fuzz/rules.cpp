#include <rondel/prefabs/scenario.hpp>
#include <rondel/tools/trace_log.hpp>

#include "fuzz/target.hpp"

using namespace rondel;

namespace {

/// Each line is a statement. One that starts with ? or * begins an "if" or a loop over the rest, and an empty one ends
/// it.
Value::List statementsOf(std::string_view& text) {
  Value::List statements;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.empty()) break;
    if (line.front() == '?') {
      statements.emplace_back(Value::Map{{"if", line.substr(1)}, {"do", statementsOf(text)}});
    } else if (line.front() == '*') {
      statements.emplace_back(Value::Map{{"for", "x"}, {"in", line.substr(1)}, {"do", statementsOf(text)}});
    } else {
      statements.emplace_back(line);
    }
  }
  return statements;
}

/// The error, if any, and the hash.
std::string outcomeOf(const Registry& registry, bool explained) {
  World world(registry, {.maxNesting = 3, .maxEvents = 20, .maxWork = 5'000});
  const Entity unit = world.spawn(world.prefab("bee"));
  unit.attachComponent(Instance(registry.findComponent("Hex")));
  std::optional<TraceLog> log;
  if (explained) log.emplace(world).explain();
  std::string outcome;
  try {
    unit.dispatchEvent(events::damaged, {.amount = 5, .source = world.spawn(world.prefab("bee"))});
  } catch (const RuleError& error) {  // Both are a rule's proper ways to fail.
    outcome = error.what();
  } catch (const RunawayError&) {
    outcome = "a runaway";
  }
  if (log && log->str().empty()) throw std::logic_error("the trace is empty");
  world.update(1);
  return outcome + std::to_string(world.hash());
}

/// After @ comes a whole .rules file, after $ the block of a rule in one, and otherwise statements for JSON.
MemoryFiles filesOf(std::string_view text) {
  std::string rules;
  if (text.starts_with('@')) rules = text.substr(1);
  if (text.starts_with('$')) rules = "patch component Hex { on damaged {" + std::string(text.substr(1)) + "\n} }";
  if (!rules.empty()) text = {};
  const std::string file =
      R"x({"include": ["fuzz.rules"], "choices": {"Mood": ["calm", "angry"]},
    "events": {"damaged": {"critical": false, "tags": []}}, "prefabs": {"bee": {"components": {"Life": {}, "Kit": {}, "Transform": {},
    "Loot": {"drops": [{}], "rolls": {"a": [1]}, "opened": [true], "notes": ["a"]}}}},
    "tables": {"chart": {"a": {"a": 2}}, "moves": {"a": {"power": 1, "tags": ["a"]}}},
    "functions": {"f": {"takes": ["u: entity", "xs: numbers"], "do": ["xs += [1]", "xs[0] += 1", "u.Life.max -= 1"], "returns": "xs"}},
    "components": {"Hex": {"fields": {"value": 1, "label": "", "mood": {"type": "Mood"}, "tags": ["a"], "xs": [1, 2], "factors": {"default": {"a": 2}}, "owner": {"type": "entity"}},
    "rules": [{"on": "damaged", "do": )x" +
      toJson(statementsOf(text)) + R"(}]}}, "steps": []})";
  return {{"fuzz.json", file}, {"fuzz.rules", rules}};
}

}  // namespace

/// What compiles is also run, plain and explained, and both must end alike.
void tryInput(const Registry& registry, std::string_view text) {
  const MemoryFiles files = filesOf(text);
  const Registry loaded = loadScenario(registry, "fuzz.json", {.checkOrder = true, .files = &files}).library.registry();
  if (outcomeOf(loaded, false) != outcomeOf(loaded, true)) throw std::logic_error("explaining has changed the result");
}
