#pragma once

#include <array>

#include "text/json.hpp"

namespace rondel::detail::lang {

/// What a declaration starts with.
inline constexpr std::array<std::string_view, 7> declarationWords{"component", "function", "event", "choices",
                                                                  "include",   "patch",    "local"};

inline constexpr std::size_t largestRulesFile = std::size_t{8} << 20U;

/// A `.rules` file, as the JSON library that it stands for. Its code stays text, for the checker. It reports what is
/// wrong with the declarations, and leaves out no more than it must. Null if the file is no text.
std::unique_ptr<Document> parseRulesFile(std::string bytes, const std::string& file, Report& report);

}  // namespace rondel::detail::lang
