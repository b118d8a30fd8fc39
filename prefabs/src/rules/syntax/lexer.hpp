#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rondel::detail::lang {

/// Thrown by the parser and the checker, and reported for the one statement that it is in.
struct Mistake {
  /// In the text that is being read.
  std::size_t offset = 0;
  /// Empty if it only follows from one that has been reported.
  std::string message;
};

struct Token {
  enum class Kind : std::uint8_t { number, text, name, sign, fault, end };

  Kind kind = Kind::end;
  std::size_t offset = 0;
  /// As written; but for text, what is between the quotes, and for a fault, what is wrong.
  std::string text{};
  double number = 0;
  /// Just past its last byte.
  std::size_t end = 0;
  /// Whether a line break stands between it and the token before.
  bool startsLine = false;

  /// Whether it is that sign or that name.
  [[nodiscard]] bool is(std::string_view spelling) const {
    return (kind == Kind::sign || kind == Kind::name) && text == spelling;
  }
};

/// Where code was written. Text in quotes may hold a line break only in a string of JSON, which spells that as `\n`.
enum class WrittenIn : std::uint8_t { json, rulesFile };

/// The last is an `end`.
std::vector<Token> tokenize(std::string_view source, WrittenIn where);

/// The source with line breaks in place of its comments' bytes, so that all offsets hold.
std::string withoutComments(std::string_view source, WrittenIn where);

}  // namespace rondel::detail::lang
