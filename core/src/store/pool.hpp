#pragma once

#include <deque>
#include <vector>

namespace rondel::detail {

/// Objects that never move, and are used again, so that a warm world allocates none.
template <class T>
class Pool {
 public:
  /// One that was given back is as it was left.
  T& take() {
    if (free_.empty()) return all_.emplace_back();
    T& object = *free_.back();
    free_.pop_back();
    return object;
  }
  void giveBack(T& object) { free_.push_back(&object); }
  [[nodiscard]] std::size_t taken() const { return all_.size() - free_.size(); }
  /// Frees the memory, if none is taken.
  void trim() {
    if (taken() == 0) *this = {};
  }

 private:
  std::deque<T> all_;
  std::vector<T*> free_;
};

}  // namespace rondel::detail
