#pragma once

// Carries values between a rule's cells and fields of any C++ type.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "rules/program.hpp"

namespace rondel::detail {

template <class T>
T cellAs(const std::byte* cell) {
  T value;
  std::memcpy(&value, cell, sizeof(T));
  return value;
}

template <class T>
void setCell(std::byte* cell, const T& value) {
  std::memcpy(cell, &value, sizeof(T));
}

/// A null `object` gives zero, false, empty or null.
void loadMember(const Field& field, const void* object, std::byte* cell);
/// `value` must outlive the statement, if it is a list or a map.
void loadValue(const Field& field, const Value& value, std::byte* cell);

/// A cell as a value for the member, within its range. `object` has its limit, if it has one.
/// Throws `Error` for a number that is not finite, or a fraction for an integer.
Value valueFor(const RuleMember& member, const void* object, const std::byte* cell);

inline void storeMember(const RuleMember& member, void* object, const std::byte* cell) {
  const Field& field = member.field;
  auto* const bytes = static_cast<std::byte*>(object);
  const auto isDouble = [](const Field& one) {
    return one.type->kind == FieldType::Kind::float64 && !one.type->shared;
  };
  // Most writes are of a double, and need no `Value`.
  if (isDouble(field) && (!member.limit || isDouble(*member.limit))) {
    const auto number = cellAs<double>(cell);
    if (std::isfinite(number)) {
      const double most = member.limit ? std::min(field.max, cellAs<double>(bytes + member.limit->offset)) : field.max;
      setCell(bytes + field.offset, std::max(std::min(number, most), field.min));
      return;
    }
  }
  field.write(object, valueFor(member, object, cell));
}

std::optional<double> findIn(Collection collection, Symbol key);

}  // namespace rondel::detail
