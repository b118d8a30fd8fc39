#pragma once

#include <span>
#include <vector>

namespace rondel::detail {

/// Items that one run of a rule keeps until it ends. Nested runs pile theirs on top, in memory that the thread uses
/// again, so a warm rule allocates nothing, and takes no room on the call stack.
template <class Item>
class RunStack {
 public:
  RunStack() = default;
  RunStack(const RunStack&) = delete;
  RunStack& operator=(const RunStack&) = delete;
  ~RunStack() {
    if (count_ != 0) pile().used -= count_;
  }

  /// It holds whatever an earlier run left in it.
  Item& add() {
    Pile& own = pile();
    if (own.used == own.items.size()) own.items.emplace_back();
    ++count_;
    return own.items[own.used++];
  }
  /// Good until the next `add`, by any run.
  [[nodiscard]] std::span<const Item> all() const {
    return count_ != 0 ? std::span<const Item>(pile().items).subspan(pile().used - count_, count_)
                       : std::span<const Item>();
  }

 private:
  struct Pile {
    std::vector<Item> items;
    std::size_t used = 0;
  };
  static Pile& pile() {
    thread_local Pile pile;
    return pile;
  }

  std::size_t count_ = 0;
};

}  // namespace rondel::detail
