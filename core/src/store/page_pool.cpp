#include "store/page_pool.hpp"

#include <algorithm>
#include <rondel/core/detail/pages.hpp>

namespace rondel::detail {

std::byte* PagePool::take(const TypeInfo& type) {
  if (free_.empty()) {
    // Growing by an eighth keeps the unused part small.
    const std::size_t count = std::clamp<std::size_t>(pages_ / 8, 1, 256);
    const std::size_t pageBytes = type.size * pageSize;
    std::byte* start =
        chunks_.emplace_back(Chunk{Memory(type, count * pageSize), count, count * pageBytes}).memory.data();
    for (std::size_t page = count; page-- > 0;) free_.push_back(start + page * pageBytes);
    pages_ += count;
  }
  std::byte* page = free_.back();
  free_.pop_back();
  return page;
}

void PagePool::trim() {
  std::ranges::sort(free_, std::greater{});
  std::vector<std::byte*> kept;
  std::erase_if(chunks_, [&](const Chunk& chunk) {
    const auto first = std::ranges::upper_bound(free_, chunk.memory.data() + chunk.bytes, std::greater{});
    const auto last = std::ranges::upper_bound(free_, chunk.memory.data(), std::greater{});
    const bool isUnused = static_cast<std::size_t>(last - first) == chunk.pages;
    if (isUnused) pages_ -= chunk.pages;
    if (!isUnused) kept.insert(kept.end(), first, last);
    return isUnused;
  });
  free_ = std::move(kept);
}

}  // namespace rondel::detail
