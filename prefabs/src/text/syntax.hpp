#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rondel::detail {

struct SyntaxFault {
  std::size_t offset = 0;
  std::string message;
};

/// Text that a strict JSON parser can take, with everything still in its place.
struct CleanText {
  /// Comments, trailing commas and no-break spaces have become spaces. Empty if there were none.
  std::string blanked;
  /// No more values than this are in it.
  std::size_t mostValues = 1;
  std::optional<SyntaxFault> fault;

  [[nodiscard]] std::string_view of(std::string_view original) const { return blanked.empty() ? original : blanked; }
};

CleanText cleanText(std::string_view text);

/// The size of the comment or odd space at the front, 0 if there is none, or npos if it never ends.
std::size_t blankSize(std::string_view rest);

/// The end of the string, bracket or bare word that starts at `start`.
std::size_t tokenEnd(std::string_view text, std::size_t start);

bool isJsonNumber(std::string_view word);

/// How far the parser had come when it gave up.
struct ParseState {
  enum class Wants : std::uint8_t { value, key, colon, comma, end };

  /// What must come after the last good token, and where that token ended.
  Wants wants = Wants::value;
  std::size_t cursor = 0;
  /// Where the innermost open list or object began.
  std::optional<std::size_t> opening;
};

/// Says in a designer's words what is wrong there.
SyntaxFault explainSyntax(std::string_view text, ParseState state);

}  // namespace rondel::detail
