#include <algorithm>
#include <cmath>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <rondel/core/prefab.hpp>
#include <rondel/prefabs/files.hpp>
#include <rondel/prefabs/schema.hpp>

#include "format.hpp"
#include "library/file_set.hpp"

namespace rondel {
namespace {

using Kind = FieldType::Kind;
using Map = Value::Map;
using List = Value::List;

Map typed(const char* type) { return {{"type", type}}; }
Map reference(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }
Map anyOf(List choices) { return {{"anyOf", std::move(choices)}}; }
Map listOf(Map item) { return {{"type", "array"}, {"items", std::move(item)}}; }
Map mapOf(Map item) { return {{"type", "object"}, {"additionalProperties", std::move(item)}}; }
Map oneOrMany(const Map& item) { return anyOf({item, listOf(item)}); }

Map with(Map schema, const Map& more) {
  schema.insert(schema.end(), more.begin(), more.end());
  return schema;
}

Map documented(std::string_view doc, const Map& schema) {
  // In draft 7, a $ref hides all that stands beside it.
  const bool isRef = !schema.empty() && schema.front().first == "$ref";
  return doc.empty() ? schema : with({{"description", doc}}, isRef ? Map{{"allOf", List{schema}}} : schema);
}

Map closed(Map properties, List required = {}) {
  Map schema{{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  if (!required.empty()) schema.emplace_back("required", std::move(required));
  return schema;
}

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

Map componentSchema(const TypeInfo& type) {
  Map properties = propertiesOf(type, editSchema);
  Map movable;
  for (const HandlerInfo& handler : type.handlers) {
    if (handler.pass || !detail::priorityFault(type, handler.keyword).empty()) continue;
    movable.emplace_back(handler.keyword.view(), with(typed("integer"), {{"default", handler.priority}}));
  }
  if (!movable.empty())
    properties.emplace_back("$priority", documented("Moves a handler. Higher runs first.", closed(movable)));
  Map schema = documented(type.doc, closed(properties));
  std::ranges::find(schema, "type", &Map::value_type::first)->second = List{"object", "null"};
  return schema;
}

/// Says that where `key` is `name`, `dependent` must fit `schema`.
Map where(const char* key, Symbol name, const char* dependent, const Map& schema) {
  return {{"if", Map{{"properties", Map{{key, Map{{"const", name}}}}}, {"required", List{key}}}},
          {"then", Map{{"properties", Map{{dependent, schema}}}}}};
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

Map formerNamesSchema() { return documented("Its names in older saves.", oneOrMany(typed("string"))); }

Map patchSchema() { return documented("Changes one that is defined elsewhere.", typed("boolean")); }

Map prefabSchema() {
  return closed({
      {"doc", typed("string")},
      {"extends", documented("A parent, or a list of them. The later parent wins.", oneOrMany(typed("string")))},
      {"abstract", documented("For extending only.", typed("boolean"))},
      {"was", formerNamesSchema()},
      {"patch", documented("Adds these edits to a prefab that is defined elsewhere.", typed("boolean"))},
      {"components",
       documented("Edits, by component. {} attaches one, and null removes an inherited one.", reference("components"))},
      {"children", reference("children")},
  });
}

Map childrenSchema() {
  const Map body = closed({
      {"extends", documented("Its prefab, or a list of them.", oneOrMany(typed("string")))},
      {"as", documented("Its role. An entry that repeats one edits that child.", typed("string"))},
      {"count", documented("How many. 0 removes an inherited one.", {{"type", "integer"}, {"minimum", 0}})},
      {"kind", documented("Its prefab's name, if not the last that it extends.", typed("string"))},
      {"components", reference("components")},
      {"children", reference("children")},
      {"doc", typed("string")},
  });
  return documented("The entities that are spawned with it.", listOf(anyOf({typed("string"), body})));
}

Map scopeSchema(const std::string& doc) {
  return documented(doc, {{"enum", List(detail::scopeWords.begin(), detail::scopeWords.end())}});
}

Map modifierSchema() {
  const Map amount{{"type", List{"number", "string"}}};
  const Map properties{
      {"stat", documented("A number field, as in \"Life.max\".", typed("string"))},
      {"of", scopeSchema("Whose stat it changes.")},
      {"if", documented("A condition.", {{"type", List{"string", "boolean"}}})},
      {"key",
       documented("Of those with the same key, only the greatest bonus and the greatest penalty count.", amount)},
      {"add", documented("Added to the base.", amount)},
      {"increase", documented("These are summed, and 0.5 makes it half as large again.", amount)},
      {"multiply", documented("Each multiplies the result.", amount)},
      {"set", documented("The last takes the place of the result.", amount)},
      {"doc", typed("string")},
  };
  // Any other key may be a term that another file gives the stat.
  return {{"type", "object"}, {"properties", properties}, {"required", List{"stat"}}, {"additionalProperties", amount}};
}

Map statSchema() {
  return closed({
      {"carry",
       documented("What a field that it limits does when it changes.", {{"enum", List{"clamp", "shift", "scale"}}})},
      {"terms", documented("Terms besides add, increase, multiply and set.", oneOrMany(typed("string")))},
      {"formula", documented("Its value, from base and a list for each term.", typed("string"))},
      {"doc", typed("string")},
  });
}

Map declarationSchema() {
  const Map text = typed("string");
  const Map plain = anyOf({Map{{"type", List{"number", "boolean", "string"}}}, listOf(text), listOf(typed("number"))});
  const List types{"number", "flag", "text", "entity", "prefab", "numbers", "texts", "entities", "prefabs"};
  const Map options = closed(
      {{"default", anyOf({plain, mapOf(typed("number")), typed("null")})},
       {"type", documented("A built-in type, or the name of some choices, which goes in [] for a list.",
                           anyOf({Map{{"enum", types}}, text}))},
       {"min", typed("number")},
       {"max", typed("number")},
       {"choices", documented("The only words that it may hold.", oneOrMany(text))},
       {"atMost", documented("Another field, which it may not exceed.", text)},
       {"follows", documented("Another field, whose value is its default.", text)},
       {"missing", documented("For a map: the base of an absent key, which a modifier changes.", typed("number"))},
       {"was", formerNamesSchema()},
       {"playOwns", documented("Whether a rebase or a reload leaves its value alone.", typed("boolean"))},
       {"required", documented("Whether each prefab, attach or dispatch must give it.", typed("boolean"))},
       {"doc", text}});
  List needs;
  for (const char* key : {"default", "type", "choices", "follows"}) needs.emplace_back(Map{{"required", List{key}}});
  return anyOf({plain, with(options, anyOf(needs))});
}

Map choicesSchema() {
  const Map words = oneOrMany(typed("string"));
  return anyOf({words, closed({{"words", words}, {"doc", typed("string")}, {"patch", patchSchema()}}, {"words"})});
}

Map tableSchema() {
  const Map texts = oneOrMany(typed("string"));
  const Map sheet = closed({
      {"$sheet", documented("A CSV or TSV file, relative to this one.", typed("string"))},
      {"key", documented("The column of the rows' keys, or several, which nest.", texts)},
      {"skip", documented("The rows under the header to pass over.", {{"type", "integer"}, {"minimum", 0}})},
      {"text", documented("The columns that are plain text.", texts)},
      {"empty", documented("The marks that stand for no value.", texts)},
      {"patch", patchSchema()},
      {"doc", typed("string")},
  });
  return {{"type", List{"object", "array", "number", "boolean", "string"}},
          {"pattern", R"(\.[cCtT][sS][vV]$)"},
          {"if", Map{{"type", "object"}, {"required", List{"$sheet"}}}},
          {"then", sheet}};
}

Map expectedRangeSchema() {
  const Map end{{"type", List{"number", "boolean", "string"}}};
  return anyOf({end, closed({{"min", end}, {"max", end}, {"doc", typed("string")}})});
}

Map loopSchema() {
  return closed({{"for", documented("A name for each item.", typed("string"))},
                 {"in", documented("A list.", typed("string"))},
                 {"do", reference("statements")},
                 {"doc", typed("string")}},
                {"for", "in", "do"});
}

Map functionSchema() {
  return closed({{"takes", documented("Each parameter, as in \"target: entity\".", oneOrMany(typed("string")))},
                 {"do", reference("statements")},
                 {"returns", documented("Its result. It sees the lets of \"do\".", typed("string"))},
                 {"patch", patchSchema()},
                 {"doc", typed("string")}});
}

Map branchSchema(const Map& more = {}) {
  const Map statements = reference("statements");
  return closed(with({{"if", documented("A condition.", typed("string"))},
                      {"do", statements},
                      {"else", statements},
                      {"doc", typed("string")}},
                     more));
}

Map definitionSchema() {
  const Map rule = branchSchema({
      {"on", documented("The keyword that it handles.", typed("string"))},
      {"every", documented("In place of \"on\": runs once for each full period of this many seconds, or of a field's.",
                           {{"type", List{"number", "string"}}, {"exclusiveMinimum", 0}})},
      {"priority", documented("Higher runs first.", typed("integer"))},
      {"always", documented("Runs even after a stop.", typed("boolean"))},
      {"of", scopeSchema("Whose events it hears.")},
      {"as", documented("An entity value of the event, which stands in for its subject.", typed("string"))},
  });
  const Map common{{"doc", typed("string")},
                   {"was", formerNamesSchema()},
                   {"local", documented("Whether it stays out of hashes, saves and packets.", typed("boolean"))},
                   {"patch", patchSchema()}};
  const auto orNull = [](const Map& schema) { return anyOf({schema, typed("null")}); };
  const Map whole = closed(with(
      common,
      {{"fields", mapOf(reference("declaration"))}, {"rules", listOf(rule)}, {"modifiers", listOf(modifierSchema())}}));
  const Map patch = closed(with(
      common,
      {{"fields", typed("object")}, {"rules", orNull(listOf(rule))}, {"modifiers", orNull(listOf(modifierSchema()))}}));
  return {{"if", Map{{"required", List{"patch"}}}}, {"then", patch}, {"else", whole}};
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

/// A component that the schema does not know may be defined in any other file, so only a slip for a known one is
/// marked.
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

/// A file that includes or defines components may well have one that is nearly a known one.
Map noSlipsInComponents() {
  const Map name = reference("componentName");
  const Map names{{"propertyNames", name}};
  const Map prefab{{"properties", Map{{"components", names}}}};
  const Map step{{"properties", Map{{"spawn", names}, {"attach", name}, {"remove", name}}}};
  return {{"if", anyOf({Map{{"required", List{"include"}}}, Map{{"required", List{"components"}}}})},
          {"else", Map{{"properties",
                        Map{{"prefabs", Map{{"additionalProperties", prefab}}}, {"steps", Map{{"items", step}}}}}}}};
}

/// A parameter's name may stand for any number or flag in a step, so only the steps of other files are held to types.
Map typedStepsUnlessParameters() {
  return {{"if", Map{{"required", List{"parameters"}}}},
          {"else", Map{{"properties", Map{{"steps", listOf(reference("step"))}}}}}};
}

}  // namespace

std::string jsonSchema(const Registry& registry) {
  Map definitions;
  Map components;
  for (const TypePtr& type : registry.components()) {
    // Numbered, as a name would need escaping in a $ref.
    const std::string id = "component-" + std::to_string(components.size() + 1);
    components.emplace_back(type->name.view(), reference(id));
    definitions.emplace_back(id, componentSchema(*type));
  }
  definitions.emplace_back("componentName", componentNameSchema(registry));
  definitions.emplace_back("declaration", declarationSchema());
  definitions.emplace_back("statements", oneOrMany(anyOf({typed("string"), branchSchema(), loopSchema()})));
  definitions.emplace_back("children", childrenSchema());
  definitions.emplace_back("step", stepSchema(registry));
  const Map number = typed("number");
  definitions.emplace_back("components", Map{{"type", "object"},
                                             {"properties", components},
                                             {"additionalProperties", Map{{"type", List{"object", "null"}}}}});
  definitions.emplace_back(
      "arithmetic",
      with(closed({{"$add", documented("Adds to the inherited number, or the default.", number)},
                   {"$multiply", documented("Multiplies the inherited number, or the default.", number)}}),
           {{"minProperties", 1}, {"maxProperties", 1}}));

  const Map file = closed({
      {"$schema", typed("string")},
      {"version", Map{{"type", "integer"}, {"minimum", 1}, {"maximum", detail::formatVersion}}},
      {"doc", typed("string")},
      {"include", documented("Files or folders to load first, relative to this file.", oneOrMany(typed("string")))},
      {"events", documented("New keywords, and extra values on old ones, with their defaults.",
                            mapOf(mapOf(reference("declaration"))))},
      {"components", documented("Components that need no C++.", mapOf(definitionSchema()))},
      {"tables",
       documented("Constants for rules, nested to any depth; or the name of a spreadsheet.", mapOf(tableSchema()))},
      {"choices", documented("Lists of words, by names that serve as types.", mapOf(choicesSchema()))},
      {"position", documented("The fields that distance and within go by, such as Pose.x.",
                              with(listOf(typed("string")), {{"minItems", 2}, {"maxItems", 3}}))},
      {"parameters",
       documented("Constants for the steps and measures, which --set and --sweep change.", typed("object"))},
      {"expect", documented("By measure, the range for its mean in a study.", mapOf(expectedRangeSchema()))},
      {"functions", documented("Functions for rules.", mapOf(functionSchema()))},
      {"stats", documented("How stats work, by names such as Life.max.", mapOf(statSchema()))},
      {"world", documented("Edits to the world entity's components.", reference("components"))},
      {"prefabs", documented("Kinds of unit, by name.", mapOf(prefabSchema()))},
      {"retired", documented("The components, fields (Mana.drain) and prefabs to drop from older saves.",
                             oneOrMany(typed("string")))},
      {"measures", documented("Numbers or flags, worked out when the scenario ends.", mapOf(typed("string")))},
      {"seed", documented("Seeds the world's random generator.", {{"type", "integer"}, {"minimum", 0}})},
      {"steps", documented("What makes this file a scenario.", listOf(anyOf({reference("step"), typed("object")})))},
  });
  // The last two are VS Code's own keywords.
  const Map heading{{"$schema", "http://json-schema.org/draft-07/schema#"},
                    {"title", "Rondel library or scenario"},
                    {"allowComments", true},
                    {"allowTrailingCommas", true}};
  const Map rest{{"allOf", List{noSlipsInComponents(), typedStepsUnlessParameters()}}, {"definitions", definitions}};
  return toJson(with(with(heading, file), rest), 4) + '\n';
}

}  // namespace rondel
