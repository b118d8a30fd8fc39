#pragma once

// In a large world, a visit to a random entity mostly waits for the processor to look up addresses. So large arrays ask
// the system for huge pages, where it has them.

#include <cstddef>
#include <memory>
#include <span>

namespace rondel::detail {

/// Aligned to a cache line at least. Give it back with the same arguments.
[[nodiscard]] void* allocateLarge(std::size_t bytes, std::size_t alignment);
void freeLarge(void* memory, std::size_t bytes, std::size_t alignment) noexcept;

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocateLarge(count * sizeof(T), alignof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { freeLarge(memory, count * sizeof(T), alignof(T)); }
  friend bool operator==(LargeAllocator, LargeAllocator) = default;
};

using Block = std::shared_ptr<std::byte>;

[[nodiscard]] Block makeBlock(std::size_t bytes, std::size_t alignment);

/// The memory for one world's components. Once it has given out a huge page's worth, its blocks share huge pages.
class Arena {
 public:
  [[nodiscard]] Block take(std::size_t bytes, std::size_t alignment);

 private:
  std::size_t given_ = 0;
  Block current_;
  std::span<std::byte> spare_;
};

}  // namespace rondel::detail
