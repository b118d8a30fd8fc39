#pragma once

// Carries values between a rule's cells and fields of any C++ type.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "rules/vm/program.hpp"
#include "rules/vm/run_stack.hpp"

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

/// Free text that a rule has read, such as a `std::string`. Interning it would keep it for good, so its cell gets a
/// `Symbol` that points to a copy, which lasts until the rule ends. Symbols compare by their text, so it does as any
/// other.
class TextCopies {
 public:
  Symbol add(std::string_view text);
  Symbol add(const Value& text);
  /// What to store of a cell's text: never one of these symbols.
  [[nodiscard]] Value lasting(Symbol text) const;

 private:
  struct Copy {
    std::string text{};
    Name name = "";
  };

  RunStack<std::unique_ptr<Copy>> copies_;
};

/// Brings down each field that is above its limit; if `lowered` is given, only those that it limits, and theirs in
/// turn.
void keepWithinLimits(const TypeInfo& type, void* object, Symbol lowered);

/// A null `object` gives zero, false, empty or null.
void loadMember(const Field& field, const void* object, std::byte* cell, TextCopies& texts);
/// `value` must outlive the statement, if it is a list or a map.
void loadValue(const Field& field, const Value& value, std::byte* cell, TextCopies& texts);

/// A cell as a value for the member, within its range. `object` has its limit, if it has one.
/// Throws `Error` for a number that is not finite, or a fraction for an integer.
Value valueFor(const RuleMember& member, const void* object, const std::byte* cell, const TextCopies& texts);

inline void storeMember(const RuleMember& member, void* object, const std::byte* cell, const TextCopies& texts) {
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
  field.write(object, valueFor(member, object, cell, texts));
}

std::optional<double> findIn(Collection collection, Symbol key);

}  // namespace rondel::detail
