#pragma once

#include <rondel/core/detail/table.hpp>

namespace rondel::detail {

/// The place of an item in a `Pool`. 0 stands for none.
using Id = std::uint32_t;

/// Items that come and go, and keep their `Id` meanwhile. Those that are free are chained through their `next`.
template <class T>
class Pool {
 public:
  explicit Pool(TableName name) : items_(name) {}

  const T& operator[](Id id) const { return items_[id]; }
  T& edit(Id id) { return items_.edit(id); }

  Id add(const T& item) {
    if (items_.empty()) items_.push({});  // The first only heads the chain.
    const Id id = items_[0].next;
    if (id == 0) return items_.push(item);
    edit(0).next = items_[id].next;
    edit(id) = item;
    return id;
  }
  void erase(Id id) {
    edit(id).next = items_[0].next;
    edit(0).next = id;
  }
  void clear() { items_.clear(); }
  [[nodiscard]] std::size_t count() const {
    std::size_t taken = items_.empty() ? 0 : items_.size() - 1;
    for (Id id = items_.empty() ? 0 : items_[0].next; id != 0; id = items_[id].next) --taken;
    return taken;
  }
  /// Frees the memory, if no item is left.
  void trim() {
    if (count() == 0) clear();
    items_.shrink();
  }

 private:
  Table<T> items_;
};

}  // namespace rondel::detail
