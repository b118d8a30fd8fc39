#include "arena.hpp"

#include <algorithm>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace rondel::detail {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t hugePage = std::size_t{2} << 20U;

std::align_val_t alignmentFor(std::size_t bytes, std::size_t alignment) {
  return std::align_val_t{std::max(alignment, bytes >= hugePage ? hugePage : cacheLine)};
}

}  // namespace

void* allocateLarge(std::size_t bytes, std::size_t alignment) {
  void* memory = operator new(bytes, alignmentFor(bytes, alignment));
#ifdef MADV_HUGEPAGE
  if (bytes >= hugePage) madvise(memory, bytes - bytes % hugePage, MADV_HUGEPAGE);  // Only a hint, so it may fail.
#endif
  return memory;
}

void freeLarge(void* memory, std::size_t bytes, std::size_t alignment) noexcept {
  operator delete(memory, alignmentFor(bytes, alignment));
}

Block makeBlock(std::size_t bytes, std::size_t alignment) {
  return {static_cast<std::byte*>(allocateLarge(bytes, alignment)),
          [bytes, alignment](std::byte* memory) { freeLarge(memory, bytes, alignment); }};
}

Block Arena::take(std::size_t bytes, std::size_t alignment) {
  given_ += bytes;
  if (given_ < hugePage || bytes > hugePage / 4 || alignment > cacheLine) return makeBlock(bytes, alignment);
  if (bytes > spare_.size()) {
    current_ = makeBlock(hugePage, alignment);
    spare_ = {current_.get(), hugePage};
  }
  Block block(current_, spare_.data());
  spare_ = spare_.subspan((bytes + cacheLine - 1) / cacheLine * cacheLine);
  return block;
}

}  // namespace rondel::detail
