#pragma once

#include "rules/compile/words.hpp"
#include "text/reader.hpp"

namespace rondel::detail::lang {

/// Works out a table's type from all that is in it. Reports what is wrong, and then leaves the type null.
Table readTable(Json json, const Reader& reader);
/// `readTable`, for a value that may be text too, but is not null.
Table readConstant(Json json, const Reader& reader);
/// Tells an editor of the texts and keys in a table, or in a patch of one.
void mentionTable(Json json, NameLog& log);

}  // namespace rondel::detail::lang
