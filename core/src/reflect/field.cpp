
#include <algorithm>
#include <atomic>
#include <cmath>
#include <rondel/core/detail/codec.hpp>
#include <rondel/core/detail/description.hpp>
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
  if ((type.kind == Kind::choice || type.kind == Kind::symbol) && !field.choices.empty()) {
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

void checkRecord(const TypeInfo& record, const Value& value) {
  for (const auto& [name, item] : value.entries()) {
    const Field& field = record.field(name);
    const Value* limit = field.atMost.empty() ? nullptr : value.find(field.atMost.view());
    const std::string fault = detail::faultWithin(field, item, limit != nullptr ? *limit : Value());
    if (!fault.empty()) throw Error(formatted("has a field {} that {}", detail::quote(name), fault));
  }
}

void check(const Field& field, const FieldType& type, const Value& value) {
  if (type.kind == Kind::optional) {
    if (!value.isNull()) check(field, *type.item, value);
  } else if (type.kind == Kind::record) {
    checkRecord(type.record(), value);
  } else if (type.kind == Kind::list) {
    if (type.fixedSize) detail::requireSize(value, *type.fixedSize);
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
    case Kind::record:
      return Value::Kind::map;
    case Kind::optional:
      return item->valueKind();
    default:
      return Value::Kind::number;
  }
}

std::string FieldType::str() const {
  if (kind == Kind::integer) return "a whole number";
  if (kind == Kind::choice) return "a choice";
  if (kind == Kind::record) return "a record " + record().name.str();
  if (kind == Kind::optional) return item->str() + " or null";
  if (fixedSize) return formatted("a list of {} (each {})", *fixedSize, item->str());
  const std::string name(detail::kindName(valueKind()));
  return item == nullptr ? name : formatted("{} (each {})", name, item->str());
}

const TypeInfo& FieldType::record() const {
  if (detail::isBeingDescribed(code.record))
    throw Error("a described struct cannot contain itself, even in a list: keep the parts in one list, by number");
  return *code.record();
}

bool FieldType::contains(Kind wanted) const {
  if (kind == wanted) return true;
  if (kind != Kind::record) return item != nullptr && item->contains(wanted);
  return std::ranges::any_of(record().fields, [&](const Field& field) { return field.type->contains(wanted); });
}

Value detail::readRecord(const TypeInfo& type, const void* object) {
  Value::Map entries;
  entries.reserve(type.fields.size());
  for (const Field& field : type.fields) entries.emplace_back(field.name.view(), field.read(object));
  return entries;
}

void detail::writeRecord(const TypeInfo& type, void* object, const Value& value) {
  for (const auto& [name, item] : value.entries()) type.field(name).write(object, item);
  for (const Field& field : type.fields) {
    if (!field.follows.empty() && value.find(field.name.view()) == nullptr)
      field.write(object, type.field(field.follows).read(object));
  }
}

void detail::requireSize(const Value& list, std::size_t size) {
  if (!list.isNull() && list.items().size() != size)
    throw Error(formatted("must have exactly {} items, not {}", size, list.items().size()));
}

bool detail::isSoleOwner(long owners) {
  // Orders the caller's writes after all that the last other owner did before it let go.
  if (owners == 1) std::atomic_thread_fence(std::memory_order_acquire);
  return owners == 1;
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

std::string detail::faultWithin(const Field& field, const Value& value, const Value& limit) {
  std::string fault = field.fault(value);
  if (!fault.empty() || limit.isNull() || value.as<double>() <= limit.as<double>()) return fault;
  return formatted("must be at most {}, which is {}, not {}", field.atMost.view(), limit.str(), value.str());
}

}  // namespace rondel
