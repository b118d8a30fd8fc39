#include "types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <rondel/core/error.hpp>
#include <rondel/core/spec.hpp>
#include <rondel/core/spelling.hpp>

namespace rondel {
namespace {

/// A name with a dot could not be told apart in a path such as hero.Life.health, and `$` starts an edit.
bool isPlainName(Symbol name) {
  return !name.empty() && name.view().find('.') == std::string_view::npos && !name.view().starts_with('$');
}

void copyField(const Field& field, void* object, const void* from) {
  field.type->assign(static_cast<std::byte*>(object) + field.offset,
                     static_cast<const std::byte*>(from) + field.offset);
}

void checkField(const TypeInfo& type, const Field& field) {
  const auto fail = [&](std::string_view fault) {
    throw Error(fmt::format("the field {} of {} {}", quote(field.name.view()), type.name.view(), fault));
  };
  if (!isPlainName(field.name)) fail("needs a name with no dot and no leading $");
  if (type.findField(field.name) != &field) fail("is described twice");
  if (!(field.min <= field.max)) fail("has a min above its max");
  for (const Symbol other : {field.atMost, field.follows}) {
    if (other.empty()) continue;
    const Field* earlier = type.findField(other);
    if (earlier == nullptr || earlier >= &field || !earlier->type->isNumber() || !field.type->isNumber()) {
      fail(fmt::format("refers to {}: both must be numbers, and that one described first", quote(other.view())));
    }
  }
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

TypePtr finishType(TypeInfo type, const void* defaults) {
  if (type.name.empty()) throw Error(fmt::format("describe() must call spec.name(...), in {}", type.cppName));
  if (!isPlainName(type.name) || type.name == "listener") {
    throw Error(
        fmt::format("a type cannot be named {}: avoid dots, a leading $ and \"listener\"", quote(type.name.view())));
  }
  for (Field& field : type.fields) {
    checkField(type, field);
    field.initial = field.read(defaults);
  }
  std::string layout = fmt::format("{} {} {}", type.name.view(), type.size, type.trivial);
  type.forState([&](const Field& field) {
    layout += fmt::format(".{} {} {} {}", field.name.view(), field.offset, static_cast<int>(field.type->kind),
                          field.type->str());
  });
  type.layout = Name(layout).hash();
  for (const HandlerInfo& handler : type.handlers) {
    if (handler.sends == Symbol(events::update)) {
      throw Error(fmt::format("{} batches \"update\", which the world sends already: give it a keyword of its own",
                              type.name.view()));
    }
  }
  return std::make_shared<const TypeInfo>(std::move(type));
}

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

Memory::Memory(const TypeInfo& type, std::size_t count) {
  // Whole pages start on a cache line, so that few components straddle two.
  const std::size_t alignment = count > 1 ? std::max<std::size_t>(type.alignment, 64) : type.alignment;
  bytes_ = {static_cast<std::byte*>(operator new(type.size * count, std::align_val_t{alignment})), Free{alignment}};
}

void Memory::Free::operator()(std::byte* bytes) const { operator delete(bytes, std::align_val_t{alignment}); }

}  // namespace detail
}  // namespace rondel
