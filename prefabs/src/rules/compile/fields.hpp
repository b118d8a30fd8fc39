#pragma once

#include <rondel/core/registry.hpp>

#include "text/reader.hpp"
#include "values/words.hpp"

namespace rondel::detail::lang {

/// An event's other keys are its values, of which one may well be called "doc".
inline constexpr std::string_view eventsDocKey = "$doc";

struct Declaration {
  Field field;
  Json written;
};

/// The members of "fields", or of an event: their names, types, defaults and ranges. Each comes after those that it
/// follows or may not exceed, which may also be among `others`. Reports what is wrong.
std::vector<Declaration> readDeclarations(Json object, NameScope scope, std::span<const Field> others,
                                          const Registry& registry, const Reader& reader, Words& words);

}  // namespace rondel::detail::lang
