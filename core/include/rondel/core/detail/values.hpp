#pragma once

#include <rondel/core/field.hpp>

namespace rondel::detail {

/// `value`, with `change(item)` in place of each item in it that is not a list or a map.
template <class Change>
Value mapItems(const Value& value, const Change& change) {
  if (value.kind() == Value::Kind::list) {
    Value::List items = value.items();
    for (Value& item : items) item = mapItems(item, change);
    return items;
  }
  if (value.kind() != Value::Kind::map) return change(value);
  Value::Map entries = value.entries();
  for (auto& entry : entries) entry.second = mapItems(entry.second, change);
  return entries;
}

/// `value`, with `replace(handle)` in place of each handle in it.
template <class Replace>
Value withHandles(const Value& value, const Replace& replace) {
  return mapItems(value, [&](const Value& item) {
    return item.kind() == Value::Kind::entity ? Value(replace(item.as<Handle>())) : item;
  });
}

/// For code that must not intern the text that passes through it.
struct Uninterned {
  static bool isFreeText(const Value& text) { return text.heap_ != nullptr; }
  /// It is good only as long as `name`, which must not be empty.
  static Symbol symbolFor(const Name& name) {
    Symbol symbol;
    symbol.interned_ = &name;
    return symbol;
  }
  /// The name of a text that begins with the letters of `start`, which are not hashed again.
  static Name continued(Name start, std::string_view whole) {
    constexpr std::uint64_t undoesLastFactor = 0xf1de83e19937733d;
    static_assert(Name::hashOf("c", Name::hashOf("ab") * undoesLastFactor) == Name::hashOf("abc"));
    return {whole, Name::hashOf(whole.substr(start.view().size()), start.hash() * undoesLastFactor)};
  }
};

/// As `Field::fault`, for a value that must also be no more than `limit`, that of the field's `atMost`. Null is no
/// limit.
std::string faultWithin(const Field& field, const Value& value, const Value& limit);

/// A kind as messages call it: "a number", "text".
std::string_view kindName(Value::Kind kind);

}  // namespace rondel::detail
