#include "values/value_reader.hpp"

#include <algorithm>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {

namespace {
using Kind = FieldType::Kind;
}

std::optional<Handle> parseHandle(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto slot = parseExactly<std::uint32_t>(text.substr(0, colon));
  const auto generation = parseExactly<std::uint32_t>(text.substr(colon + 1));
  return slot && generation ? std::optional(Handle{*slot, *generation}) : std::nullopt;
}

NameScope scopeOfValues(const EventInfo* event) {
  return {NameKind::value, event != nullptr ? event->keyword : Symbol()};
}

Names valueNames(const EventInfo* event) {
  Names names;
  if (event == nullptr) return names;
  if (event->payload) {
    for (const Field& field : event->payload->fields) names.add(field.name.view());
  }
  for (const Field& extra : event->extras) names.add(extra.name.view());
  return names;
}

const Field* matchField(const Reader& reader, const TypeInfo& type, std::string_view typed, Place place) {
  const NameScope scope{NameKind::field, type.name};
  if (const Field* exact = type.findField(typed)) {
    reader.report().mention(scope, typed, place);
    return exact;
  }
  Names names;
  for (const Field& field : type.fields) names.add(field.name.view());
  if (const auto found = reader.lookUp(typed, place, names, scope)) return &type.fields[*found];
  if (typed.starts_with('$') || folded(typed) == "priority") names.add("$priority");
  reader.report().unknown(
      typed, place,
      formatted("{} has no field {}{}", type.name.view(), quote(typed), spellingHint(typed, names.all())));
  return nullptr;
}

Value defaultsOf(const TypeInfo& type) {
  Value::Map entries;
  for (const Field& field : type.fields) entries.emplace_back(field.name.view(), field.initial);
  return entries;
}

std::string faultAs(const Field& field, const FieldType& type, const Value& value) {
  if (&type == field.type) return field.fault(value);
  return Field{{.min = field.min, .max = field.max, .choices = field.choices}, field.name, &type}.fault(value);
}

std::optional<Value> ValueReader::read(Json json, const Field& field, const FieldType& type) const {
  return readTree(json, field, type, true);
}

std::optional<Value> ValueReader::readAny(Json json, const Field& field, const FieldType& type) const {
  return readTree(json, field, type, false);
}

std::optional<std::uint32_t> ValueReader::entity(std::string_view name, Place place) const {
  const std::size_t mark = name.rfind('#');
  if (entities_->allowsHandles && mark != std::string_view::npos && !entities_->names.find(name)) {
    if (const std::optional<Handle> handle = parseHandle(name.substr(mark + 1))) return entities_->add(name, *handle);
  }
  // Of `boss/left`, only the first part is a name that a step has bound.
  const std::optional<std::size_t> known = entities_->names.find(name);
  const NameScope scope = inFileOf(place, NameKind::entity);
  if (known && entities_->children.contains(static_cast<std::uint32_t>(*known))) {
    (void)entity(name.substr(0, name.rfind('/')), place);
    return static_cast<std::uint32_t>(*known);
  }
  if (const auto found = reader_.lookUp(name, place, entities_->names, scope))
    return static_cast<std::uint32_t>(*found);
  if (const std::size_t slash = name.rfind('/');
      entities_->allowsHandles && slash != std::string_view::npos && std::ranges::count(name, '/') <= 256) {
    const std::optional<std::uint32_t> parent = entity(name.substr(0, slash), place);
    if (!parent) return std::nullopt;
    words_->note(roleVocabulary, name.substr(slash + 1), place);
    const std::uint32_t added = entities_->add(name);
    entities_->children.emplace(added, std::pair(*parent, Symbol(name.substr(slash + 1))));
    return added;
  }
  report().error(place, formatted("no earlier step binds the name {} with \"as\"{}", quote(name),
                                  report().hint(name, entities_->names.all())));
  return std::nullopt;
}

std::optional<Value> ValueReader::readTree(Json json, const Field& field, const FieldType& type, bool ranged) const {
  const std::size_t errors = report().errors();
  Value value;
  if (type.kind == Kind::optional) return json.isNull() ? value : readTree(json, field, *type.item, ranged);
  if (type.kind == Kind::record) {
    if (!reader_.isObject(json, field.name.view())) return std::nullopt;
    value = readRecord(json, type.record(), ranged);
    const std::string fault = ranged && report().errors() == errors ? faultAs(field, type, value) : "";
    if (!fault.empty()) report().error(json.place(), formatted("{} {}", field.name.view(), fault));
  } else if (type.kind == Kind::list) {
    if (!reader_.isList(json, field.name.view())) return std::nullopt;
    Value::List items;
    for (const Json item : json) items.push_back(readTree(item, field, *type.item, ranged).value_or(Value()));
    if (type.fixedSize && items.size() != *type.fixedSize)
      report().error(json.place(), formatted("{} must have exactly {} items, not {}", field.name.view(),
                                             *type.fixedSize, items.size()));
    value = std::move(items);
  } else if (type.kind == Kind::map) {
    if (!reader_.isObject(json, field.name.view())) return std::nullopt;
    Value::Map entries;
    for (const Json member : json) {
      noteKey(json, member, field);
      entries.emplace_back(member.key(), readTree(member, field, *type.item, ranged).value_or(Value()));
    }
    value = sortedMap(std::move(entries));
  } else if (const std::optional<Value> leaf = readLeaf(json, field, type)) {
    value = *leaf;
    const std::string fault = ranged ? faultAs(field, type, value) : "";
    if (!fault.empty()) report().error(json.place(), formatted("{} {}", field.name.view(), fault));
  }
  return report().errors() == errors ? std::optional(value) : std::nullopt;
}

Value ValueReader::readRecord(Json json, const TypeInfo& type, bool ranged) const {
  Value::Map entries = defaultsOf(type).entries();
  const auto indexOf = [&](const Field* field) { return static_cast<std::size_t>(field - type.fields.data()); };
  std::vector<Json> given(entries.size());
  for (const Json member : json) {
    const Field* field = matchField(reader_, type, member.key(), member.keyPlace());
    if (field == nullptr) continue;
    if (const Json earlier = std::exchange(given[indexOf(field)], member))
      reader_.duplicate(member, field->name.view(), earlier.keyPlace());
    entries[indexOf(field)].second = readTree(member, *field, *field->type, ranged).value_or(Value());
  }
  for (const Field& field : type.fields) {
    if (!given[indexOf(&field)] && !field.follows.empty())
      entries[indexOf(&field)].second = entries[indexOf(type.findField(field.follows))].second;
  }
  return entries;
}

std::optional<Value> ValueReader::readLeaf(Json json, const Field& field, const FieldType& type) const {
  const std::string_view what = field.name.view();
  if (type.kind == Kind::boolean) return reader_.boolean(json, what);
  if (type.isNumber() || (type.kind == Kind::choice && field.choices.empty())) return reader_.number(json, what);
  if (type.kind == Kind::entity) {
    if (json.isNull()) return Handle{};
    if (!json.isText()) reader_.mismatch(json, what, "an entity's name, or null");
    const auto name = json.isText() ? entity(json.text(), json.place()) : std::nullopt;
    return name ? std::optional<Value>(Handle{*name, 1}) : std::nullopt;
  }

  const std::optional<std::string_view> text = reader_.text(json, what);
  if (!text) return std::nullopt;
  if (type.kind == Kind::choice || (type.kind == Kind::symbol && !field.choices.empty())) {
    Names choices;
    for (const Choice& choice : field.choices) choices.add(choice.name.view());
    const auto chosen = reader_.match(*text, json.place(), choices, what, {NameKind::choice, field.choicesName});
    return chosen ? std::optional<Value>(field.choices[*chosen].name) : std::nullopt;
  }
  words_->note(field.vocabulary, *text, json.place());
  if (NameLog* log = report().log) log->mentionText(*text, json.place(), field);
  if (field.namesPrefab && !text->empty()) words_->prefabNames.emplace_back(*text, json.place());
  return type.kind == Kind::symbol ? Value(Symbol(*text)) : Value(*text);
}

}  // namespace rondel::detail
