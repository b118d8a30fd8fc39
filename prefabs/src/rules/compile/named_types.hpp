#pragma once

// The types that fields and parameters name, and the "choices" that add to them.

#include <rondel/core/registry.hpp>

#include "text/reader.hpp"

namespace rondel::detail::lang {

/// `sections` has the "choices" of each file.
void declareChoices(std::span<const Json> sections, const Reader& reader, Registry& registry, bool isComplete);

/// Gives a field the type that is written so, such as "entities", "Stance" or "[Stance]". If there is none, it reports
/// that and returns false.
bool setNamedType(Field& field, std::string_view written, Place place, const Registry& registry, const Reader& reader);

}  // namespace rondel::detail::lang
