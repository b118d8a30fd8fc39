#pragma once

#include "editor/analysis.hpp"

namespace rondel::detail {

/// What could stand at a position of a file's present text. `names` are those of the load that it is part of.
Completions completionsAt(const Analysis& names, const std::filesystem::path& file, std::string_view text,
                          TextPosition position);

/// With what the registry cannot say of it, from that log.
NamedThing thingOf(const NameKey& key, const NameLog& log, const Library& library);

}  // namespace rondel::detail
