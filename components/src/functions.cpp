#include "functions.hpp"

#include <rondel/components/faction.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/targets.hpp>

#include "apply.hpp"
#include "neighbours.hpp"

namespace rondel::detail {
namespace {

void killEntity(Entity entity, std::optional<Handle> source) { kill(entity, source.value_or(Handle{})); }

Entity copyEntity(World& world, Entity original, std::optional<Handle> parent) {
  return world.copy(original, world.entity(parent.value_or(Handle{})));
}

/// `Needed` is the component that the function works on, if any.
template <auto Function, class... Needed>
void offer(Registry& registry, Name name, bool pure, const char* doc) {
  RuleWord word{.name = name, .doc = doc, .native = nativeFunction<Function>(Function, pure), .isStandard = true};
  word.native.needs = {&typeOf<Needed>...};
  word.native.looksAround = name == Name("within");
  word.native.needsPosition = (std::is_same_v<Needed, Transform> || ...);
  if (name == Name("effects")) word.native.vocabulary = "tag";
  if (word.native.takesEdits) word.native.prefabNeeds = typeOf<Effect>()->name;
  addRuleWords(registry, {word});
}

}  // namespace

void addStandardFunctions(Registry& registry) {
  offer<&dead, Life>(registry, "dead", true, "Whether it is destroyed, or its health is 0.");
  offer<&killEntity, Life>(
      registry, "kill", false,
      "Empties its Life past every defence, and queues `died` with that source, unless it is dead already.");
  offer<&copyEntity>(registry, "copy", false,
                     "Makes a twin of it and its descendants, under that parent if any, and gives the twin.");
  offer<&Faction::allied, Faction>(registry, "allied", true, "Whether both are of one Faction that has a name.");
  offer<&distance, Transform>(registry, "distance", true, "Between the positions of two entities.");
  offer<&neighboursOf, Transform>(registry, "within", true,
                                  "The others whose position is no farther than that, oldest first.");
  offer<&applyByName, Effect>(
      registry, "apply", false,
      "Applies that prefab to the target as an effect from that source, and gives the effect, or null.");
  offer<&effectsByTag, Effect>(registry, "effects", true,
                               "Its children that are effects: all, or those that have the tag.");
}

}  // namespace rondel::detail
