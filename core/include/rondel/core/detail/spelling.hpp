#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rondel::detail {

/// The known name that `typed` is most likely a slip for, or an empty view if none is near.
std::string_view likelySpelling(std::string_view typed, std::span<const std::string_view> known);

/// `likelySpelling`, for a keyword that is not declared.
std::string_view likelyKeyword(std::string_view typed, std::span<const std::string_view> known);

/// The end of a message about an unknown name: `; did you mean "Armor"?`, else a short list of the known names.
std::string spellingHint(std::string_view typed, std::span<const std::string_view> known);

/// `text` in double quotes, safe to show on a terminal, and shortened if it is very long.
std::string quote(std::string_view text);

}  // namespace rondel::detail
