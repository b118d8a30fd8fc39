#include "record/notation.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/values.hpp>

#include "format.hpp"
#include "handle_text.hpp"

namespace rondel::detail {
namespace {

bool isFinite(const Value& value) {
  bool finite = true;
  mapItems(value, [&](const Value& item) {
    finite = finite && (item.kind() != Value::Kind::number || std::isfinite(item.as<double>()));
    return item;
  });
  return finite;
}

/// A map in a file merges with the default, so the default's other keys must be removed in so many words.
Value overDefault(const Value& value, const Value& initial) {
  if (value.kind() != Value::Kind::map) return value;
  Value::Map entries = value.entries();
  for (auto& [key, item] : entries) {
    if (const Value* old = initial.find(key)) item = overDefault(item, *old);
  }
  for (const auto& entry : initial.entries()) {
    if (value.find(entry.first) == nullptr) entries.emplace_back(entry.first, nullptr);
  }
  return entries;
}

Value declarationOf(const Field& extra) {
  if (extra.type->kind == FieldType::Kind::entity) return Value::Map{{"type", "entity"}};
  Value::Map declaration{{"default", extra.initial}};
  const bool isList = extra.type->kind == FieldType::Kind::list;
  const FieldType& leaf = extra.type->leaf();
  if (extra.namesPrefab) declaration.emplace_back("type", isList ? "prefabs" : "prefab");
  if (isList && leaf.kind != FieldType::Kind::symbol)
    declaration.emplace_back("type", leaf.isNumber() ? "numbers" : "entities");
  Value::List choices;
  for (const Choice& choice : extra.choices) choices.emplace_back(choice.name);
  if (const Symbol name = extra.choicesName; !name.empty())
    declaration.emplace_back("type", isList ? formatted("[{}]", name.view()) : name.str());
  if (!choices.empty() && extra.choicesName.empty()) declaration.emplace_back("choices", std::move(choices));
  if (!extra.atMost.empty()) declaration.emplace_back("atMost", extra.atMost);
  if (!extra.follows.empty()) declaration.emplace_back("follows", extra.follows);
  if (std::isfinite(extra.min)) declaration.emplace_back("min", extra.min);
  if (std::isfinite(extra.max)) declaration.emplace_back("max", extra.max);
  return declaration;
}

}  // namespace

const std::string& Notation::name(Handle entity) {
  const auto [entry, isNew] = names_.try_emplace(entity, "world");
  if (isNew && entity != world_->worldEntity().handle()) {
    std::string kind(world_->entity(entity).prefabName());
    std::ranges::replace(kind, '.', '_');
    entry->second = formatted("{}#{}", kind, handleText(entity));
  }
  return entry->second;
}

Value Notation::value(const Value& value) {
  return mapItems(value, [&](const Value& item) {
    return item.kind() == Value::Kind::entity && item.as<Handle>() ? Value(name(item.as<Handle>())) : item;
  });
}

template <class Read>
Value Notation::fields(const TypeInfo& type, const std::vector<Priority>& priorities, Read read) {
  Value::Map entries;
  for (const Field& field : type.fields) {
    const Value own = read(field);
    if (own != field.initial || field.required || !field.follows.empty())
      entries.emplace_back(field.name.view(), value(overDefault(own, field.initial)));
  }
  Value::Map moved;
  for (const Priority& priority : priorities) moved.emplace_back(priority.keyword.view(), priority.priority);
  if (!moved.empty()) entries.emplace_back("$priority", std::move(moved));
  return entries;
}

Value Notation::component(Entity entity, const TypeInfo& type) {
  return fields(type, entity.priorities(type.name),
                [&](const Field& field) { return entity.base(type.name, field.name); });
}

Value::Map Notation::tree(Entity entity, const char* key) {
  Value::Map components;
  for (const TypePtr& type : entity.components()) components.emplace_back(type->name.view(), component(entity, *type));
  Value::Map all{{key, std::move(components)}, {"kind", entity.prefabName()}};
  Value::List children;
  for (const Entity child : entity.children()) {
    Value::Map entry = tree(child, "components");
    if (!child.role().empty()) entry.emplace_back("as", child.role());
    children.emplace_back(std::move(entry));
  }
  if (!children.empty()) all.emplace_back("children", std::move(children));
  return all;
}

Value::Map Notation::body(const Prefab& prefab) {
  Value::Map components;
  for (const Prefab::Part& part : prefab.parts()) {
    const TypeInfo& type = *part.value.type();
    components.emplace_back(type.name.view(), fields(type, part.priorities, [&](const Field& field) {
                              return field.read(part.value.data());
                            }));
  }
  Value::List children;
  for (const auto& [child, role, count] : prefab.children()) {
    Value::Map entry = body(child);
    entry.insert(entry.end(), {{"kind", child.name()}, {"count", count}});
    if (!role.empty()) entry.emplace_back("as", role);
    children.emplace_back(std::move(entry));
  }
  Value::Map all{{"components", std::move(components)}};
  if (!children.empty()) all.emplace_back("children", std::move(children));
  return all;
}

Value::List Notation::expectations() {
  Value::List steps;
  std::vector<Entity> entities = world_->entities();
  entities.push_back(world_->worldEntity());
  for (const Entity entity : entities) {
    Value::Map paths{{name(entity), true}};
    for (const TypePtr& type : entity.components()) {
      const std::string path = name(entity) + '.' + type->name.str();
      if (type->fields.empty()) paths.emplace_back(path, true);
      for (const Field& field : type->fields) {
        const Value own = entity.read(type->name, field.name);
        if (isFinite(own)) paths.emplace_back(path + '.' + field.name.str(), value(own));
      }
    }
    steps.emplace_back(Value::Map{{"expect", std::move(paths)}});
  }
  return steps;
}

Value::Map Notation::definitions(const Registry& registry) {
  Value::Map prefabs;
  for (const Prefab& prefab : registry.prefabs()) prefabs.emplace_back(prefab.name(), body(prefab));
  Value::Map events;
  for (const EventInfo& event : registry.events()) {
    Value::Map extras;
    for (const Field& extra : event.extras) extras.emplace_back(extra.name.view(), declarationOf(extra));
    if (!extras.empty() || !event.payload) events.emplace_back(event.keyword.view(), std::move(extras));
  }
  Value::Map components;
  for (const TypePtr& type : registry.components()) {
    if (!type->definition.isNull()) components.emplace_back(type->name.view(), type->definition);
  }
  Value::Map all{{"events", std::move(events)}, {"components", std::move(components)}, {"prefabs", std::move(prefabs)}};
  for (const auto& [kind, key] : {std::pair(RuleWord::Kind::table, "tables"),
                                  {RuleWord::Kind::function, "functions"},
                                  {RuleWord::Kind::choices, "choices"},
                                  {RuleWord::Kind::stat, "stats"}}) {
    Value::Map words;
    for (const RuleWord& word : ruleWords(registry)) {
      if (word.kind == kind && !word.definition.isNull()) words.emplace_back(word.name.view(), word.definition);
    }
    if (!words.empty()) all.emplace_back(key, std::move(words));
  }
  if (const RuleWord* position = findPosition(registry)) all.emplace_back("position", position->definition);
  return all;
}

}  // namespace rondel::detail
