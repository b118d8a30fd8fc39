#include "field_path.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/numbers.hpp>

#include "format.hpp"

namespace rondel::c {
namespace {

std::size_t indexIn(std::string_view key) { return detail::parseExactly<std::size_t>(key).value_or(std::string::npos); }

Value replaced(const Value& whole, std::span<const std::string> keys, const Value& part) {
  if (keys.empty()) return part;
  if (whole.kind() == Value::Kind::list) {
    Value::List items = whole.items();
    const std::size_t index = indexIn(keys.front());
    if (index >= items.size())
      throw Error(formatted("there is no item {} in a list of {}", keys.front(), items.size()));
    items[index] = replaced(items[index], keys.subspan(1), part);
    return items;
  }
  Value::Map entries = whole.entries();
  auto entry = std::ranges::find(entries, keys.front(), &Value::Map::value_type::first);
  if (entry == entries.end()) entry = entries.emplace(entry, keys.front(), Value());
  entry->second = replaced(entry->second, keys.subspan(1), part);
  if (entry->second.isNull()) entries.erase(entry);
  return entries;
}

}  // namespace

std::vector<std::string> FieldPath::keysIn(const Field& field, std::string_view rest) {
  using Kind = FieldType::Kind;
  std::vector<std::string> keys;
  for (const FieldType* type = field.type; !rest.empty();) {
    if (type->kind == Kind::optional) type = type->item;
    // The last key of a map may have dots, as the name of a stat has.
    const bool isLast = type->kind == Kind::map && type->item->item == nullptr && type->item->kind != Kind::record;
    const std::string& key = keys.emplace_back(rest.substr(0, isLast ? rest.size() : rest.find('.')));
    rest.remove_prefix(std::min(key.size() + 1, rest.size()));
    if (type->kind == Kind::list ? indexIn(key) == std::string::npos
                                 : type->kind != Kind::map && type->kind != Kind::record)
      throw Error(formatted("{} is {}, which has no part {}", field.name.view(), type->str(), detail::quote(key)));
    type = type->kind == Kind::record ? type->record().field(key).type : type->item;
  }
  return keys;
}

std::string FieldPath::name() const {
  return keys.empty() ? field->name.str() : formatted("{}.{}", field->name.view(), joined(keys, "."));
}

Value FieldPath::partOf(const Value& whole) const {
  const Value* part = &whole;
  for (const std::string& key : keys) {
    const bool isList = part->kind() == Value::Kind::list;
    part = !isList ? part->find(key) : indexIn(key) < part->items().size() ? &part->items()[indexIn(key)] : nullptr;
    if (part == nullptr) return {};
  }
  return *part;
}

Value FieldPath::replacedIn(const Value& whole, const Value& part) const { return replaced(whole, keys, part); }

}  // namespace rondel::c
