#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rondel::detail::lang {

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
  /// Just past its last byte.
  std::size_t end = 0;
};

/// The last is an `end`.
std::vector<Token> tokenize(std::string_view source);

}  // namespace rondel::detail::lang
