#pragma once

// A probe is a piece of a file that is being typed in, with `NameLog::cursor` at the cursor, and with what is still
// open there closed. Loading it shows which names the loader would look for in that place.

#include <string>
#include <vector>

#include "rules/syntax/lexer.hpp"

namespace rondel::detail {

/// A file up to this size is probed whole, and a larger one by the definition that has the cursor.
inline constexpr std::size_t largestWholeProbe = std::size_t{32} << 10U;

struct Probes {
  /// To be tried in turn. The first keeps the most of what follows the cursor.
  std::vector<std::string> texts{};
  /// Whether it is JSON, and the cursor is outside any string.
  bool needsQuotes = false;
};

Probes probesOfJson(std::string_view text, std::size_t cursor);
Probes probesOfRules(std::string_view text, std::size_t cursor);
Probes probesOfSheet(std::string_view text, std::size_t cursor);

/// What must follow code for all that is open at its end to be closed: all, or only what was opened from `since` on.
std::string endingOf(std::string code, lang::WrittenIn where, std::size_t since = 0);

}  // namespace rondel::detail
