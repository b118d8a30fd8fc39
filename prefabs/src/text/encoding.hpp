#pragma once

#include <optional>
#include <string>

namespace rondel::detail {

struct DecodedText {
  /// UTF-8, with no byte-order mark, and "\n" for every line end.
  std::string text;
  /// If it was read as Windows-1252, where its first byte stood that is not ASCII.
  std::optional<std::size_t> legacy{};
  /// Whether UTF-16 or UTF-32 broke off. The text ends there.
  bool broken = false;
};

/// A file has one encoding: UTF-16 or UTF-32 if it starts as they do, else UTF-8 if that fits, else Windows-1252.
/// Only in JSON may comments be in an encoding of their own.
DecodedText decodeText(std::string bytes, bool isJson = true);

}  // namespace rondel::detail
