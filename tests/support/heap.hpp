#pragma once

#include <cstddef>

namespace test {

/// What operator new has given out on this thread, in a program that links heap.cpp.
struct Heap {
  std::size_t allocations = 0;
  std::ptrdiff_t liveBytes = 0;
};

Heap heap();

template <class Action>
std::size_t allocationsIn(Action action) {
  const std::size_t before = heap().allocations;
  action();
  return heap().allocations - before;
}

}  // namespace test
