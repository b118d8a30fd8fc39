#include <algorithm>
#include <cstring>
#include <rondel/core/spec.hpp>
#include <rondel/prefabs/detail/layout.hpp>
#include <utility>

#include "rules/vm/text.hpp"

namespace rondel::detail {
namespace {

/// Calls `use(member)` with a pointer of the member's own type.
template <class Use>
void withMember(const Field& field, void* object, Use use) {
  void* member = static_cast<std::byte*>(object) + field.offset;
  const auto useAs = [&]<class Item>() {
    field.type->kind == FieldType::Kind::list ? use(static_cast<SharedList<Item>*>(member))
                                              : use(static_cast<Item*>(member));
  };
  const FieldType::Kind leaf = field.type->leaf().kind;
  if (field.type->kind == FieldType::Kind::map) return use(static_cast<SharedMap*>(member));
  if (leaf == FieldType::Kind::boolean) return use(static_cast<bool*>(member));
  if (leaf == FieldType::Kind::float32) return use(static_cast<float*>(member));
  if (leaf == FieldType::Kind::integer) return use(static_cast<std::int32_t*>(member));
  if (&field.type->leaf() == &fieldType<Text>) return useAs.template operator()<Text>();
  if (leaf == FieldType::Kind::symbol) return useAs.template operator()<Symbol>();
  if (leaf == FieldType::Kind::entity) return useAs.template operator()<Handle>();
  useAs.template operator()<double>();
}

void constructEmpty(const TypeInfo& type, void* object) {
  // Another language's struct may have members that are no fields.
  if (type.definition.isNull()) std::memset(object, 0, type.size);
  for (const Field& field : type.fields) withMember(field, object, [](auto* member) { std::construct_at(member); });
}

void constructFrom(const TypeInfo& type, void* object, const void* from) {
  constructEmpty(type, object);
  copyFields(type, object, from);
}

void destroyAll(const TypeInfo& type, void* object) {
  for (const Field& field : type.fields) withMember(field, object, [](auto* member) { std::destroy_at(member); });
}

/// A type's `context` is an `Instance` with its defaults.
constexpr Lifetime definedLifetime{
    .construct =
        [](const TypeInfo& type, void* object) {
          constructEmpty(type, object);
          if (type.context) copyFields(type, object, static_cast<const Instance*>(type.context.get())->data());
        },
    .move = [](const TypeInfo& type, void* object, void* from) { constructFrom(type, object, from); },
    .assign = [](const TypeInfo& type, void* object, void* from) { copyFields(type, object, from); },
    .destroy = destroyAll,
};

}  // namespace

TypePtr withoutRules(const TypeInfo& type) {
  auto bare = std::make_shared<TypeInfo>(type);
  // Assigned, as clearing them would keep their memory.
  bare->handlers = std::vector<HandlerInfo>();
  bare->modifiers = std::vector<ModifierInfo>();
  return bare;
}

TypeInfo layOut(TypeInfo type, std::size_t structSize) {
  const auto inWholeWords = [](std::size_t size) {
    return (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
  };
  type.trivial = true;
  type.alignment = alignof(double);
  type.lifetime = definedLifetime;
  type.size = inWholeWords(structSize);
  for (Field& field : type.fields) {
    if (field.offset < structSize) continue;
    const bool isCollection = field.type->item != nullptr;
    const bool isFreeText =
        field.type->leaf().kind == FieldType::Kind::symbol && field.choices.empty() && !field.namesPrefab;
    if (isFreeText) field.type = isCollection ? &fieldType<SharedList<Text>> : &fieldType<Text>;
    field.offset = std::exchange(type.size, type.size + inWholeWords(field.type->size));
    type.trivial = type.trivial && !isCollection && !isFreeText;
  }
  type.size = std::max(type.size, type.alignment);

  const auto defaults = std::make_shared<Instance>(withoutRules(type));
  for (const Field& field : type.fields) field.write(defaults->data(), field.initial);
  type.context = defaults;
  return *finishType(std::move(type), defaults->data());
}

}  // namespace rondel::detail
