#pragma once

#include <algorithm>
#include <rondel/core/detail/compiler.hpp>
#include <vector>

namespace rondel::detail {

/// A priority queue whose greatest item comes first, as in `std::priority_queue`. It takes constant time for items that
/// are added in their order, as most are.
template <class Item>
class TimeQueue {
 public:
  [[nodiscard]] bool empty() const { return inOrder_.empty() && heap_.empty(); }
  [[nodiscard]] const Item& front() const { return isHeapFirst() ? heap_.front() : inOrder_[head_]; }

  /// One that will probably come so many turns from now, or null.
  [[nodiscard]] const Item* ahead(std::size_t turns) const {
    return head_ + turns < inOrder_.size() ? &inOrder_[head_ + turns] : nullptr;
  }

  void push(const Item& item) {
    if (inOrder_.empty() || !(inOrder_.back() < item)) return inOrder_.push_back(item);
    heap_.push_back(item);
    std::push_heap(heap_.begin(), heap_.end());
  }
  /// Takes the first, and drops any that equal it. It keeps the least `depth` among them.
  Item pop() {
    Item first = front();
    for (drop(); !empty() && !(front() < first); drop()) {
      if (front().depth < first.depth) first = front();
    }
    return first;
  }
  void clear() {
    inOrder_.clear();
    heap_.clear();
    head_ = 0;
  }

 private:
  [[nodiscard]] bool isHeapFirst() const {
    return !heap_.empty() && (inOrder_.empty() || inOrder_[head_] < heap_.front());
  }
  RONDEL_INLINE void drop() {
    if (isHeapFirst()) {
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
    } else if (2 * ++head_ >= inOrder_.size()) {
      inOrder_.erase(inOrder_.begin(), inOrder_.begin() + static_cast<std::ptrdiff_t>(std::exchange(head_, 0)));
    }
  }

  std::vector<Item> inOrder_;
  std::size_t head_ = 0;
  std::vector<Item> heap_;
};

}  // namespace rondel::detail
