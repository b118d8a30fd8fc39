#include "rules/vm/members.hpp"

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

Symbol TextCopies::add(std::string_view text) {
  if (text.empty()) return {};
  std::unique_ptr<Copy>& copy = copies_.add();
  if (!copy) copy = std::make_unique<Copy>();
  copy->name = copy->text.assign(text);
  return Uninterned::symbolFor(copy->name);
}

Symbol TextCopies::add(const Value& text) {
  return Uninterned::isFreeText(text) ? add(text.as<std::string_view>()) : text.as<Symbol>();
}

Value TextCopies::lasting(Symbol text) const {
  const auto isBehind = [&](const auto& copy) { return copy->text.data() == text.view().data(); };
  return std::ranges::any_of(copies_.all(), isBehind) ? Value(text.view()) : Value(text);
}

void keepWithinLimits(const TypeInfo& type, void* object, Symbol lowered) {
  for (const Field& field : type.fields) {
    if (field.atMost.empty() || (!lowered.empty() && field.atMost != lowered)) continue;
    const auto limit = type.field(field.atMost).read(object).as<double>();
    if (!(field.read(object).as<double>() > limit) || !std::isfinite(limit)) continue;
    field.write(object,
                numberFor({.field = field}, object, field.type->kind == Kind::integer ? std::floor(limit) : limit));
    keepWithinLimits(type, object, field.name);
  }
}

void loadValue(const Field& field, const Value& value, std::byte* cell, TextCopies& texts) {
  if (field.type->item != nullptr) return setCell(cell, Collection{&value, nullptr});
  if (holdsNumber(field)) return setCell(cell, value.as<double>());
  if (field.type->kind == Kind::boolean) return setCell(cell, value.as<bool>());
  if (field.type->kind == Kind::entity) return setCell(cell, value.as<Handle>());
  setCell(cell, value.kind() == Value::Kind::text ? texts.add(value) : Symbol());
}

void loadMember(const Field& field, const void* object, std::byte* cell, TextCopies& texts) {
  if (object == nullptr) return setCell(cell, Collection{});  // All zero bits, which is each type's zero.
  const std::byte* member = static_cast<const std::byte*>(object) + field.offset;
  if (field.type->item != nullptr) return setCell(cell, Collection{member, field.type});
  if (!field.type->shared && field.type->kind == Kind::float64) return setCell(cell, cellAs<double>(member));
  if (!field.type->shared && field.type->kind == Kind::string)
    return setCell(cell, texts.add(std::string_view(*reinterpret_cast<const std::string*>(member))));
  loadValue(field, field.read(object), cell, texts);
}

Value valueFor(const RuleMember& member, const void* object, const std::byte* cell, const TextCopies& texts) {
  const Field& field = member.field;
  if (holdsNumber(field)) return numberFor(member, object, cellAs<double>(cell));
  if (field.type->kind == Kind::boolean) return cellAs<bool>(cell);
  if (field.type->kind == Kind::entity) return cellAs<Handle>(cell);
  if (field.type->item == nullptr) return texts.lasting(cellAs<Symbol>(cell));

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
