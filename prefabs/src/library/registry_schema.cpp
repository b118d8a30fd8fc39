// The parts of the JSON Schema that tell of the registered components and keywords.

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/description.hpp>

#include "format.hpp"
#include "library/schema_parts.hpp"

namespace rondel::detail::schema {
namespace {

using Kind = FieldType::Kind;

Map fieldSchema(const Field& field, const Map& schema) {
  Map described =
      documented(field.doc + (field.follows.empty() ? "" : " By default, " + field.follows.str() + "."), schema);
  if (field.follows.empty()) described.emplace_back("default", field.initial);
  return described;
}

Map propertiesOf(const TypeInfo& type, Map (*schemaOf)(const Field&, const FieldType&)) {
  Map properties;
  for (const Field& field : type.fields)
    properties.emplace_back(field.name.view(), fieldSchema(field, schemaOf(field, *field.type)));
  return properties;
}

Map valueSchema(const Field& field, const FieldType& type) {
  if (type.kind == Kind::record) return closed(propertiesOf(type.record(), valueSchema));
  if (type.kind == Kind::optional) return anyOf({valueSchema(field, *type.item), typed("null")});
  if (type.fixedSize)
    return with(listOf(valueSchema(field, *type.item)), {{"minItems", *type.fixedSize}, {"maxItems", *type.fixedSize}});
  if (type.kind == Kind::list) return listOf(valueSchema(field, *type.item));
  if (type.kind == Kind::map) return mapOf(valueSchema(field, *type.item));
  if (type.kind == Kind::boolean) return typed("boolean");
  if (type.kind == Kind::entity) return {{"type", List{"string", "null"}}};
  if (type.kind == Kind::string || (type.kind == Kind::symbol && field.choices.empty())) return typed("string");
  if (!field.choices.empty()) {
    List names;
    for (const Choice& choice : field.choices) names.emplace_back(choice.name);
    return {{"enum", names}};
  }
  const bool whole = type.kind == Kind::integer || type.kind == Kind::choice;
  Map schema = typed(whole ? "integer" : "number");
  const Value min = whole && field.min < static_cast<double>(type.lowest) ? Value(type.lowest) : Value(field.min);
  const Value max = whole && field.max > static_cast<double>(type.highest) ? Value(type.highest) : Value(field.max);
  if (std::isfinite(min.as<double>())) schema.emplace_back("minimum", min);
  if (std::isfinite(max.as<double>())) schema.emplace_back("maximum", max);
  return schema;
}

Map editSchema(const Field& field, const FieldType& type) {
  if (type.kind == Kind::map) return mapOf(anyOf({editSchema(field, *type.item), typed("null")}));
  if (type.kind == Kind::record) return closed(propertiesOf(type.record(), editSchema));
  if (type.kind == Kind::optional) return anyOf({editSchema(field, *type.item), typed("null")});
  Map value = valueSchema(field, type);
  if (type.kind == Kind::list) {
    const Map items = listOf(valueSchema(field, *type.item));
    return anyOf({value, closed({{"$append", items}, {"$remove", items}})});
  }
  return type.isNumber() ? anyOf({value, reference("arithmetic")}) : value;
}

/// Says that where `key` is `name`, `dependent` must fit `schema`.
Map where(const char* key, Symbol name, const char* dependent, const Map& schema) {
  return {{"if", Map{{"properties", Map{{key, Map{{"const", name}}}}}, {"required", List{key}}}},
          {"then", Map{{"properties", Map{{dependent, schema}}}}}};
}

/// Adds the spellings of a name that have one letter too many or too few inside it, or two swapped, as patterns.
void addSlips(const std::string& name, std::vector<std::string>& patterns) {
  const auto isPlain = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  if (name.size() < 4 || !std::ranges::all_of(name, isPlain)) return;
  for (std::size_t at = 1; at + 1 < name.size(); ++at) {
    patterns.push_back(name.substr(0, at) + name[at + 1] + name[at] + name.substr(at + 2));
    if (name.size() == 4) continue;  // Too many other words are that near.
    patterns.push_back(name.substr(0, at) + name.substr(at + 1));
    patterns.push_back(name.substr(0, at + 1) + "[a-z]" + name.substr(at + 1));
  }
}

}  // namespace

Map componentSchema(const TypeInfo& type) {
  Map properties = propertiesOf(type, editSchema);
  Map movable;
  for (const HandlerInfo& handler : type.handlers) {
    if (handler.pass || !priorityFault(type, handler.keyword).empty()) continue;
    movable.emplace_back(handler.keyword.view(), with(typed("integer"), {{"default", handler.priority}}));
  }
  if (!movable.empty())
    properties.emplace_back("$priority", documented("Moves a handler. Higher runs first.", closed(movable)));
  Map schema = documented(type.doc, closed(properties));
  std::ranges::find(schema, "type", &Map::value_type::first)->second = List{"object", "null"};
  return schema;
}

Map stepSchema(const Registry& registry) {
  List components;
  List keywords;
  List conditions;
  for (const TypePtr& type : registry.components()) {
    components.emplace_back(type->name);
    conditions.emplace_back(
        where("attach", type->name, "with", reference("component-" + std::to_string(components.size()))));
  }
  for (const EventInfo& event : registry.events()) {
    keywords.emplace_back(event.keyword);
    Map values;
    for (const auto* fields : {event.payload ? &event.payload->fields : nullptr, &event.extras}) {
      if (fields == nullptr) continue;
      for (const Field& field : *fields)
        values.emplace_back(field.name.view(), fieldSchema(field, valueSchema(field, *field.type)));
    }
    conditions.emplace_back(where("dispatch", event.keyword, "data", {{"properties", values}}));
  }

  const Map name = documented("A name that an earlier step bound.", typed("string"));
  const Map repeats{{"type", "integer"}, {"minimum", 0}, {"maximum", 10'000'000}};
  const Map seconds{{"type", "number"}, {"minimum", 0}};
  const Map component{{"type", "string"}, {"examples", components}};
  const auto step = [](const char* verb, const char* doc, const Map& subject, const Map& others = {},
                       const char* needs = nullptr) {
    const Map properties = with({{verb, documented(doc, subject)}, {"doc", typed("string")}}, others);
    return closed(properties, needs != nullptr ? List{verb, needs} : List{verb});
  };
  return with(
      anyOf({
          step("spawn", "A prefab's name, or an object of components.",
               anyOf({typed("string"), reference("components")}),
               {{"as", documented("A name for it.", typed("string"))},
                {"with", reference("components")},
                {"count", repeats},
                {"parent", name},
                {"children", reference("children")},
                {"kind", typed("string")}}),
          step("dispatch", "A keyword.", {{"type", "string"}, {"examples", keywords}},
               {{"to", name}, {"data", typed("object")}, {"times", repeats}}, "to"),
          step("update", "Seconds to pass, in one update.", seconds, {{"times", repeats}}),
          step("advance", "Seconds to pass, in updates that end just when something is due.", seconds,
               {{"times", repeats}}),
          step("do", "Statements of the rule language, with the scenario's names as entities.", reference("statements"),
               {{"with", mapOf(name)}}),
          step("check", "A condition that must hold.", typed("string"), {{"with", mapOf(name)}}),
          step("repeat", "Steps to run again and again.", listOf(reference("step")),
               {{"times", repeats},
                {"until", documented("A condition that ends it, tested before each round.", typed("string"))}}),
          step("attach", "A component.", component, {{"to", name}, {"with", typed("object")}, {"for", seconds}}, "to"),
          step("remove", "A component, if it is there.", component, {{"from", name}}, "from"),
          step("destroy", "A name that an earlier step bound.", typed("string")),
          step("save", "A label to keep the world's state under.", typed("string")),
          step("restore", "A label that an earlier step saved.", typed("string")),
          step("load", "The path of a save file, or its contents.", anyOf({typed("string"), typed("object")})),
          step("set", "Fields, such as hero.Life.health, and their new values.", typed("object")),
          step("expect", "Paths, such as hero.Life.health or event.dealt, and their values.", typed("object")),
      }),
      {{"allOf", conditions}});
}

Map componentNameSchema(const Registry& registry) {
  List names;
  std::vector<std::string> slips;
  for (const TypePtr& type : registry.components()) {
    names.emplace_back(type->name);
    addSlips(type->name.str(), slips);
  }
  if (slips.empty()) return {};
  return anyOf({Map{{"enum", names}}, Map{{"not", Map{{"pattern", "^(" + joined(slips, "|") + ")$"}}}}});
}

}  // namespace rondel::detail::schema
