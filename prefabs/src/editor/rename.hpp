#pragma once

#include "editor/loads.hpp"

namespace rondel::detail {

/// Throws `Error` unless it is a name that files have given, and can change.
void requireRenamable(const Registry& base, const Analysis& names, const Mention& mention);

/// See `Workspace::rename`. `names` has the mention.
Renaming planRenaming(Loads& loads, const Analysis& names, const Mention& mention, std::string_view name, bool addsWas);

}  // namespace rondel::detail
