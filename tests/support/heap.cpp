#include "support/heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local test::Heap counted;

void* take(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(alignment, sizeof(void*)), std::max<std::size_t>(size, 1)) != 0)
    throw std::bad_alloc();
  ++counted.allocations;
  counted.liveBytes += static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
  counted.peakBytes = std::max(counted.peakBytes, counted.liveBytes);
  return memory;
}

void give(void* memory) {
  counted.liveBytes -= static_cast<std::ptrdiff_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

test::Heap test::heap() { return counted; }

void test::resetPeak() { counted.peakBytes = counted.liveBytes; }

void* operator new(std::size_t size) { return take(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return take(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return take(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { give(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { give(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { give(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { give(memory); }
