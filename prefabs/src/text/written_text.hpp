#pragma once

// Finds the very bytes of a name or a value, of which a `Place` has only the start.

#include <optional>
#include <string_view>

#include "text/source.hpp"

namespace rondel::detail {

struct ByteRange {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Where the string, the cell or the dotted name ends that starts at this place.
std::uint32_t endOfWritten(Place place);
/// The first whole `word` in that, from `from` on, whatever escapes it is written with.
std::optional<ByteRange> findWritten(Place place, std::string_view word, std::uint32_t from = 0);

/// Whether it is a cell below a spreadsheet's header, and holds no JSON.
bool isPlainCell(Place place);

/// The offset of the first byte from `at` on that is no space and in no comment.
std::size_t skipBlanks(std::string_view text, std::size_t at);
/// Where the JSON value ends that starts there. It only counts brackets, so the text may be broken.
std::size_t endOfValue(std::string_view text, std::size_t start);

}  // namespace rondel::detail
