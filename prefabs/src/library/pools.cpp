#include "library/pools.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>

#include "library/merge_values.hpp"

namespace rondel::detail {
namespace {

/// As a starting value.
constexpr double full = HUGE_VAL;

/// Whether a registry has that field of that component, under any of their names.
bool hasField(const Registry& registry, const TypeInfo& type, const Field& field) {
  const auto isIn = [&](Symbol name) {
    const TypePtr old = registry.findComponent(name);
    return old &&
           std::ranges::any_of(old->fields, [&](const Field& one) { return fieldOnceNamed(type, one.name) == &field; });
  };
  return isIn(type.name) || std::ranges::any_of(type.was, isIn);
}

template <class Visit>
void forPools(Entity entity, Visit visit) {
  for (const TypePtr& type : entity.components()) {
    for (const Field& field : type->fields) {
      if (!field.atMost.empty()) visit(type, field);
    }
  }
}

}  // namespace

Pools::Pools(World& world, std::span<const Entity> entities) : world_(&world) {
  for (const Entity entity : entities) {
    forPools(entity, [&](const TypePtr& type, const Field& field) {
      pools_[{entity, type->name, field.name}] = {type, &field, entity.read(type->name, field.name).as<double>(),
                                                  entity.read(type->name, field.atMost).as<double>(),
                                                  isModified(entity, type->name, field.atMost)};
    });
  }
  mutePools(world, true);
}

Pools::~Pools() { mutePools(*world_, false); }

void Pools::recall(std::span<const Script::SavedPool> saved) {
  for (const auto& [entity, component, field, value, limit] : saved) {
    const auto found = pools_.find({entity, component, field});
    if (found == pools_.end() || found->second.limit == limit) continue;
    found->second = {found->second.type, found->second.field, value, limit, true};
  }
}

void Pools::addNew(Entity entity, const TypePtr& type, const Field& field) {
  const auto value = entity.read(type->name, field.name).as<double>();
  const double least =
      std::min(entity.read(type->name, field.atMost).as<double>(), entity.base(type->name, field.atMost).as<double>());
  pools_[{entity, type->name, field.name}] = {.type = type,
                                              .field = &field,
                                              .limitWasModified = isModified(entity, type->name, field.atMost),
                                              .start = value > 0 && value >= least ? full : value};
}

void Pools::noteGained(Entity entity) {
  forPools(entity, [&](const TypePtr& type, const Field& field) {
    const auto found = pools_.find({entity, type->name, field.name});
    if (found != pools_.end() && found->second.isComing) addNew(entity, type, field);
  });
}

void Pools::noteSpawned(Entity entity) {
  forPools(entity, [&](const TypePtr& type, const Field& field) { addNew(entity, type, field); });
  for (const Entity child : entity.children()) noteSpawned(child);
}

void Pools::followTypes(std::span<const Entity> entities, const Registry& earlier) {
  for (auto& [key, pool] : std::exchange(pools_, {})) {
    const Field& old = *pool.field;
    const TypePtr type = componentOnceNamed(world_->registry(), pool.type->name);
    const Field* field = type ? fieldOnceNamed(*type, old.name) : nullptr;
    if (field == nullptr || field->atMost.empty()) continue;
    pool.type = type;
    pool.field = field;
    pools_.emplace(std::tuple(std::get<0>(key), type->name, field->name), pool);
  }
  for (const Entity entity : entities) {
    forPools(entity, [&](const TypePtr& type, const Field& field) {
      if (!pools_.contains({entity, type->name, field.name}) && !hasField(earlier, *type, field))
        addNew(entity, type, field);
    });
  }
}

void Pools::noteNewValues(Entity entity, const Prefab& before, const Prefab& after) {
  for (const Prefab::Part& part : after.parts()) {
    const TypePtr& type = part.value.type();
    const Prefab::Part* old = before.findPart(type->name);
    const bool isGained = old == nullptr && (!entity.hasComponent(type->name) || entity.timeLeft(type->name));
    for (const Field& field : type->fields) {
      if (field.atMost.empty()) continue;
      const auto value = valueOf(part, field).as<double>();
      const auto found = pools_.find({entity, type->name, field.name});
      if (isGained) pools_[{entity, type->name, field.name}] = {.type = type, .field = &field, .isComing = true};
      if (old == nullptr || found == pools_.end() || field.playOwns || coveredOf(entity, type->name)) continue;
      Pool& pool = found->second;
      const bool takesNewValue = startsFull(*old, field)
                                     ? pool.value == pool.limit && !startsFull(part, field)
                                     : valueOf(*old, field).as<double>() == pool.value && value != pool.value;
      if (takesNewValue || !pool.value) pool.start = startsFull(part, field) && value > 0 ? full : value;
    }
  }
}

std::optional<double> Pools::finalValue(Entity entity, const Pool& pool) {
  const Symbol component = pool.type->name;
  if (!entity.hasComponent(component) || isModified(entity, component, pool.field->name)) return std::nullopt;
  const auto limit = entity.read(component, pool.field->atMost).as<double>();
  if (!pool.limitWasModified && !isModified(entity, component, pool.field->atMost)) return std::nullopt;
  if (pool.start) return std::min(*pool.start, limit);
  if (!pool.value) return std::nullopt;
  const double value = *pool.value;
  if (limit == pool.limit) return value;
  if (value > 0 && value == pool.limit && !pool.field->playOwns) return limit;
  return carriedPool(entity, component, *pool.field, value, pool.limit);
}

void Pools::finish() {
  for (const auto& [key, pool] : pools_) {
    const auto& [handle, component, name] = key;
    const Entity entity = world_->entity(handle);
    const std::optional<double> value = finalValue(entity, pool);
    if (value && entity.read(component, name) != *value) entity.write(component, name, *value);
  }
  mutePools(*world_, false);
  for (const auto& [key, pool] : pools_) {
    const auto& [handle, component, name] = key;
    const Entity entity = world_->entity(handle);
    if (entity.hasComponent(component))
      tellOfPool(entity, component, *pool.field, pool.value ? Value(*pool.value) : entity.read(component, name));
  }
}

}  // namespace rondel::detail
