#include "balance/fingerprint.hpp"

#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/prefabs/detail/explanation.hpp>
#include <rondel/prefabs/detail/text.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

/// Whether an object's keys are the format's, or the user's own, of which one may well be "doc"; and those inside it
/// too.
enum class Keys : std::uint8_t { words, names, allNames };

/// A definition without what changes no result: docs, and the order of keys.
Value essenceOf(const Value& value, Keys keys = Keys::words) {
  const Keys inner = keys == Keys::allNames ? keys : Keys::words;
  if (value.kind() == Value::Kind::list) {
    Value::List items = value.items();
    for (Value& item : items) item = essenceOf(item, inner);
    return items;
  }
  if (value.kind() != Value::Kind::map) return value;
  Value::Map entries;
  for (const auto& [key, item] : value.entries()) {
    const std::string word = keys != Keys::words ? "" : folded(key);
    if (word != "doc")
      entries.emplace_back(key, essenceOf(item, word == "fields" || word == "default" ? Keys::names : inner));
  }
  return sortedMap(std::move(entries));
}

Value valueOf(const Field& field) { return Value::List{field.initial, field.min, field.max}; }

Value valueOf(const TypeInfo& type) {
  Value::Map fields;
  for (const Field& field : type.fields) fields.emplace_back(field.name.view(), valueOf(field));
  Value::List handlers;
  for (const HandlerInfo& handler : type.handlers)
    handlers.emplace_back(Value::List{handler.keyword, handler.priority, handler.always});
  return Value::List{essenceOf(type.definition), sortedMap(std::move(fields)), handlers};
}

Value valueOf(const Prefab& prefab) {
  Value::Map components;
  for (const auto& [value, priorities] : prefab.parts()) {
    Value::Map fields;
    for (const Field& field : value.type()->fields) fields.emplace_back(field.name.view(), field.read(value.data()));
    for (const Priority& moved : priorities) fields.emplace_back('$' + moved.keyword.str(), moved.priority);
    components.emplace_back(value.type()->name.view(), sortedMap(std::move(fields)));
  }
  for (const auto& [child, role, count] : prefab.children())
    components.emplace_back(formatted("${}", components.size()),
                            Value::List{child.name(), role, count, valueOf(child)});
  return components;
}

}  // namespace

std::string fingerprintOf(const Prefab& prefab) { return formatted("{:016x}", Name(toJson(valueOf(prefab))).hash()); }

std::string fingerprintOf(const Library& library) {
  const Registry& registry = library.registry();
  // Raised whenever the same files give other results, so that the shards of two such releases do not merge.
  constexpr int runtimeRevision = 2;
  Value::Map all{{"runtime", runtimeRevision}};
  for (const TypePtr& type : registry.components()) all.emplace_back("component " + type->name.str(), valueOf(*type));
  for (const EventInfo& event : registry.events()) {
    for (const Field& extra : event.extras)
      all.emplace_back(formatted("extra {} {}", event.keyword.view(), extra.name.view()), valueOf(extra));
  }
  for (const Prefab& prefab : registry.prefabs())
    all.emplace_back(formatted("prefab {}", prefab.name()), valueOf(prefab));
  for (const RuleWord& word : ruleWords(registry)) {
    const bool isTable = word.kind == RuleWord::Kind::table;
    if (word.compiled || !word.definition.isNull())
      all.emplace_back((isTable ? "table " : "function ") + word.name.str(),
                       essenceOf(word.definition, isTable ? Keys::allNames : Keys::words));
  }
  if (const std::optional<Prefab>& world = worldOf(library)) all.emplace_back("world", valueOf(*world));
  return formatted("{:016x}", Name(toJson(sortedMap(std::move(all)))).hash());
}

}  // namespace rondel::detail
