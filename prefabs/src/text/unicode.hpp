#pragma once

#include <rondel/prefabs/detail/text.hpp>
#include <string_view>

namespace rondel::detail {

/// Without outer spaces.
std::string_view trimmed(std::string_view text);
/// Whether text is this word, in any case. The word is in lower case, and has no k, s or f, which other letters fold
/// to.
inline bool isWord(std::string_view text, std::string_view word) {
  return trimmed(text).size() == word.size() && folded(text) == word;
}

}  // namespace rondel::detail
