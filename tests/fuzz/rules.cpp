#include <rondel/prefabs/scenario.hpp>

#include "fuzz/target.hpp"

using namespace rondel;

/// Each line of the input is a statement of one rule. What compiles is also run.
void tryInput(const Registry& registry, std::string_view text) {
  Value::List statements;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find('\n'), text.size());
    statements.emplace_back(text.substr(0, end));
  }
  const std::string file =
      R"({"events": {"damaged": {"critical": false, "tags": []}}, "prefabs": {"bee": {"components": {"Life": {}, "Kit": {}}}},
    "components": {"Hex": {"fields": {"value": 1, "tags": ["a"], "factors": {"default": {"a": 2}}, "owner": {"type": "entity"}},
    "rules": [{"on": "damaged", "do": )" +
      toJson(statements) + R"(}]}}, "steps": []})";
  World world(parseScenario(registry, file, "fuzz.json").library.registry(), {.maxNesting = 3, .maxEvents = 20});
  const Entity unit = world.spawn(world.prefab("bee"));
  unit.attachComponent(Instance(world.registry().findComponent("Hex")));
  try {
    unit.dispatchEvent(events::damaged, {.amount = 5, .source = world.spawn(world.prefab("bee"))});
  } catch (const RuleError&) {  // Both are a rule's proper ways to fail.
  } catch (const RunawayError&) {
  }
  world.update(1);
}
