#include <algorithm>
#include <rondel/core/detail/origins.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {

Symbol kindOf(Entity entity) { return entity.handle().slot == 0 ? worldPrefab : entity.prefabName(); }

Origin originOf(Entity entity) { return dataOf(entity.world()).families.origins[entity.handle().slot]; }

void setOrigin(Entity entity, const Origin& origin) {
  dataOf(entity.world()).families.setOrigin(entity.handle().slot, origin);
}

void setRole(Entity entity, Symbol role) {
  WorldData& world = dataOf(entity.world());
  const std::uint32_t slot = entity.handle().slot;
  world.families.setRole(slot, role);
  world.statistics.structureChanged(slot);
  if (const Entity parent = entity.parent()) world.statistics.structureChanged(parent.handle().slot);
  world.statistics.settle();
}

void moveUnheard(Entity child, Entity parent, Entity before) {
  WorldData& world = dataOf(child.world());
  const std::uint32_t slot = child.handle().slot;
  requireRoomUnder(world, parent.handle().slot, world.families.height(slot));
  DeferScope scope(world, child);
  world.childIndex.reset();
  moveChild(world, slot, parent.handle().slot, before ? before.handle().slot : Family::none);
  if (world.tracing) world.dispatch.tracers.tell({.kind = TraceEntry::Kind::parentChanged, .entity = child});
  world.statistics.settle();
  scope.leave();
}

void destroyUnheard(Entity entity) {
  WorldData& world = dataOf(entity.world());
  DeferScope scope(world, entity);
  dismantle(world, entity, false);
  scope.leave();
}

std::optional<Instance> coveredOf(Entity entity, Symbol component) {
  const Storage& storage = dataOf(entity.world()).components.storage(component);
  const std::uint32_t slot = entity.handle().slot;
  return storage.covers(slot) ? std::optional(storage.covered()->copyAt(slot)) : std::nullopt;
}

void setCovered(Entity entity, Symbol component, std::optional<Instance> covered) {
  WorldData& world = dataOf(entity.world());
  DeferScope scope(world, entity);
  setCovered(world, entity.handle().slot, world.components.storage(component), std::move(covered));
  scope.leave();
}

double carriedPool(Entity entity, Symbol component, const Field& pool, double value, double oldLimit) {
  WorldData& world = dataOf(entity.world());
  const FieldInfo& field = world.statistics.catalog.fieldAt(world.components.storage(component), pool.offset);
  const auto limit = entity.read(component, pool.atMost).as<double>();
  return field.fitted(std::min(carried(field.limit->rule->carry, value, oldLimit, limit), limit));
}

void mutePools(World& world, bool mutes) { dataOf(world).statistics.mutesPools = mutes; }

void tellOfPool(Entity entity, Symbol component, const Field& pool, const Value& from) {
  WorldData& world = dataOf(entity.world());
  DeferScope scope(world, entity);
  runChangeHook(world, entity, world.components.storage(component), pool, from, entity.read(component, pool.name));
  entity.touch();
  scope.leave();
}

}  // namespace rondel::detail
