#include "library/merge_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/values.hpp>

#include "rules/vm/convert.hpp"

namespace rondel::detail {
namespace {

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

/// What a spawn would give the field under the entity's present modifiers: what starts full does so with those too.
Value startingValue(Entity entity, const Prefab::Part& part, const Field& field) {
  const Symbol component = part.value.type()->name;
  return startsFull(part, field) && isModified(entity, component, field.atMost) ? entity.read(component, field.atMost)
                                                                                : valueOf(part, field);
}

/// For a component that a timed one covers. It holds bases, so its pools are fitted only when it comes back.
Instance mergedCovered(Instance covered, const Prefab::Part& before, const Prefab::Part& after) {
  for (const Field& field : covered.type()->fields) {
    const Value value = merged(valueOf(before, field), valueOf(after, field), covered.get(field.name));
    if (!field.playOwns && (field.choices.empty() || field.fault(value).empty())) covered.set(field.name, value);
  }
  return covered;
}

void mergeFields(Entity entity, const Prefab::Part& before, const Prefab::Part& after) {
  const TypeInfo& type = *after.value.type();
  // All are read first, as a new limit may carry its field along.
  std::vector<std::pair<Value, Value>> earlier;
  for (const Field& field : type.fields)
    earlier.emplace_back(startingValue(entity, before, field), entity.base(type.name, field.name));
  for (const Field& field : type.fields) {
    const auto& [start, old] = earlier[static_cast<std::size_t>(&field - type.fields.data())];
    const Value live = entity.base(type.name, field.name);
    const Value taken = merged(start, startingValue(entity, after, field), old);
    const Value value = withinLimit(entity, type.name, field, field.playOwns || taken == old ? live : taken);
    if (value != live && (field.choices.empty() || field.fault(value).empty()))
      entity.write(type.name, field.name, value);
  }
}

void mergeComponent(Entity entity, const Prefab::Part& before, const Prefab::Part& after) {
  const Symbol name = after.value.type()->name;
  if (!entity.hasComponent(name)) return;
  if (std::optional<Instance> covered = coveredOf(entity, name)) {
    setCovered(entity, name, mergedCovered(*std::move(covered), before, after));
  } else {
    mergeFields(entity, before, after);
  }
  if (entity.priorities(name) == before.priorities) entity.setPriorities(name, after.priorities);
}

Value withinRange(const Field& field, const Value& value) {
  return mapItems(value, [&](const Value& item) {
    if (item.kind() != Value::Kind::number) return item;
    const auto number = item.as<double>();
    return number < field.min || number > field.max ? Value(std::clamp(number, field.min, field.max)) : item;
  });
}

/// Whether it holds something of play's, and so stays when its prefab drops it.
bool isPlays(const TypeInfo& type) { return std::ranges::any_of(type.fields, &Field::playOwns); }

}  // namespace

Value valueOf(const Prefab::Part& part, const Field& field) {
  const Field* own = part.value.type()->findField(field.name);
  return own != nullptr ? own->read(part.value.data()) : field.initial;
}

bool startsFull(const Prefab::Part& part, const Field& field) {
  const Field* limit = field.atMost.empty() ? nullptr : part.value.type()->findField(field.atMost);
  return limit != nullptr && valueOf(part, field) == valueOf(part, *limit);
}

bool isModified(Entity entity, Symbol component, Symbol field) {
  return entity.read(component, field) != entity.base(component, field);
}

bool sameTree(const Prefab& a, const Prefab& b, bool countsLocals) {
  const auto sameChild = [&](const Prefab::Child& x, const Prefab::Child& y) {
    return x.role == y.role && x.count == y.count && x.prefab.name() == y.prefab.name() &&
           sameTree(x.prefab, y.prefab, countsLocals);
  };
  const auto counts = [&](const Prefab::Part& part) { return countsLocals || !part.value.type()->isLocal; };
  const auto isInOther = [&](const Prefab::Part& part) {
    const Prefab::Part* other = b.findPart(part.value.type()->name);
    return !counts(part) || (other != nullptr && sameParts(part, *other));
  };
  return std::ranges::count_if(a.parts(), counts) == std::ranges::count_if(b.parts(), counts) &&
         std::ranges::all_of(a.parts(), isInOther) && std::ranges::equal(a.children(), b.children(), sameChild);
}

void mergeValues(Entity entity, const Prefab& before, const Prefab& after) {
  for (const Prefab::Part& part : before.parts()) {
    const Symbol name = part.value.type()->name;
    if (after.findPart(name) != nullptr || isPlays(*part.value.type())) continue;
    // One with a duration was attached by the game, over the prefab's.
    if (entity.timeLeft(name)) {
      setCovered(entity, name, std::nullopt);
    } else {
      entity.removeComponent(name);
    }
  }
  for (const Prefab::Part& part : after.parts()) {
    const Symbol name = part.value.type()->name;
    if (const Prefab::Part* old = before.findPart(name)) {
      if (!sameParts(*old, part)) mergeComponent(entity, *old, part);
    } else if (!entity.hasComponent(name) || entity.timeLeft(name)) {
      attachWithPriorities(entity, part.value, {}, part.priorities);
      entity.setPriorities(name, part.priorities);  // One that was there keeps its own otherwise.
    }
  }
}

std::vector<Instance> playedComponents(Entity entity, const Prefab& before, const Prefab& after) {
  std::vector<Instance> played;
  for (const Prefab::Part& part : after.parts()) {
    const TypeInfo& type = *part.value.type();
    const Prefab::Part* old = before.findPart(type.name);
    if (old == nullptr || !entity.hasComponent(type.name)) continue;
    Instance value = part.value;
    bool isPlayed = false;
    for (const Field& field : type.fields) {
      const Value own = entity.base(type.name, field.name);
      if (!field.playOwns && own == startingValue(entity, *old, field)) continue;
      value.set(field.name, own);
      isPlayed = true;
    }
    if (!isPlayed) continue;
    lang::keepWithinLimits(type, value.data(), {});
    played.push_back(std::move(value));
  }
  return played;
}

void carryOver(Entity entity, const Prefab& prefab, Entity successor) {
  const auto rest = [](std::optional<double> left) { return left ? std::optional(std::max(*left, 0.0)) : left; };
  for (const TypePtr& type : entity.components()) {
    if ((prefab.findPart(type->name) != nullptr && !isPlays(*type)) || successor.hasComponent(type->name)) continue;
    Instance copy(type);
    for (const Field& field : type->fields) copy.set(field.name, entity.base(type->name, field.name));
    attachWithPriorities(successor, copy, rest(entity.timeLeft(type->name)), entity.priorities(type->name));
  }
  if (const std::optional<double> left = rest(entity.timeLeft())) successor.destroyAfter(*left);
}

void redirectHandles(Entity entity, const std::map<Handle, Handle>& successors) {
  for (const TypePtr& type : entity.components()) {
    for (const Field& field : type->fields) {
      if (!field.type->contains(FieldType::Kind::entity)) continue;
      const Value own = entity.read(type->name, field.name);
      const Value value = withHandles(own, [&](Handle handle) {
        const auto found = successors.find(handle);
        return found != successors.end() ? found->second : handle;
      });
      if (value != own) entity.write(type->name, field.name, value);
    }
  }
}

void keepWithinRanges(Entity entity, const TypeInfo& type) {
  for (const Field& field : type.fields) {
    if (!std::isfinite(field.min) && !std::isfinite(field.max) && field.atMost.empty()) continue;
    if (!entity.hasComponent(type.name)) return;
    const Value own = entity.base(type.name, field.name);
    // Hits and heals may well have taken the base of a pool that has modifiers past its range.
    if (!field.atMost.empty() && isModified(entity, type.name, field.name)) continue;
    const Value value = withinRange(field, withinLimit(entity, type.name, field, own));
    if (value != own) entity.write(type.name, field.name, value);
  }
}

}  // namespace rondel::detail
