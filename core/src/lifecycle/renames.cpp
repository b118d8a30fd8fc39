// Has live entities follow what a reload has renamed, as those of a save do.

#include <algorithm>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

std::vector<Priority> prioritiesThatFit(std::vector<Priority> priorities, const TypeInfo& type) {
  std::erase_if(priorities, [&](const Priority& moved) { return !priorityFault(type, moved.keyword).empty(); });
  return priorities;
}

void renameComponent(Entity entity, const TypePtr& old, const TypePtr& type) {
  Instance bases(old);
  for (const Field& field : old->fields) field.write(bases.data(), entity.base(old->name, field.name));
  const std::optional<Instance> covered = coveredOf(entity, old->name);
  const std::optional<double> seconds = entity.timeLeft(old->name);
  const std::vector<Priority> priorities = prioritiesThatFit(entity.priorities(old->name), *type);
  entity.removeComponent(old->name);
  attachWithPriorities(entity, converted(*old, bases.data(), type), seconds, priorities);
  if (covered && entity.timeLeft(type->name)) setCovered(entity, type->name, converted(*old, covered->data(), type));
}

}  // namespace

void followRenamedPrefabs(WorldData& world, const Registry& next) {
  const auto isRenamed = [&](Symbol name) { return isLeftOver(next, name) && renamedPrefab(next, name) != name; };
  if (std::ranges::none_of(Access::catalog(next).leftOver, isRenamed)) return;
  const Registry own = world.registry.current();
  std::map<const PrefabData*, Prefab> copies;
  const std::shared_ptr<const OlderPrefabs> older = world.olderPrefabs;
  const auto follow = [&](Handle entity, Symbol name) {
    if (!isRenamed(name)) return name;
    const std::optional<std::size_t> index = older ? older->indexFor(entity, name) : std::nullopt;
    const Symbol now = renamedPrefab(next, name);
    if (const std::optional<Prefab> old = index ? older->prefabs[*index] : own.findPrefab(name)) {
      auto copy = copies.find(Access::data(*old).get());
      if (copy == copies.end()) {
        const Prefab made = asRedefined(*old, own, own);
        copy = copies.try_emplace(Access::data(*old).get(), own, now, Access::data(made)->parts, made.children()).first;
      }
      addOlderPrefab(world, entity, copy->second);
    }
    return now;
  };
  for (const std::uint32_t slot : world.slots.byAge()) {
    follow(world.handleAt(slot), world.slots.kindOfPage(pageOf(slot)));
    Origin origin = world.families.origins[slot];
    origin.prefab = follow(world.handleAt(slot), origin.prefab);
    world.families.setOrigin(slot, origin);
  }
  Slots::Copy slots;
  world.slots.copyTo(slots);
  for (Symbol& kind : slots.kinds) kind = isRenamed(kind) ? renamedPrefab(next, kind) : kind;
  world.slots.copyFrom(slots);
  world.plans.forget();
  world.childIndex.reset();
}

void followRenamedComponents(World& world) {
  const Registry registry = world.registry();
  for (const Symbol name : Access::catalog(registry).leftOver) {
    const TypePtr old = registry.findComponent(name);
    const TypePtr type = old ? componentOnceNamed(registry, name) : nullptr;
    if (!type || type == old) continue;
    for (const std::uint32_t slot : dataOf(world).slots.byAge()) {
      const Entity entity = world.entity(dataOf(world).handleAt(slot));
      if (entity.hasComponent(name) && !entity.hasComponent(type->name)) renameComponent(entity, old, type);
    }
  }
}

Prefab asRedefined(const Prefab& prefab, const Registry& earlier, const Registry& now) {
  std::vector<Prefab::Part> parts;
  for (Prefab::Part part : prefab.parts()) {
    for (const Registry* registry : {&earlier, &now}) {
      const TypePtr old = part.value.type();
      TypePtr type = componentOnceNamed(*registry, old->name);
      if (!type || prefab.findPart(type->name) != nullptr) type = registry->findComponent(old->name);
      if (!type || sameType(*type, *old)) continue;
      part = {converted(*old, part.value.data(), type), prioritiesThatFit(part.priorities, *type)};
    }
    const auto hasItsName = [&](const Prefab::Part& other) {
      return other.value.type()->name == part.value.type()->name;
    };
    if (now.findComponent(part.value.type()->name) && std::ranges::none_of(parts, hasItsName))
      parts.push_back(std::move(part));
  }
  std::vector<Prefab::Child> children = prefab.children();
  for (Prefab::Child& child : children) child.prefab = asRedefined(child.prefab, earlier, now);
  const Symbol name = prefab.name();
  return {now, isLeftOver(now, name) ? renamedPrefab(now, name) : name, std::move(parts), children};
}

}  // namespace rondel::detail
