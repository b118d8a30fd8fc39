#pragma once

#include "library/loader.hpp"

namespace rondel::detail {

/// Adds a mention for each plain text that spells a prefab's or a component's name, or a word of named choices. It is
/// `likely` if rules read the field or the table that has it, and at least half of the different texts there are such
/// names. In code it is `likely` unless the word has a second meaning. Any other is `doubtful`.
void addNamesInPlainTexts(const NameLog& log, const LibraryData& library, std::vector<Mention>& mentions);

}  // namespace rondel::detail
