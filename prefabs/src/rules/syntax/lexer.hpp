#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rondel::detail {

/// Thrown by the lexer, the parser and the checker, and reported for the one statement that it is in.
struct Mistake {
  /// In the statement's text.
  std::size_t offset = 0;
  /// Empty if it only follows from one that has been reported.
  std::string message;
};

struct Token {
  enum class Kind : std::uint8_t { number, text, name, sign, end };

  Kind kind = Kind::end;
  std::size_t offset = 0;
  /// As written; but for text, what is between the quotes.
  std::string text{};
  double number = 0;
};

/// The last is an `end`.
std::vector<Token> tokenize(std::string_view source);

/// Whether a rule could write it as a name.
bool isName(std::string_view text);

}  // namespace rondel::detail
