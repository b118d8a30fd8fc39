#include "reflect/types.hpp"

#include <algorithm>
#include <cstring>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>

#include "format.hpp"

namespace rondel {

const Field* TypeInfo::findField(Name field) const {
  const auto found = std::ranges::find_if(fields, [&](const Field& known) { return Name(known.name) == field; });
  return found == fields.end() ? nullptr : &*found;
}

const Field& TypeInfo::field(Name field) const {
  if (const Field* found = findField(field)) return *found;
  std::vector<std::string_view> names;
  for (const Field& known : fields) names.push_back(known.name.view());
  throw Error(formatted("{} has no field {}{}", name.view(), detail::quote(field.view()),
                        detail::spellingHint(field.view(), names)));
}

namespace detail {

void copyFields(const TypeInfo& type, void* object, const void* from) {
  auto* to = static_cast<std::byte*>(object);
  const auto* source = static_cast<const std::byte*>(from);
  for (const auto& [offset, mask] : type.plainWords) {
    const std::uint64_t word =
        (bitsAt<std::uint64_t>(to + offset) & ~mask) | (bitsAt<std::uint64_t>(source + offset) & mask);
    std::memcpy(to + offset, &word, sizeof(word));
  }
  for (const std::size_t index : type.otherFields) {
    const Field& field = type.fields[index];
    field.type->code.assign(to + field.offset, source + field.offset);
  }
}

void copyObject(const TypeInfo& type, void* object, const void* from) {
  if (type.trivial) {
    std::memcpy(object, from, type.size);
    return;
  }
  type.lifetime.construct(type, object);
  try {
    copyFields(type, object, from);
  } catch (...) {
    type.lifetime.destroy(type, object);
    throw;
  }
}

Instance converted(const TypeInfo& from, const void* object, const TypePtr& to) {
  Instance result(to);
  for (const Field& field : to->fields) {
    const Field* old = from.findField(field.name);
    for (const Symbol was : field.was) old = old != nullptr ? old : from.findField(was);
    if (old == nullptr || old->type->str() != field.type->str()) continue;
    const Value value = old->read(object);
    // A word that is no longer among the choices gives way to the default.
    if (field.choices.empty() || field.fault(value).empty()) field.write(result.data(), value);
  }
  return result;
}

Memory::Memory(const TypeInfo& type, std::size_t count) {
  // Whole pages start on a cache line, so that few components straddle two.
  const std::size_t alignment = count > 1 ? std::max<std::size_t>(type.alignment, 64) : type.alignment;
  bytes_ = {static_cast<std::byte*>(operator new(type.size * count, std::align_val_t{alignment})), Free{alignment}};
}

void Memory::Free::operator()(std::byte* bytes) const { operator delete(bytes, std::align_val_t{alignment}); }

}  // namespace detail
}  // namespace rondel
