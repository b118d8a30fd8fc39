#include "rules/vm/type.hpp"

#include <algorithm>
#include <array>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

using Kind = Type::Kind;

const TypeRef& meaningOf(const TypeRef& type) {
  const TypeRef* last = &type;
  while ((*last)->meant) last = &(*last)->meant;
  return *last;
}

bool holdsUnknown(const Type& type) {
  return type.item && (known(type.item).kind == Kind::unknown || holdsUnknown(known(type.item)));
}

std::string nameOf(const Type& type, bool many) {
  constexpr std::array one{"a number", "true or false", "an entity", "text", "a list", "a map", "a record"};
  constexpr std::array several{"numbers", "flags", "entities", "text", "lists", "maps", "records"};
  if (type.kind == Kind::optional) return nameOf(known(type.item), many) + " or null";
  if (type.kind >= Kind::unknown) return type.kind == Kind::unknown ? "anything" : "nothing";
  const std::string name = (many ? several : one).at(static_cast<std::size_t>(type.kind));
  if (type.described != nullptr) return formatted("{} {}", name, type.described->name.view());
  const bool saysMore = type.item && known(type.item).kind != Kind::unknown;
  return saysMore ? formatted("{} of {}", name, nameOf(known(type.item), true)) : name;
}

}  // namespace

const TypeRef& simple(Kind kind) {
  static const std::array all{holding(Kind::number, {}), holding(Kind::flag, {}), holding(Kind::entity, {}),
                              holding(Kind::text, {}), holding(Kind::nothing, {})};
  return kind == Kind::nothing ? all.back() : all.at(static_cast<std::size_t>(kind));
}

TypeRef holding(Kind kind, TypeRef item) { return std::make_shared<const Type>(Type{kind, std::move(item)}); }

TypeRef typeOfField(const FieldOptions& field, const FieldType& type) {
  using Stored = FieldType::Kind;
  if (type.isNumber() || (type.kind == Stored::choice && field.choices.empty())) return simple(Kind::number);
  if (type.kind == Stored::boolean) return simple(Kind::flag);
  if (type.kind == Stored::entity) return simple(Kind::entity);
  if (type.item != nullptr) {
    const Kind kind = type.kind == Stored::list ? Kind::list : type.kind == Stored::map ? Kind::map : Kind::optional;
    return holding(kind, typeOfField(field, *type.item));
  }
  if (type.kind != Stored::record) return simple(Kind::text);
  Type record{.kind = Kind::record, .described = &type.record()};
  for (const Field& own : type.record().fields) record.columns.push_back({own.name, typeOfField(own)});
  return std::make_shared<const Type>(std::move(record));
}

const Type& known(const TypeRef& type) { return *meaningOf(type); }

bool unify(const TypeRef& a, const TypeRef& b) {
  const Type& first = known(a);
  const Type& second = known(b);
  if (&first == &second) return true;
  if (first.kind != Kind::unknown && second.kind == Kind::unknown) return unify(b, a);
  if (first.kind == Kind::unknown) {
    // So no type can come to contain itself, or to grow without end.
    if (holdsUnknown(second) || second.kind == Kind::nothing) return false;
    first.meant = meaningOf(b);
    return true;
  }
  if (first.kind != second.kind) return false;
  if (first.item) return unify(first.item, second.item);
  return std::ranges::equal(first.columns, second.columns, [](const Type::Column& x, const Type::Column& y) {
    return x.name == y.name && unify(x.type, y.type);
  });
}

std::string nameOf(const TypeRef& type) { return nameOf(known(type), false); }

}  // namespace rondel::detail::lang
