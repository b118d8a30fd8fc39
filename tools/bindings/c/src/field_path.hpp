#pragma once

#include <rondel/core/entity.hpp>
#include <span>
#include <string>

namespace rondel::c {

/// A component's field, or a key, an item or a part of one.
struct FieldPath {
  /// The keys that `rest` stands for, as in "ice" or "0.weight". Throws `Error` if it leads nowhere in that field.
  static std::vector<std::string> keysIn(const Field& field, std::string_view rest);

  /// "factors.ice"
  [[nodiscard]] std::string name() const;
  /// Null if it has no such key or item.
  [[nodiscard]] Value partOf(const Value& whole) const;
  [[nodiscard]] Value readFrom(Entity entity) const { return partOf(entity.read((*component)->name, field->name)); }
  /// The field's value with that part in place. Throws `Error` for an item past the end of its list.
  [[nodiscard]] Value replacedIn(const Value& whole, const Value& part) const;

  const TypePtr* component = nullptr;
  const Field* field = nullptr;
  std::span<const std::string> keys{};
};

}  // namespace rondel::c
