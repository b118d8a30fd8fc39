// Entities, with their components, families, stats and effects.

#include <limits>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/values.hpp>
#include <rondel/effects.hpp>

#include "format.hpp"
#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

constexpr double forGood = std::numeric_limits<double>::infinity();

/// Throws `Error` unless the value is in the field's range, and no more than `limit` if that is not null.
void requireFit(const TypeInfo& component, const Field& field, const Value& value, const Value& limit = {}) {
  const std::string fault = detail::faultWithin(field, value, limit);
  if (!fault.empty()) throw Error(formatted("{}.{} {}", component.name.view(), field.name.view(), fault));
}

/// A field that it limits comes down with it, as it does in a rule.
void writeWithinRange(Entity entity, const TypeInfo& type, const Field& field, const Value& value) {
  requireFit(type, field, value, field.atMost.empty() ? Value() : entity.read(type.name, field.atMost));
  entity.write(type.name, field.name, value);
  for (const Field& other : type.fields) {
    if (other.atMost != field.name) continue;
    const Value now = entity.read(type.name, other.name);
    if (const Value kept = detail::withinLimit(entity, type.name, other, now); kept != now)
      entity.write(type.name, other.name, kept);
  }
}

/// Writes the settings that are for this component. As in a file, a field that is not set follows the one that it
/// should.
void applySettings(Instance& component, std::span<const RondelSetting> settings, const IndexedLibrary& names) {
  const Instance before = component;
  for (const Field& field : component.type()->fields) {
    if (!field.follows.empty() && before.get(field.name) == before.get(field.follows))
      component.set(field.name, component.get(field.follows));
    for (const RondelSetting& setting : settings) {
      const FieldPath path = names.pathOf(setting.field);
      if (path.field != &field) continue;
      const Value value = path.replacedIn(component.get(field.name), valueFromC(setting.value));
      requireFit(*component.type(), field, value);
      component.set(field.name, value);
    }
  }
  for (const Field& field : component.type()->fields) {
    if (!field.atMost.empty())
      requireFit(*component.type(), field, component.get(field.name), component.get(field.atMost));
  }
}

/// The components that the settings name, starting from the prefab's.
std::vector<Instance> changedParts(const Prefab& prefab, std::span<const RondelSetting> settings,
                                   const IndexedLibrary& names) {
  std::vector<Instance> parts;
  for (const RondelSetting& setting : settings) {
    const TypePtr& type = *names.pathOf(setting.field).component;
    if (std::ranges::find(parts, type, &Instance::type) != parts.end()) continue;
    const Prefab::Part* own = prefab.findPart(type->name);
    applySettings(parts.emplace_back(own != nullptr ? own->value : Instance(type)), settings, names);
  }
  return parts;
}

void requireComponent(Entity entity, const TypeInfo& component) {
  if (!entity.hasComponent(component.name))
    throw Error(formatted("{}#{} has no {}", entity.prefabName(), entity.handle().slot, component.name.view()));
}

/// `attempt`, for `work(Entity, const FieldPath&)`, if the entity has that component.
template <class Work>
bool onField(const char* function, RondelWorld world, RondelEntity entity, RondelField field, Work work) {
  return onEntity(function, world, entity, [&](Entity self, const IndexedLibrary& names) {
    const FieldPath path = names.pathOf(field);
    requireComponent(self, **path.component);
    work(self, path);
  });
}

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelSpawn(RondelWorld world, RondelPrefab prefab, const RondelSpawnOptions* options, RondelEntity* entity) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    const RondelSpawnOptions how = orDefaults(options);
    const Prefab& kind = held.names->prefabs[prefab.id];
    std::vector<Instance> parts = changedParts(kind, arrayOf(how.settings, how.settingCount, "settings"), *held.names);
    const Entity parent = held.aliveOrNull(how.parent);
    const Entity made = parent ? parent.spawnChild(kind, std::move(parts)) : held.world.spawn(kind, std::move(parts));
    if (entity != nullptr) *entity = handleToC(made);
  });
}

bool rondelCopy(RondelWorld world, RondelWorld from, RondelEntity original, RondelEntity parent, RondelEntity* twin) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    required(twin, "twin");
    *twin = handleToC(held.world.copy(worlds.at(from.id).alive(original), held.aliveOrNull(parent)));
  });
}

bool rondelDestroy(RondelWorld world, RondelEntity entity) {
  return changeWorld(__func__, world, [&](const HeldWorld& held) { held.alive(entity).destroy(); });
}

bool rondelDestroyAfter(RondelWorld world, RondelEntity entity, double seconds) {
  return changeWorld(__func__, world, [&](const HeldWorld& held) { held.alive(entity).destroyAfter(seconds); });
}

bool rondelTimeLeft(RondelWorld world, RondelEntity entity, double* seconds) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    *required(seconds, "seconds") = held.alive(entity).timeLeft().value_or(forGood);
  });
}

bool rondelIsAlive(RondelWorld world, RondelEntity entity) {
  const HeldWorld* held = worlds.find(world.id);
  return held != nullptr && held->world.entity(handleFromC(entity)).alive();
}

bool rondelPrefabName(RondelWorld world, RondelEntity entity, const char** name) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    *required(name, "name") = held.alive(entity).prefabName().data();  // It is a `Symbol`'s.
  });
}

bool rondelHas(RondelWorld world, RondelEntity entity, RondelComponent component, bool* has) {
  return onEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    *required(has, "has") = self.hasComponent(names.components[component.id]->name);
  });
}

bool rondelComponentsOf(RondelWorld world, RondelEntity entity, RondelComponent* components, size_t capacity,
                        size_t* count) {
  return onEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    giveList(self.components(), components, capacity, count,
             [&](const TypePtr& type) { return RondelComponent{names.components.idOf(type->name.view())}; });
  });
}

bool rondelReadComponent(RondelWorld world, RondelEntity entity, RondelComponent component, void* into, size_t size) {
  return onEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    const TypeInfo& type = *names.components[component.id];
    const auto own = names.shared->structSizes.find(type.name);
    if (own == names.shared->structSizes.end())
      throw Error(formatted("{} is no component of your own: read its fields", type.name.view()));
    if (own->second != size)
      throw Error(formatted("the struct of {} has {} bytes, not {}", type.name.view(), own->second, size));
    requireComponent(self, type);
    for (const Field& field : type.fields) {
      if (field.offset < size) field.write(required(into, "into"), self.read(type.name, field.name));
    }
  });
}

bool rondelAttach(RondelWorld world, RondelEntity entity, RondelComponent component, const RondelSetting* settings,
                  size_t settingCount, double seconds) {
  return changeEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    Instance value(names.components[component.id]);
    const auto all = arrayOf(settings, settingCount, "settings");
    for (const RondelSetting& setting : all) {
      const FieldPath path = names.pathOf(setting.field);
      if (*path.component != value.type())
        throw Error(formatted("{}.{} is not a field of {}", (*path.component)->name.view(), path.name(),
                              value.type()->name.view()));
    }
    applySettings(value, all, names);
    self.attachComponent(std::move(value), seconds == forGood ? std::nullopt : std::optional(seconds));
  });
}

bool rondelRemove(RondelWorld world, RondelEntity entity, RondelComponent component) {
  return changeEntity(__func__, world, entity, [&](Entity self, const IndexedLibrary& names) {
    self.removeComponent(names.components[component.id]->name);
  });
}

bool rondelRead(RondelWorld world, RondelEntity entity, RondelField field, RondelValue* value) {
  return onField(__func__, world, entity, field, [&](Entity self, const FieldPath& path) {
    *required(value, "value") = giveValue(path.readFrom(self));
  });
}

bool rondelWrite(RondelWorld world, RondelEntity entity, RondelField field, RondelValue value) {
  return onField(__func__, world, entity, field, [&](Entity self, const FieldPath& path) {
    worlds.at(world.id).requireChangeable();
    const TypeInfo& component = **path.component;
    const Value whole = path.keys.empty() ? Value() : self.base(component.name, path.field->name);
    writeWithinRange(self, component, *path.field, path.replacedIn(whole, valueFromC(value)));
  });
}

bool rondelParent(RondelWorld world, RondelEntity entity, RondelEntity* parent) {
  return inWorld(__func__, world,
                 [&](const HeldWorld& held) { *required(parent, "parent") = handleToC(held.alive(entity).parent()); });
}

bool rondelSetParent(RondelWorld world, RondelEntity entity, RondelEntity parent) {
  return changeWorld(__func__, world,
                     [&](const HeldWorld& held) { held.alive(entity).setParent(held.aliveOrNull(parent)); });
}

bool rondelChildren(RondelWorld world, RondelEntity entity, RondelEntity* children, size_t capacity, size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    giveList(held.alive(entity).children(), children, capacity, count, handleToC);
  });
}

bool rondelChild(RondelWorld world, RondelEntity entity, const char* role, RondelEntity* child) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    *required(child, "child") = handleToC(held.alive(entity).child(textFromC(role, "role")));
  });
}

bool rondelExplain(RondelWorld world, RondelEntity entity, RondelField field, double* base, RondelModifier* modifiers,
                   size_t capacity, size_t* count) {
  return onField(__func__, world, entity, field, [&](Entity self, const FieldPath& path) {
    required(base, "base");
    const Entity::Sheet sheet = self.explain((*path.component)->name, path.name());
    giveList(sheet.modifiers, modifiers, capacity, count, [](const Entity::Sheet::Line& line) {
      return RondelModifier{handleToC(line.holder), line.component.view().data(), line.term.view().data(), line.amount,
                            line.counts};
    });
    *base = sheet.base;
  });
}

bool rondelApply(RondelWorld world, RondelEntity target, RondelPrefab prefab, RondelEntity source,
                 RondelEntity* effect) {
  return changeEntity(__func__, world, target, [&](Entity self, const IndexedLibrary& names) {
    const Entity applied = apply(self, names.prefabs[prefab.id], handleFromC(source));
    if (effect != nullptr) *effect = handleToC(applied);
  });
}

bool rondelEffects(RondelWorld world, RondelEntity entity, const char* tag, RondelEntity* effects, size_t capacity,
                   size_t* count) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    giveList(effectsOf(held.alive(entity), textOrEmpty(tag, "tag")), effects, capacity, count, handleToC);
  });
}
