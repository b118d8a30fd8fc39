#pragma once

#include <optional>
#include <rondel/core/type_info.hpp>

#include "text/reader.hpp"

namespace rondel::detail {

/// A member of "fields", or of an event: its name, type, default and range. Reports what is wrong.
std::optional<Field> readDeclaration(Json member, const Reader& reader);

/// A type that a rule may hold, or hold something that holds it, without keeping itself alive.
TypePtr withoutRules(const TypeInfo& type);

/// Gives a component that a file defines its offsets, size and lifetime. Its fields hold their defaults in `initial`.
TypeInfo layOut(TypeInfo type);

}  // namespace rondel::detail
