#pragma once

#include <rondel/core/field.hpp>

#include "text/reader.hpp"
#include "values/words.hpp"

namespace rondel::detail::lang {

struct Declaration {
  Field field;
  Json written;
};

/// The members of "fields", or of an event: their names, types, defaults and ranges. Each comes after those that it
/// follows or may not exceed, which may also be among `others`. Reports what is wrong.
std::vector<Declaration> readDeclarations(Json object, std::span<const Field> others, const Reader& reader,
                                          Words& words);

}  // namespace rondel::detail::lang
