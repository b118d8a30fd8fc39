// A three-way merge of the old prefab, the new prefab and the live entity.

#include <algorithm>
#include <array>
#include <map>
#include <rondel/prefabs/library.hpp>

#include "library/loader.hpp"

namespace rondel {
namespace {

Value valueOf(const Prefab::Part& part, const Field& field) {
  const Field* own = part.value.type()->findField(field.name);
  return own != nullptr ? own->read(part.value.data()) : field.initial;
}

bool sameParts(const Prefab::Part& a, const Prefab::Part& b) {
  return a.value.type()->name == b.value.type()->name && a.priorities == b.priorities &&
         std::ranges::all_of(b.value.type()->fields,
                             [&](const Field& field) { return valueOf(a, field) == valueOf(b, field); });
}

/// Null stands for a key that a map does not have.
Value merged(const Value& before, const Value& after, const Value& live) {
  if (live == before) return after;
  const auto isMap = [](const Value& value) { return value.kind() == Value::Kind::map; };
  if (!isMap(before) || !isMap(after) || !isMap(live)) return live;

  std::map<std::string, std::array<Value, 3>> keys;
  for (const auto& [key, item] : before.entries()) keys[key][0] = item;
  for (const auto& [key, item] : after.entries()) keys[key][1] = item;
  for (const auto& [key, item] : live.entries()) keys[key][2] = item;
  Value::Map entries;
  for (const auto& [key, items] : keys) {
    if (Value item = merged(items[0], items[1], items[2]); !item.isNull()) entries.emplace_back(key, std::move(item));
  }
  return entries;
}

void refreshComponent(Entity entity, const Prefab::Part& before, const Prefab::Part& after) {
  const TypeInfo& type = *after.value.type();
  if (!entity.hasComponent(type.name)) return;
  for (const Field& field : type.fields) {
    const Value live = entity.read(type.name, field.name);
    Value value = merged(valueOf(before, field), valueOf(after, field), live);
    if (!field.atMost.empty()) {
      const Value limit = entity.read(type.name, field.atMost);
      if (value.as<double>() > limit.as<double>()) value = limit;
    }
    if (value != live && (field.choices.empty() || field.fault(value).empty()))
      entity.write(type.name, field.name, value);
  }
  if (entity.priorities(type.name) == before.priorities) entity.setPriorities(type.name, after.priorities);
}

void refreshEntity(Entity entity, const Prefab& before, const Prefab& after) {
  for (const Prefab::Part& part : before.parts()) {
    const Symbol name = part.value.type()->name;
    // One with a duration was attached by the game, over the prefab's.
    if (after.findPart(name) == nullptr && !entity.timeLeft(name)) entity.removeComponent(name);
  }
  for (const Prefab::Part& part : after.parts()) {
    const Symbol name = part.value.type()->name;
    if (const Prefab::Part* old = before.findPart(name)) {
      if (!sameParts(*old, part)) refreshComponent(entity, *old, part);
    } else if (!entity.hasComponent(name) || entity.timeLeft(name)) {
      detail::attachWithPriorities(entity, part.value, {}, part.priorities);
      entity.setPriorities(name, part.priorities);  // One that was there keeps its own otherwise.
    }
  }
}

void refreshWorldEntity(Entity entity, const Library& before, const Library& after) {
  const Prefab none(after.registry(), {}, {});
  const Prefab old = dataOf(before).world.value_or(none);
  if (std::ranges::all_of(old.parts(),
                          [&](const Prefab::Part& part) { return entity.hasComponent(part.value.type()->name); }))
    refreshEntity(entity, old, dataOf(after).world.value_or(none));
}

}  // namespace

std::size_t refreshEntities(World& world, const Library& before, const Library& after) {
  world.adopt(after.registry());
  refreshWorldEntity(world.worldEntity(), before, after);
  std::map<std::string_view, std::optional<std::pair<Prefab, Prefab>>> changes;
  std::size_t count = 0;
  for (const Entity entity : world.entities()) {
    const auto [entry, isNew] = changes.try_emplace(entity.prefabName());
    auto& change = entry->second;
    if (isNew) {
      const std::optional<Prefab> old = before.findPrefab(entry->first);
      const std::optional<Prefab> fresh = after.findPrefab(entry->first);
      if (old && fresh && !std::ranges::equal(old->parts(), fresh->parts(), sameParts)) change.emplace(*old, *fresh);
    }
    if (!change) continue;
    refreshEntity(entity, change->first, change->second);
    ++count;
  }
  return count;
}

}  // namespace rondel
