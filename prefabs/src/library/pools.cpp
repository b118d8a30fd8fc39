#include "library/pools.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>

#include "library/merge_values.hpp"

namespace rondel::detail {
namespace {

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

void Pools::addNew(Entity entity) {
  forPools(entity, [&](const TypePtr& type, const Field& field) {
    const auto [entry, isNew] = pools_.try_emplace({entity, type->name, field.name}, Pool{type, &field});
    if (!isNew) return;
    const auto value = entity.read(type->name, field.name).as<double>();
    const double least = std::min(entity.read(type->name, field.atMost).as<double>(),
                                  entity.base(type->name, field.atMost).as<double>());
    entry->second.start = value > 0 && value >= least ? HUGE_VAL : value;
  });
}

void Pools::noteSpawned(Entity entity) {
  addNew(entity);
  for (const Entity child : entity.children()) noteSpawned(child);
}

void Pools::followTypes(std::span<const Entity> entities) {
  for (auto& [key, pool] : std::exchange(pools_, {})) {
    const Field& old = *pool.field;
    const TypePtr type = componentOnceNamed(world_->registry(), pool.type->name);
    const Field* field = type ? fieldOnceNamed(*type, old.name) : nullptr;
    if (field == nullptr || field->atMost.empty()) continue;
    pool.type = type;
    pool.field = field;
    pools_.emplace(std::tuple(std::get<0>(key), type->name, field->name), pool);
  }
  for (const Entity entity : entities) addNew(entity);
}

void Pools::noteNewValues(Entity entity, const Prefab& before, const Prefab& after) {
  for (const Prefab::Part& part : after.parts()) {
    const TypePtr& type = part.value.type();
    const Prefab::Part* old = before.findPart(type->name);
    const bool isGained = old == nullptr && (!entity.hasComponent(type->name) || entity.timeLeft(type->name));
    for (const Field& field : type->fields) {
      if (field.atMost.empty()) continue;
      const auto value = valueOf(part, field).as<double>();
      const double start = startsFull(part, field) && value > 0 ? HUGE_VAL : value;
      const auto found = pools_.find({entity, type->name, field.name});
      if (isGained) pools_[{entity, type->name, field.name}] = {.type = type, .field = &field, .start = start};
      if (old == nullptr || found == pools_.end() || field.playOwns || coveredOf(entity, type->name)) continue;
      Pool& pool = found->second;
      const bool takesNewValue = startsFull(*old, field)
                                     ? pool.value == pool.limit && !startsFull(part, field)
                                     : valueOf(*old, field).as<double>() == pool.value && value != pool.value;
      if (takesNewValue || !pool.value) pool.start = start;
    }
  }
}

std::optional<double> Pools::finalValue(Entity entity, const Pool& pool) {
  const Symbol component = pool.type->name;
  if (!entity.hasComponent(component) || isModified(entity, component, pool.field->name)) return std::nullopt;
  const auto limit = entity.read(component, pool.field->atMost).as<double>();
  if (pool.start) return std::min(*pool.start, limit);
  if (!pool.limitWasModified && !isModified(entity, component, pool.field->atMost)) return std::nullopt;
  const double value = pool.value.value_or(0);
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
