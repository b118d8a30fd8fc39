#include "text/source.hpp"

#include <algorithm>

#include "letters.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t milestoneGap = 2048;

}  // namespace

Source::Position Source::advance(Position position, std::size_t from, std::size_t to) const {
  for (const char byte : text().substr(from, to - from)) {
    if (byte == '\n') {
      position = {position.line + 1, 1};
    } else if (!continuesLetter(byte)) {
      ++position.column;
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

}  // namespace rondel::detail
