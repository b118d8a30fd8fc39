// Has live entities follow what a reload has renamed, as those of a save do.

#include <algorithm>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/core/detail/values.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

Symbol presentName(const Registry& registry, Symbol prefab) {
  return isLeftOver(registry, prefab) ? renamedPrefab(registry, prefab) : prefab;
}

Value withPresentNames(const Registry& registry, const Field& field, const Value& value) {
  if (field.namesPrefab || value.kind() != Value::Kind::map) {
    return mapItems(value, [&](const Value& item) {
      if (item.kind() != Value::Kind::text) return item;
      return field.namesPrefab ? Value(presentName(registry, item.as<Symbol>()))
                               : Value(renamedStat(registry, item.as<std::string_view>()));
    });
  }
  std::map<std::string, Value> entries;
  for (const auto& [stat, item] : value.entries()) entries.emplace(renamedStat(registry, stat), item);
  return Value::Map(entries.begin(), entries.end());
}

Instance withPresentNames(const Registry& registry, Instance component) {
  for (const Field& field : component.type()->fields) {
    if (holdsNames(field))
      field.write(component.data(), withPresentNames(registry, field, field.read(component.data())));
  }
  return component;
}

void followNamesIn(Entity entity, const TypeInfo& type, const Registry& registry) {
  for (const Field& field : type.fields) {
    if (!holdsNames(field) || !entity.hasComponent(type.name)) continue;
    const Value own = entity.base(type.name, field.name);
    if (const Value now = withPresentNames(registry, field, own); now != own) entity.write(type.name, field.name, now);
  }
  if (std::optional<Instance> covered = entity.alive() ? coveredOf(entity, type.name) : std::nullopt)
    setCovered(entity, type.name, withPresentNames(registry, *std::move(covered)));
}

void renameComponent(Entity entity, const TypePtr& old, const TypePtr& type) {
  Instance bases(old);
  for (const Field& field : old->fields) field.write(bases.data(), entity.base(old->name, field.name));
  const std::optional<Instance> covered = coveredOf(entity, old->name);
  const std::optional<double> seconds = entity.timeLeft(old->name);
  const std::vector<Priority> priorities = prioritiesThatFit(*type, entity.priorities(old->name));
  entity.removeComponent(old->name);
  attachWithPriorities(entity, converted(*old, bases.data(), type), seconds, priorities);
  if (covered && entity.timeLeft(type->name)) setCovered(entity, type->name, converted(*old, covered->data(), type));
}

}  // namespace

void followRenamedPrefabs(WorldData& world, const Registry& next) {
  const auto isRenamed = [&](Symbol name) { return presentName(next, name) != name; };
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
  for (Symbol& kind : slots.kinds) kind = presentName(next, kind);
  world.slots.copyFrom(slots);
  world.plans.forget();
  world.childIndex.reset();
}

void followRenamedComponents(World& world) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a hook may have the world learn another.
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

void followNamesInFields(World& world) {
  const Registry registry = world.registry();
  for (const TypePtr& type : registry.components()) {
    if (std::ranges::none_of(type->fields, holdsNames)) continue;
    std::vector<Entity> holders;
    dataOf(world).components.storage(type->name).forEach([&](std::uint32_t slot) {
      holders.push_back(world.entity(dataOf(world).handleAt(slot)));
    });
    for (const Entity entity : holders) followNamesIn(entity, *type, registry);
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
      part = {converted(*old, part.value.data(), type), prioritiesThatFit(*type, part.priorities)};
    }
    part.value = withPresentNames(now, std::move(part.value));
    const auto hasItsName = [&](const Prefab::Part& other) {
      return other.value.type()->name == part.value.type()->name;
    };
    if (now.findComponent(part.value.type()->name) && std::ranges::none_of(parts, hasItsName))
      parts.push_back(std::move(part));
  }
  std::vector<Prefab::Child> children = prefab.children();
  for (Prefab::Child& child : children) child.prefab = asRedefined(child.prefab, earlier, now);
  return {now, presentName(now, prefab.name()), std::move(parts), children};
}

}  // namespace rondel::detail
