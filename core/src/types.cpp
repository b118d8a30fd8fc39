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

const Field& TypeInfo::field(Name field) const {
  if (const Field* found = findField(field)) return *found;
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
  for (const HandlerInfo& handler : type.handlers) {
    if (handler.sends == Symbol(events::update)) {
      throw Error(fmt::format("{} batches \"update\", which the world sends already: give it a keyword of its own",
                              type.name.view()));
    }
  }
  return std::make_shared<const TypeInfo>(std::move(type));
}

void copyFields(const TypeInfo& type, void* object, const void* from) {
  for (const Field& field : type.fields) {
    field.type->assign(static_cast<std::byte*>(object) + field.offset,
                       static_cast<const std::byte*>(from) + field.offset);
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
    if (old != nullptr && old->type->str() == field.type->str()) field.write(result.data(), old->read(object));
  }
  return result;
}

bool sameType(const TypeInfo& a, const TypeInfo& b) {
  const auto sameField = [](const Field& x, const Field& y) {
    return x.name == y.name && x.offset == y.offset && x.type->kind == y.type->kind;
  };
  return &a == &b || (a.name == b.name && a.size == b.size && a.trivial == b.trivial &&
                      std::ranges::equal(a.fields, b.fields, sameField));
}

Memory::Memory(const TypeInfo& type, std::size_t count) {
  // Whole pages start on a cache line, so that few components straddle two.
  const std::size_t alignment = count > 1 ? std::max<std::size_t>(type.alignment, 64) : type.alignment;
  bytes_ = {static_cast<std::byte*>(operator new(type.size * count, std::align_val_t{alignment})), Free{alignment}};
}

void Memory::Free::operator()(std::byte* bytes) const { operator delete(bytes, std::align_val_t{alignment}); }

}  // namespace detail
}  // namespace rondel
