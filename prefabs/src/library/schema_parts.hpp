#pragma once

// The pieces that a JSON Schema is put together from.

#include <rondel/core/registry.hpp>

namespace rondel::detail::schema {

using Map = Value::Map;
using List = Value::List;

inline Map typed(const char* type) { return {{"type", type}}; }
inline Map reference(std::string_view name) { return {{"$ref", "#/definitions/" + std::string(name)}}; }
inline Map anyOf(List choices) { return {{"anyOf", std::move(choices)}}; }
inline Map listOf(Map item) { return {{"type", "array"}, {"items", std::move(item)}}; }
inline Map mapOf(Map item) { return {{"type", "object"}, {"additionalProperties", std::move(item)}}; }
inline Map oneOrMany(const Map& item) { return anyOf({item, listOf(item)}); }

inline Map with(Map schema, const Map& more) {
  schema.insert(schema.end(), more.begin(), more.end());
  return schema;
}

inline Map documented(std::string_view doc, const Map& schema) {
  // In draft 7, a $ref hides all that stands beside it.
  const bool isRef = !schema.empty() && schema.front().first == "$ref";
  return doc.empty() ? schema : with({{"description", doc}}, isRef ? Map{{"allOf", List{schema}}} : schema);
}

inline Map closed(Map properties, List required = {}) {
  Map schema{{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
  if (!required.empty()) schema.emplace_back("required", std::move(required));
  return schema;
}

// registry_schema.cpp has those that depend on what is registered.

/// A prefab's edits to the component.
Map componentSchema(const TypeInfo& type);
Map stepSchema(const Registry& registry);
/// A component that the schema does not know may be defined in any other file, so only a slip for a known one is
/// marked.
Map componentNameSchema(const Registry& registry);

}  // namespace rondel::detail::schema
