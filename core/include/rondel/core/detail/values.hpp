#pragma once

#include <rondel/core/value.hpp>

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

/// A kind as messages call it: "a number", "text".
std::string_view kindName(Value::Kind kind);

}  // namespace rondel::detail
