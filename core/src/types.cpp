#include "types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <rondel/core/error.hpp>
#include <rondel/core/spelling.hpp>

namespace rondel {
namespace {

void copyField(const Field& field, void* object, const void* from) {
  field.type->assign(static_cast<std::byte*>(object) + field.offset,
                     static_cast<const std::byte*>(from) + field.offset);
}

}  // namespace

const Field* TypeInfo::findField(Name field) const {
  const auto found = std::ranges::find_if(fields, [&](const Field& known) { return Name(known.name) == field; });
  return found == fields.end() ? nullptr : &*found;
}

const Field* TypeInfo::findState(Name field) const {
  const auto found = std::ranges::find_if(bookkeeping, [&](const Field& known) { return Name(known.name) == field; });
  return found == bookkeeping.end() ? findField(field) : &*found;
}

const Field& TypeInfo::field(Name field) const {
  if (const Field* found = findState(field)) return *found;
  std::vector<std::string_view> names;
  for (const Field& known : fields) names.push_back(known.name.view());
  throw Error(fmt::format("{} has no field {}{}", name.view(), quote(field.view()), spellingHint(field.view(), names)));
}

namespace detail {

void copyFields(const TypeInfo& type, void* object, const void* from) {
  for (const Field& field : type.fields) copyField(field, object, from);
}

void copyState(const TypeInfo& type, void* object, const void* from) {
  type.forState([&](const Field& field) { copyField(field, object, from); });
}

void copyObject(const TypeInfo& type, void* object, const void* from) {
  if (type.trivial) {
    std::memcpy(object, from, type.size);
    return;
  }
  type.lifetime.construct(type, object);
  try {
    copyState(type, object, from);
  } catch (...) {
    type.lifetime.destroy(type, object);
    throw;
  }
}

Instance converted(const TypeInfo& from, const void* object, const TypePtr& to) {
  Instance result(to);
  to->forState([&](const Field& field) {
    const Field* old = from.findState(field.name);
    if (old != nullptr && old->type->str() == field.type->str()) field.write(result.data(), old->read(object));
  });
  return result;
}

}  // namespace detail
}  // namespace rondel
