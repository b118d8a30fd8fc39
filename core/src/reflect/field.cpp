
#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/values.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/field.hpp>

#include "format.hpp"

namespace rondel {
namespace {

using Kind = FieldType::Kind;

Value choiceName(const Field& field, const Value& number) {
  const auto found = std::ranges::find(field.choices, number, &Choice::number);
  return found == field.choices.end() ? number : Value(found->name);
}

Value choiceNumber(const Field& field, const Value& value) {
  if (value.kind() != Value::Kind::text) return value;
  const auto typed = value.as<std::string_view>();
  std::vector<std::string_view> names;
  for (const Choice& choice : field.choices) {
    if (choice.name == typed) return choice.number;
    names.push_back(choice.name.view());
  }
  throw Error(formatted("cannot be {}{}", detail::quote(typed), detail::spellingHint(typed, names)));
}

void checkLeaf(const Field& field, const FieldType& type, const Value& value) {
  if (type.kind == Kind::choice && !field.choices.empty()) {
    (void)choiceNumber(field, value.as<std::string>());
    return;
  }
  const bool whole = type.kind == Kind::integer || type.kind == Kind::choice;
  if (type.kind == Kind::entity && value.isNull()) return;
  if (value.kind() != (whole ? Value::Kind::number : type.valueKind()) || (whole && !value.isWhole())) {
    throw Error(formatted("must be {}, not {}", whole ? "a whole number" : type.str(), value.str()));
  }
  if (value.kind() != Value::Kind::number) return;
  const auto number = value.as<double>();
  const double largest =
      type.kind == Kind::float32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
  if (!(std::abs(number) <= largest)) throw Error(formatted("cannot hold {}: it is out of range", value.str()));
  if (number < field.min) throw Error(formatted("must be at least {}, not {}", field.min, value.str()));
  if (number > field.max) throw Error(formatted("must be at most {}, not {}", field.max, value.str()));
  if (whole && !value.isWholeBetween(type.lowest, type.highest)) {
    throw Error(formatted("must be from {} to {}, not {}", type.lowest, type.highest, value.str()));
  }
}

void check(const Field& field, const FieldType& type, const Value& value) {
  if (type.kind == Kind::list) {
    for (const Value& item : value.items()) check(field, *type.item, item);
  } else if (type.kind == Kind::map) {
    for (const auto& entry : value.entries()) check(field, *type.item, entry.second);
  } else {
    checkLeaf(field, type, value);
  }
}

}  // namespace

Value::Kind FieldType::valueKind() const {
  switch (kind) {
    case Kind::boolean:
      return Value::Kind::boolean;
    case Kind::string:
    case Kind::symbol:
    case Kind::choice:
      return Value::Kind::text;
    case Kind::entity:
      return Value::Kind::entity;
    case Kind::list:
      return Value::Kind::list;
    case Kind::map:
      return Value::Kind::map;
    default:
      return Value::Kind::number;
  }
}

std::string FieldType::str() const {
  if (kind == Kind::integer) return "a whole number";
  if (kind == Kind::choice) return "a choice";
  const std::string name(detail::kindName(valueKind()));
  return item == nullptr ? name : formatted("{} (each {})", name, item->str());
}

Value Field::read(const void* object) const {
  Value value = type->code.read(static_cast<const std::byte*>(object) + offset);
  if (choices.empty()) return value;
  return detail::mapItems(value, [&](const Value& item) { return choiceName(*this, item); });
}

void Field::write(void* object, const Value& value) const {
  void* member = static_cast<std::byte*>(object) + offset;
  try {
    if (choices.empty()) {
      type->code.write(member, value);
    } else {
      type->code.write(member, detail::mapItems(value, [&](const Value& item) { return choiceNumber(*this, item); }));
    }
  } catch (const Error& error) {
    throw Error(formatted("{} {}", detail::quote(name.view()), error.what()));
  }
}

std::string Field::fault(const Value& value) const {
  try {
    check(*this, *type, value);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace rondel
