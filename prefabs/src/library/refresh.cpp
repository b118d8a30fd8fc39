// A three-way merge of the old prefab, the new prefab and the live entity.

#include "library/refresh.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/prefabs/library.hpp>
#include <set>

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

/// Whether the prefab has the field at its limit, as health is at `max`.
bool startsFull(const Prefab::Part& part, const Field& field) {
  const Field* limit = field.atMost.empty() ? nullptr : part.value.type()->findField(field.atMost);
  return limit != nullptr && valueOf(part, field) == valueOf(part, *limit);
}

bool isModified(Entity entity, Symbol component, Symbol field) {
  return entity.read(component, field) != entity.base(component, field);
}

/// What a spawn would give the field under the entity's present modifiers: what starts full does so with those too.
Value startingValue(Entity entity, const Prefab::Part& part, const Field& field) {
  const Symbol component = part.value.type()->name;
  return startsFull(part, field) && isModified(entity, component, field.atMost) ? entity.read(component, field.atMost)
                                                                                : valueOf(part, field);
}

void refreshComponent(Entity entity, const Prefab::Part& before, const Prefab::Part& after) {
  const TypeInfo& type = *after.value.type();
  if (!entity.hasComponent(type.name)) return;
  // All are read first, as a new limit may carry its field along.
  std::vector<std::pair<Value, Value>> earlier;
  for (const Field& field : type.fields)
    earlier.emplace_back(startingValue(entity, before, field), entity.base(type.name, field.name));
  for (const Field& field : type.fields) {
    const auto& [start, old] = earlier[static_cast<std::size_t>(&field - type.fields.data())];
    const Value live = entity.base(type.name, field.name);
    const Value taken = merged(start, startingValue(entity, after, field), old);
    const Value value = detail::withinLimit(entity, type.name, field, taken == old ? live : taken);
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

bool sameTree(const Prefab& a, const Prefab& b) {
  const auto sameChild = [](const Prefab::Child& x, const Prefab::Child& y) {
    return x.role == y.role && x.count == y.count && x.prefab.name() == y.prefab.name() && sameTree(x.prefab, y.prefab);
  };
  return std::ranges::equal(a.parts(), b.parts(), sameParts) &&
         std::ranges::equal(a.children(), b.children(), sameChild);
}

/// The fields that are at their limit, as an unhurt unit's health is. Where that limit has modifiers, any entity's
/// prefab may move it, so they are noted before the first refresh and filled after the last.
class FullFields {
 public:
  explicit FullFields(std::span<const Entity> entities) {
    for (const Entity entity : entities) {
      for (const TypePtr& type : entity.components()) {
        for (const Field& field : type->fields) {
          if (field.atMost.empty()) continue;
          const Value value = entity.read(type->name, field.name);
          if (value.as<double>() > 0 && value == entity.read(type->name, field.atMost))
            fields_[{entity, type->name, field.name}] = {field.atMost, isModified(entity, type->name, field.atMost)};
        }
      }
    }
  }

  /// Leaves out those to which the new prefab gives less, where the old one had them full.
  void exceptLowered(Entity entity, const Prefab& before, const Prefab& after) {
    for (const Prefab::Part& part : after.parts()) {
      const TypeInfo& type = *part.value.type();
      const Prefab::Part* old = before.findPart(type.name);
      for (const Field& field : type.fields) {
        if (old != nullptr && startsFull(*old, field) && !startsFull(part, field))
          fields_.erase({entity, type.name, field.name});
      }
    }
  }

  void fill(World& world) const {
    for (const auto& [key, limit] : fields_) {
      const auto& [handle, component, field] = key;
      const Entity entity = world.entity(handle);
      if (!entity.hasComponent(component) || !(limit.wasModified || isModified(entity, component, limit.name)))
        continue;
      const Value full = entity.read(component, limit.name);
      if (full != entity.read(component, field)) entity.write(component, field, full);
    }
  }

 private:
  struct Limit {
    Symbol name;
    bool wasModified = false;
  };

  std::map<std::tuple<Handle, Symbol, Symbol>, Limit> fields_;
};

/// Brings entities into line with their prefabs, each once.
class Refresher {
 public:
  explicit Refresher(std::span<const Entity> entities) : full(entities) {}

  void refresh(Entity entity, const Prefab& before, const Prefab& after) {
    if (!done.insert(entity).second) return;
    if (!sameTree(before, after)) ++changed;
    full.exceptLowered(entity, before, after);
    refreshEntity(entity, before, after);
    refreshChildren(entity, before, after);
  }

  FullFields full;
  std::set<Handle> done;
  std::size_t changed = 0;

 private:
  using Key = std::pair<Symbol, Symbol>;
  struct Siblings {
    std::vector<Prefab> before;
    std::vector<Prefab> after;
    std::vector<Entity> live;
    std::size_t passed = 0;
  };

  /// An entity's children are taken for those of its prefab by their role and their kind, in order.
  void refreshChildren(Entity entity, const Prefab& before, const Prefab& after) {
    std::map<Key, Siblings> all;
    for (const Prefab::Child& child : before.children()) add(all, child, &Siblings::before);
    for (const Prefab::Child& child : after.children()) add(all, child, &Siblings::after);
    if (all.empty()) return;
    for (const Entity child : entity.children()) all[{child.role(), child.prefabName()}].live.push_back(child);
    for (const auto& [key, siblings] : all) {
      for (std::size_t index = 0; index < std::min(siblings.live.size(), siblings.before.size()); ++index) {
        const Entity child = siblings.live[index];
        index < siblings.after.size() ? refresh(child, siblings.before[index], siblings.after[index]) : child.destroy();
      }
    }
    for (const Prefab::Child& child : after.children()) {
      Siblings& siblings = all[{child.role, child.prefab.name()}];
      for (std::uint32_t made = 0; made < child.count && entity.alive(); ++made) {
        if (siblings.passed++ >= siblings.before.size())
          detail::spawn(detail::viewOf(entity.world()), &child.prefab, {}, entity, child.role);
      }
    }
  }

  static void add(std::map<Key, Siblings>& all, const Prefab::Child& child, std::vector<Prefab> Siblings::* list) {
    std::vector<Prefab>& prefabs = all[{child.role, child.prefab.name()}].*list;
    prefabs.insert(prefabs.end(), child.count, child.prefab);
  }
};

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
  return detail::refreshByPrefab(
      world, [&](std::string_view name) { return before.findPrefab(name); },
      [&](std::string_view name) { return after.findPrefab(name); });
}

std::size_t detail::refreshByPrefab(World& world, const FindPrefab& before, const FindPrefab& after) {
  // By name, each prefab as it was and is, if that has changed or it has children.
  std::map<std::string_view, std::optional<std::pair<Prefab, Prefab>>> versions;
  bool anyChanged = false;
  const std::vector<Entity> entities = world.entitiesByAge();
  for (const Entity entity : entities) {
    const auto [entry, isNew] = versions.try_emplace(entity.prefabName());
    if (!isNew) continue;
    const std::optional<Prefab> old = before(entry->first);
    const std::optional<Prefab> now = after(entry->first);
    if (!old || !now) continue;
    const bool hasChanged = !sameTree(*old, *now);
    if (hasChanged || !old->children().empty()) entry->second.emplace(*old, *now);
    anyChanged = anyChanged || hasChanged;
  }
  if (!anyChanged) return 0;

  Refresher refresher(entities);
  // Parents first, as a child that came with its parent goes by that one's prefab.
  for (const Entity entity : entities) {
    if (const auto& both = versions[entity.prefabName()]) refresher.refresh(entity, both->first, both->second);
  }
  if (refresher.changed != 0) refresher.full.fill(world);
  return refresher.changed;
}

}  // namespace rondel
