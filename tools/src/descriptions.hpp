#pragma once

// Components, fields and chains in words, for `rondel components`, `rondel show` and an editor.

#include <rondel/prefabs/detail/explanation.hpp>
#include <string>
#include <vector>

namespace rondel::detail {

/// "a number, at least 0, required"
std::string whatFieldTakes(const Field& field);
/// A sentence for each handler and modifier, with names in backticks.
std::vector<std::string> whatComponentDoes(const TypeInfo& type);
/// "   100 Armor (always)"
std::string linkText(const Explanation::Link& link);

}  // namespace rondel::detail
