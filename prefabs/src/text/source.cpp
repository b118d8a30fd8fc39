#include "text/source.hpp"

#include <algorithm>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t milestoneGap = 2048;

/// "A" for 0, and "AA" for 26.
std::string columnLetters(std::size_t column) {
  return (column < 26 ? "" : columnLetters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

}  // namespace

Source::Position Source::advance(Position position, std::size_t from, std::size_t to) const {
  for (const char byte : text().substr(from, to - from)) {
    if (byte == '\n') {
      position = {position.line + 1, 1};
    } else if (!continuesLetter(byte)) {
      ++position.column;
      position.units += static_cast<unsigned char>(byte) >= 0xf0 ? 2U : 1U;
    }
  }
  return position;
}

Source::Position Source::position(std::uint32_t offset) const {
  if (offset == nowhere) return {0, 0};
  std::call_once(indexed_, [this] {
    milestones_.emplace_back();
    for (std::size_t from = 0; from + milestoneGap <= text_.size(); from += milestoneGap) {
      milestones_.push_back(advance(milestones_.back(), from, from + milestoneGap));
    }
  });
  const std::size_t to = std::min<std::size_t>(offset, text_.size());
  return advance(milestones_[to / milestoneGap], to - to % milestoneGap, to);
}

std::pair<std::size_t, std::size_t> Source::Cells::at(std::uint32_t offset) const {
  const auto lastUpTo = [](const std::vector<std::uint32_t>& all, std::size_t value) {
    return static_cast<std::size_t>(std::upper_bound(all.begin(), all.end() - 1, value) - all.begin() - 1);
  };
  const std::size_t cell = lastUpTo(starts, offset);
  const std::size_t row = lastUpTo(rows, cell);
  return {row, cell - rows[row]};
}

std::string Source::cellAt(std::uint32_t offset) const {
  if (!cells || offset == nowhere) return {};
  const auto [row, column] = cells->at(offset);
  const bool isNamed = column < cells->header.size() && !cells->header[column].empty();
  return formatted("row {}, column {}{}: ", row + 1, columnLetters(column),
                   isNamed ? formatted(" ({})", plain(cells->header[column])) : "");
}

}  // namespace rondel::detail
