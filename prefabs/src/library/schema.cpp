// The JSON Schema of the file format.

#include <rondel/core/detail/stat_support.hpp>
#include <rondel/prefabs/files.hpp>
#include <rondel/prefabs/schema.hpp>

#include "library/file_set.hpp"
#include "library/schema_parts.hpp"

namespace rondel::detail::schema {
namespace {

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
  return documented(doc, {{"enum", List(scopeWords.begin(), scopeWords.end())}});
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

Map fileSchema(const Registry& registry) {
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
      {"version", Map{{"type", "integer"}, {"minimum", 1}, {"maximum", formatVersion}}},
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
  return with(with(heading, file), rest);
}

}  // namespace
}  // namespace rondel::detail::schema

std::string rondel::jsonSchema(const Registry& registry) {
  return toJson(detail::schema::fileSchema(registry), 4) + '\n';
}
