#include "values/value_reader.hpp"

#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"

namespace rondel::detail {

using Kind = FieldType::Kind;

std::optional<Handle> parseHandle(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto slot = parseExactly<std::uint32_t>(text.substr(0, colon));
  const auto generation = parseExactly<std::uint32_t>(text.substr(colon + 1));
  return slot && generation ? std::optional(Handle{*slot, *generation}) : std::nullopt;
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
  if (const auto found = reader_.lookUp(name, place, entities_->names)) return static_cast<std::uint32_t>(*found);
  report().error(place, formatted("no earlier step binds the name {} with \"as\"{}", quote(name),
                                  report().hint(name, entities_->names.all())));
  return std::nullopt;
}

std::optional<Value> ValueReader::readTree(Json json, const Field& field, const FieldType& type, bool ranged) const {
  const std::size_t errors = report().errors();
  Value value;
  if (type.kind == Kind::list) {
    if (!reader_.isList(json, field.name.view())) return std::nullopt;
    Value::List items;
    for (const Json item : json) items.push_back(readTree(item, field, *type.item, ranged).value_or(Value()));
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
  if (type.kind == Kind::choice) {
    Names choices;
    for (const Choice& choice : field.choices) choices.add(choice.name.view());
    const auto chosen = reader_.match(*text, json.place(), choices, what);
    return chosen ? std::optional<Value>(field.choices[*chosen].name) : std::nullopt;
  }
  words_->note(field.vocabulary, *text, json.place());
  return type.kind == Kind::symbol ? Value(Symbol(*text)) : Value(*text);
}

}  // namespace rondel::detail
