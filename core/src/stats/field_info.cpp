#include <algorithm>
#include <cmath>

#include "stats/graph.hpp"

namespace rondel::detail {
namespace {

using FieldKind = FieldType::Kind;

std::uint64_t mixed(std::uint64_t digest, std::uint64_t word) {
  digest = (digest ^ word) * 0xbf58'476d'1ce4'e5b9;
  digest = (digest ^ digest >> 29U) * 0x94d0'49bb'1331'11eb;
  return (digest ^ digest >> 32U) + 1;
}

std::uint64_t digestOfMember(const FieldType& type, const void* member) {
  if (type.shared) return digestOfMember(*type.code.opened, type.code.open(const_cast<void*>(member), false));
  if (type.kind == FieldKind::record) return digestOf(type.record(), static_cast<const std::byte*>(member));
  if (type.kind == FieldKind::string) return Name(*static_cast<const std::string*>(member)).hash();
  if (type.kind == FieldKind::symbol) return Name(*static_cast<const Symbol*>(member)).hash();
  if (type.kind == FieldKind::entity) return std::bit_cast<std::uint64_t>(*static_cast<const Handle*>(member));
  if (type.kind == FieldKind::boolean) return *static_cast<const bool*>(member) ? 1 : 0;
  if (type.item == nullptr) return std::bit_cast<std::uint64_t>(type.code.read(member).as<double>());

  std::pair<const FieldType*, std::uint64_t> state{type.item, 0};
  const auto addItem = [](void* context, Name key, const void* item) {
    auto& [itemType, digest] = *static_cast<decltype(state)*>(context);
    digest = mixed(mixed(digest, key.hash()), digestOfMember(*itemType, item));
  };
  type.code.visit(member, addItem, &state);
  return state.second;
}

}  // namespace

std::uint64_t digestOf(const TypeInfo& type, const std::byte* component) {
  std::uint64_t digest = 0;
  if (!type.trivial) {
    for (const Field& field : type.fields)
      digest = mixed(digest, digestOfMember(*field.type, component + field.offset));
    return digest;
  }
  for (std::size_t offset = 0; offset < type.size; offset += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, component + offset, std::min(sizeof(word), type.size - offset));
    digest = mixed(digest, word);
  }
  return digest;
}

std::uint64_t FieldInfo::digest(const std::byte* component) const {
  const std::byte* member = component + field->offset;
  if (plainSize == sizeof(std::uint64_t)) return bitsAt<std::uint64_t>(member);
  return plainSize == sizeof(std::uint32_t) ? bitsAt<std::uint32_t>(member) : digestOfMember(*field->type, member);
}

double FieldInfo::number(const std::byte* component) const {
  if (field->type->kind == FieldKind::float64 && plainSize != 0) return bitsAt<double>(component + field->offset);
  return field->read(component).as<double>();
}

void FieldInfo::setNumber(std::byte* component, double number) const {
  const FieldType& type = *field->type;
  if (type.kind == FieldKind::float64 && plainSize != 0) {
    std::memcpy(component + field->offset, &number, sizeof(number));
  } else if (type.kind == FieldKind::integer) {
    // The highest 64-bit integers round up as doubles. A base may have left the type's range by writes through a
    // pointer.
    const double whole = std::max(std::floor(number), static_cast<double>(type.lowest));
    field->write(component, whole >= static_cast<double>(type.highest) ? Value(type.highest) : Value(whole));
  } else {
    field->write(component, number);
  }
}

double FieldInfo::fitted(double number) const {
  const FieldType& type = *field->type;
  if (type.kind == FieldKind::integer) {
    return std::clamp(std::floor(number + 1e-9), std::max(std::ceil(field->min), static_cast<double>(type.lowest)),
                      std::min(std::floor(field->max), static_cast<double>(type.highest)));
  }
  constexpr double largestFloat = std::numeric_limits<float>::max();
  number = std::clamp(number, field->min, field->max);
  return type.kind == FieldKind::float32 ? static_cast<float>(std::clamp(number, -largestFloat, largestFloat)) : number;
}

}  // namespace rondel::detail
