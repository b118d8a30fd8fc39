#pragma once

#include <optional>
#include <rondel/prefabs/detail/text.hpp>
#include <string>
#include <string_view>

namespace rondel::detail {

/// Without outer spaces.
std::string_view trimmed(std::string_view text);
/// Whether text is this word, in any case. The word is in lower case, and has no k, s or f, which other letters fold
/// to.
inline bool isWord(std::string_view text, std::string_view word) {
  return trimmed(text).size() == word.size() && folded(text) == word;
}

/// Text that iconv has turned into UTF-8.
struct Converted {
  /// It has U+FFFD for what could not be read.
  std::string text;
  /// Where the first of those is.
  std::optional<std::size_t> damage;
};

/// `encoding` is iconv's name for it, and `unit` the bytes in one of its code units.
Converted toUtf8(std::string_view bytes, const char* encoding, std::size_t unit);

}  // namespace rondel::detail
