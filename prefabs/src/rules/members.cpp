#include "rules/members.hpp"

#include <rondel/core/detail/values.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

using Kind = FieldType::Kind;

bool holdsNumber(const Field& field) {
  return field.type->isNumber() || (field.type->kind == Kind::choice && field.choices.empty());
}

Value numberFor(const RuleMember& member, const void* object, double number) {
  const Field& field = member.field;
  if (!std::isfinite(number))
    throw Error(formatted("{} would be {}, which is not a finite number", field.name.view(), number));
  if (member.limit) number = std::min(number, member.limit->read(object).as<double>());
  number = std::clamp(number, field.min, field.max);
  if (field.type->kind == Kind::float64) return number;
  if (field.type->kind == Kind::float32)
    return std::clamp<double>(number, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max());

  if (number <= static_cast<double>(field.type->lowest)) return field.type->lowest;
  if (number >= static_cast<double>(field.type->highest)) return field.type->highest;
  if (std::abs(number - std::round(number)) > 1e-9) {
    throw Error(
        formatted("{} is a whole number, and cannot hold the fraction {}: round it", field.name.view(), number));
  }
  return std::round(number);
}

}  // namespace

void loadValue(const Field& field, const Value& value, std::byte* cell) {
  if (field.type->item != nullptr) return setCell(cell, Collection{&value, nullptr});
  if (holdsNumber(field)) return setCell(cell, value.as<double>());
  if (field.type->kind == Kind::boolean) return setCell(cell, value.as<bool>());
  if (field.type->kind == Kind::entity) return setCell(cell, value.as<Handle>());
  setCell(cell, field.type->kind == Kind::choice && value.kind() != Value::Kind::text ? Symbol() : value.as<Symbol>());
}

void loadMember(const Field& field, const void* object, std::byte* cell) {
  if (object == nullptr) return setCell(cell, Collection{});  // All zero bits, which is each type's zero.
  const std::byte* member = static_cast<const std::byte*>(object) + field.offset;
  if (field.type->item != nullptr) return setCell(cell, Collection{member, field.type});
  if (!field.type->shared && field.type->kind == Kind::float64) return setCell(cell, cellAs<double>(member));
  if (!field.type->shared && field.type->kind == Kind::string)
    return setCell(cell, Symbol(*reinterpret_cast<const std::string*>(member)));
  loadValue(field, field.read(object), cell);
}

Value valueFor(const RuleMember& member, const void* object, const std::byte* cell) {
  const Field& field = member.field;
  if (holdsNumber(field)) return numberFor(member, object, cellAs<double>(cell));
  if (field.type->kind == Kind::boolean) return cellAs<bool>(cell);
  if (field.type->kind == Kind::entity) return cellAs<Handle>(cell);
  if (field.type->item == nullptr) return cellAs<Symbol>(cell);

  const auto [source, type] = cellAs<Collection>(cell);
  if (source == nullptr) return {};
  const auto inRange = [&](const Value& item) {
    return item.kind() == Value::Kind::number ? Value(std::clamp(item.as<double>(), field.min, field.max)) : item;
  };
  return mapItems(type != nullptr ? type->code.read(source) : *static_cast<const Value*>(source), inRange);
}

std::optional<double> findIn(Collection collection, Symbol key) {
  if (collection.member == nullptr) return std::nullopt;
  if (collection.type != nullptr) return collection.type->code.find(collection.member, key.view());
  const auto& value = *static_cast<const Value*>(collection.member);
  if (value.kind() == Value::Kind::list)
    return std::ranges::count(value.items(), Value(key)) != 0 ? std::optional(0.0) : std::nullopt;
  const Value* found = value.find(key.view());
  return found != nullptr ? std::optional(found->as<double>()) : std::nullopt;
}

}  // namespace rondel::detail
