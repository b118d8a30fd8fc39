#include "online/fingerprint.hpp"

#include <algorithm>
#include <map>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "online/bytes.hpp"
#include "registry/access.hpp"

namespace rondel {
namespace detail {
namespace {

void writeAll(ByteWriter& out, std::initializer_list<Value> values) {
  for (const Value& value : values) out.value(value);
}

void writeFields(ByteWriter& out, std::span<const Field> fields) {
  out.number(fields.size());
  for (const Field& field : fields) {
    const FieldType& leaf = field.type->leaf();
    writeAll(out, {field.name, field.type->str(), static_cast<int>(leaf.kind), leaf.lowest, leaf.highest, field.initial,
                   field.min, field.max, field.atMost, field.follows, field.missing, field.choices.size()});
    for (const Choice& choice : field.choices) writeAll(out, {choice.name, choice.number});
    if (leaf.kind == FieldType::Kind::record) writeFields(out, leaf.record().fields);
  }
}

void writeRules(ByteWriter& out, const TypeInfo& type) {
  writeAll(out, {type.name, type.definition, type.handlers.size(), type.modifiers.size()});
  for (const HandlerInfo& handler : type.handlers)
    writeAll(out, {handler.keyword, handler.priority, handler.always, static_cast<int>(handler.of), handler.as,
                   handler.pass, handler.sends, handler.every.name});
  for (const ModifierInfo& modifier : type.modifiers) writeAll(out, {statOf(modifier), static_cast<int>(modifier.of)});
}

/// `known` keeps a tree that many prefabs share from being read for each.
std::uint64_t digestOfPrefab(const PrefabData& prefab, std::map<const PrefabData*, std::uint64_t>& known) {
  if (const auto found = known.find(&prefab); found != known.end()) return found->second;
  ByteWriter out;
  out.text(prefab.name.view());
  for (const auto& [component, priorities] : prefab.parts) {
    if (component.type()->isLocal) continue;
    out.value(component.type()->name);
    for (const Field& field : component.type()->fields) out.value(field.read(component.data()));
    for (const Priority& moved : priorities) writeAll(out, {moved.keyword, moved.priority});
  }
  for (const PrefabData::Child& child : prefab.children)
    writeAll(out, {digestOfPrefab(*child.prefab, known), child.role, child.count});
  return known[&prefab] = out.digest();
}

}  // namespace

Agreement::Agreement(const Registry& source) : registry(source) {
  ByteWriter types;
  ByteWriter rules;
  ByteWriter tables;
  for (const TypePtr& type : registry.components()) {
    if (type->isLocal) continue;
    components.push_back(type);
    types.text(type->name.view());
    writeFields(types, type->fields);
    writeRules(rules, *type);
  }
  // Only what files declare, as a keyword that C++ adds may be the view's alone.
  for (const EventInfo& event : registry.events()) {
    if (event.extras.empty()) continue;
    types.text(event.keyword.view());
    writeFields(types, event.extras);
  }
  for (const RuleWord& word : ruleWords(registry)) {
    writeAll(word.kind == RuleWord::Kind::table ? tables : rules, {word.name, word.definition});
    if (word.kind != RuleWord::Kind::stat) continue;
    const auto& stat = *static_cast<const StatRule*>(word.compiled.get());
    writeAll(rules, {static_cast<int>(stat.carry), Value::List(stat.terms.begin(), stat.terms.end())});
  }
  // Summed, as they lie in the order in which they were added.
  std::uint64_t prefabs = 0;
  std::map<const PrefabData*, std::uint64_t> known;
  for (const PrefabEntry& entry : Access::catalog(registry).prefabs->entries)
    prefabs += digestOfPrefab(*entry.data, known);
  digests = {Name(RONDEL_VERSION).hash(), types.digest(), prefabs, rules.digest(), tables.digest()};
}

bool Agreement::follow(const Registry& latest) {
  if (&Access::catalog(latest) == &Access::catalog(registry)) return false;
  const Digests before = digests;
  *this = Agreement(latest);
  return digests != before;
}

}  // namespace detail

std::uint64_t Registry::fingerprint() const {
  detail::ByteWriter out;
  for (const std::uint64_t digest : detail::Agreement(*this).digests) out.fixed(digest);
  return out.digest();
}

}  // namespace rondel
