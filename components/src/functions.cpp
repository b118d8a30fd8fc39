#include "functions.hpp"

#include <rondel/components/faction.hpp>

#include "dead.hpp"
#include "neighbours.hpp"

namespace rondel::detail {
namespace {

void killEntity(Entity entity, std::optional<Handle> source) {
  Life* life = entity.getComponent<Life>();
  if (life == nullptr || !(life->health > 0)) return;
  life->health = 0;
  entity.queueEvent(events::died, {.source = source.value_or(Handle{})});
}

double distanceOf(Entity a, Entity b) {
  return distanceBetween({a.read(&Transform::x), a.read(&Transform::y)},
                         {b.read(&Transform::x), b.read(&Transform::y)});
}

template <auto Function>
void offer(Registry& registry, Name name, bool pure, const char* doc) {
  if (!registry.hasFunction(name)) registry.addFunction<Function>(name, {.pure = pure, .doc = doc});
}

}  // namespace

void addStandardFunctions(Registry& registry) {
  offer<&isDead>(registry, "dead", true, "Whether it is destroyed, or its health is 0.");
  offer<&killEntity>(
      registry, "kill", false,
      "Empties its Life past every defence, and queues `died` with that source, unless it is dead already.");
  offer<&Faction::allied>(registry, "allied", true, "Whether both are of one Faction that has a name.");
  offer<&distanceOf>(registry, "distance", true, "Between the centres of two Transforms.");
  offer<&neighboursOf>(registry, "within", true, "The others whose Transform is no farther than that, oldest first.");
}

}  // namespace rondel::detail
