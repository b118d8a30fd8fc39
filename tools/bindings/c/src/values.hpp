#pragma once

#include <rondel/core/field.hpp>
#include <string>
#include <vector>

#include "boundary.hpp"

namespace rondel::c {

/// Throws `Error` for an unknown kind, a null pointer, or more than 64 levels.
Value valueFromC(const RondelValue& value);

/// The text and the items of one call's results. `keep` makes them this thread's, in place of those of the call before.
class Results {
 public:
  RondelValue add(const Value& value);
  void keep() {
    if (!blocks_.empty()) replaceKept();
  }

 private:
  template <class T>
  T* allocate(std::size_t count);
  void replaceKept();

  std::vector<std::shared_ptr<void>> blocks_;
};

/// The same for a call that has one result.
RondelValue giveValue(const Value& value);
const char* giveText(std::string text);

/// `Field::write`, which for the usual kinds makes no `Value`.
RONDEL_INLINE void writeField(const Field& field, void* object, const RondelValue& value) {
  void* member = static_cast<std::byte*>(object) + field.offset;
  if (value.kind == RONDEL_NUMBER && field.type->kind == FieldType::Kind::float64) {
    *static_cast<double*>(member) = value.as.number;
  } else if (value.kind == RONDEL_ENTITY && field.type->kind == FieldType::Kind::entity) {
    *static_cast<Handle*>(member) = handleFromC(value.as.entity);
  } else {
    field.write(object, valueFromC(value));
  }
}

/// `Field::read` likewise.
RONDEL_INLINE RondelValue readField(const Field& field, const void* object, Results& results) {
  const void* member = static_cast<const std::byte*>(object) + field.offset;
  if (field.type->kind == FieldType::Kind::float64) return rondelNumber(*static_cast<const double*>(member));
  if (field.type->kind == FieldType::Kind::entity) return rondelEntity(handleToC(*static_cast<const Handle*>(member)));
  return results.add(field.read(object));
}

}  // namespace rondel::c
