#pragma once

#include <cstddef>

namespace test {

/// What operator new has given out on this thread, in a program that links heap.cpp.
struct Heap {
  std::size_t allocations = 0;
  std::ptrdiff_t liveBytes = 0;
  /// The most that was live since `resetPeak`.
  std::ptrdiff_t peakBytes = 0;
};

Heap heap();
void resetPeak();

template <class Action>
std::ptrdiff_t peakBytesIn(Action action) {
  resetPeak();
  const std::ptrdiff_t before = heap().liveBytes;
  action();
  return heap().peakBytes - before;
}

template <class Action>
std::size_t allocationsIn(Action action) {
  const std::size_t before = heap().allocations;
  action();
  return heap().allocations - before;
}

}  // namespace test
