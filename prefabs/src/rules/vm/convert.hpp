#pragma once

// Carries values between cells and fields of any C++ type, and between cells and `Value`s.

#include "rules/vm/cell.hpp"
#include "rules/vm/type.hpp"

namespace rondel::detail::lang {

/// `type` is the field's own, or that of an item in it.
Cell load(const Field& field, const FieldType& type, const void* member, Arena& arena);
/// `value` with each number within its range. Throws `Fault` for what the field cannot hold: a number that is not
/// finite, a fraction for an integer, a word that is none of its choices, or the wrong count for an array.
Cell fitted(const Field& field, const FieldType& type, Cell value, Arena& arena);
double fitted(const Field& field, const FieldType& type, double number);
/// The value must have been fitted.
void store(const Field& field, const FieldType& type, void* member, Cell value, const Arena& arena);
/// Stores fitted items at the end of a list. Throws `Fault` past `longestList`.
void append(const Field& field, const FieldType& type, void* member, Cell items, const Arena& arena);

/// What a `Shared<>` holds, or else the member itself. It moves `type` along.
void* opened(const FieldType*& type, void* member, bool edits);

/// Brings down each field that is above its limit; if `lowered` is given, only those that it limits, and theirs in
/// turn. Returns whether any was.
bool keepWithinLimits(const TypeInfo& type, void* object, Symbol lowered);

/// Null gives zero. Throws `Error` for a value of another type.
Cell fromValue(const Value& value, const Type& type, Arena& arena);
/// It takes no more than `mostItems` from all the lists and maps together, and marks where it has left some out.
Value toValue(Cell cell, const Type& type, const Arena& arena, std::size_t mostItems = longestList);

/// Sorts the keys and values of a new map.
void sortEntries(Cell map, Arena& arena);

}  // namespace rondel::detail::lang
