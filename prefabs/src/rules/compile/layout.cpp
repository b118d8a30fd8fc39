#include "rules/compile/layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/spec.hpp>

#include "format.hpp"
#include "rules/syntax/lexer.hpp"
#include "text/unicode.hpp"
#include "values/value_reader.hpp"

namespace rondel::detail {
namespace {

// A list or a map is shared with the prefab until a rule assigns it.
using Texts = Shared<std::vector<Symbol>>;
using Table = Shared<std::map<Symbol, double>>;

/// Calls `use(member)` with a pointer of the member's own type.
template <class Use>
void withMember(const Field& field, void* object, Use use) {
  void* member = static_cast<std::byte*>(object) + field.offset;
  if (field.type->kind == FieldType::Kind::list) return use(static_cast<Texts*>(member));
  if (field.type->kind == FieldType::Kind::map) return use(static_cast<Table*>(member));
  if (field.type->kind == FieldType::Kind::boolean) return use(static_cast<bool*>(member));
  if (field.type->kind == FieldType::Kind::symbol) return use(static_cast<Symbol*>(member));
  if (field.type->kind == FieldType::Kind::entity) return use(static_cast<Handle*>(member));
  use(static_cast<double*>(member));
}

void constructEmpty(const TypeInfo& type, void* object) {
  forState(type,
           [&](const Field& field) { withMember(field, object, [](auto* member) { std::construct_at(member); }); });
}

void constructFrom(const TypeInfo& type, void* object, const void* from) {
  constructEmpty(type, object);
  copyState(type, object, from);
}

void destroyAll(const TypeInfo& type, void* object) {
  forState(type, [&](const Field& field) { withMember(field, object, [](auto* member) { std::destroy_at(member); }); });
}

/// A type's `context` is an `Instance` with its defaults.
constexpr Lifetime definedLifetime{
    .construct =
        [](const TypeInfo& type, void* object) {
          constructEmpty(type, object);
          if (type.context) copyState(type, object, static_cast<const Instance*>(type.context.get())->data());
        },
    .move = [](const TypeInfo& type, void* object, void* from) { constructFrom(type, object, from); },
    .assign = [](const TypeInfo& type, void* object, void* from) { copyState(type, object, from); },
    .destroy = destroyAll,
};

const FieldType* typeOfDefault(Json initial) {
  if (initial.isNumber()) return &fieldType<double>;
  if (initial.isBoolean()) return &fieldType<bool>;
  if (initial.isText()) return &fieldType<Symbol>;
  if (initial.isList()) return &fieldType<Texts>;
  return initial.isObject() ? &fieldType<Table> : nullptr;
}

/// Reads the long form, and returns its "default". Sets the type only for an entity.
Json readOptions(Json member, Field& field, const Reader& reader) {
  const auto [initial, min, max, doc, type] =
      reader.keys(member, "a field (a map of numbers goes under \"default\")", "default", "min", "max", "doc", "type");
  field.doc = reader.text(doc, "\"doc\"").value_or("");
  field.min = reader.number(min, "\"min\"").value_or(field.min).as<double>();
  field.max = reader.number(max, "\"max\"").value_or(field.max).as<double>();
  if (field.min > field.max) reader.report().error(max.place(), "this max is below the min");
  if ((min || max) && !(initial && (initial.isNumber() || initial.isObject() || initial.isText()))) {
    reader.report().error((min ? min : max).keyPlace(),
                          "a range needs a \"default\" that is a number, or a map of numbers");
  }
  if (const auto name = reader.text(type, "\"type\"")) {
    if (folded(*name) != "entity" || (initial && !initial.isNull())) {
      reader.report().error(
          type.place(),
          R"(only an entity is declared by "type", as {"type": "entity"}: any other field takes the type of its default)");
    }
    field.type = &fieldType<Handle>;
    field.initial = Handle{};
  }
  return initial;
}

}  // namespace

std::optional<Field> readDeclaration(Json member, const Reader& reader) {
  const std::size_t errors = reader.report().errors();
  Field field{{}, member.key()};
  const Json initial = member.isObject() ? readOptions(member, field, reader) : member;
  if (!isName(member.key())) {
    reader.report().error(member.keyPlace(), formatted("a rule could not write the name {}: use letters, digits and _",
                                                       quote(member.key())));
    return std::nullopt;
  }
  if (field.type != nullptr) return field;
  // With a range, text can only be a number in quotes.
  const bool quotedNumber = initial && initial.isText() && (std::isfinite(field.min) || std::isfinite(field.max));
  if (initial) field.type = quotedNumber ? &fieldType<double> : typeOfDefault(initial);
  if (field.type == nullptr) {
    if (reader.report().errors() == errors)
      reader.report().error(member.place(), R"(a field needs a default, or {"type": "entity"})");
    return std::nullopt;
  }
  if (field.min > field.max) field.max = field.min;
  // Kept even if its default is wrong, so that the rules that name it are not blamed too.
  Words unused;
  EntityNames none;
  field.initial = ValueReader(reader, unused, none).read(initial, field, *field.type).value_or(Value());
  return field;
}

TypePtr withoutRules(const TypeInfo& type) {
  auto bare = std::make_shared<TypeInfo>(type);
  bare->handlers.clear();
  return bare;
}

TypeInfo layOut(TypeInfo type) {
  type.trivial = true;
  type.alignment = alignof(double);
  type.lifetime = definedLifetime;
  type.size = 0;
  for (std::vector<Field>* fields : {&type.fields, &type.bookkeeping}) {
    for (Field& field : *fields) {
      const bool isCollection = field.type->item != nullptr;
      field.offset = std::exchange(type.size, type.size + (isCollection ? sizeof(Table) : sizeof(double)));
      type.trivial = type.trivial && !isCollection;
    }
  }
  type.size = std::max(type.size, type.alignment);

  const auto defaults = std::make_shared<Instance>(withoutRules(type));
  forState(type, [&](const Field& field) { field.write(defaults->data(), field.initial); });
  type.context = defaults;
  return *finishType(std::move(type), defaults->data());
}

}  // namespace rondel::detail
