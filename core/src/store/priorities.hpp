#pragma once

#include <optional>
#include <rondel/core/type_info.hpp>

#include "state/slab.hpp"
#include "state/slot_table.hpp"

namespace rondel::detail {

/// The priorities that entities have given their components' handlers, in place of the declared ones.
class MovedPriorities {
 public:
  struct Moved {
    Symbol component{};
    Priority priority{};
  };

  explicit MovedPriorities(TableName name) : lists_(name / 0), slab_(name / 1) {}

  [[nodiscard]] const SlotSet& slots() const { return lists_.used; }
  /// By component, and then by keyword.
  std::span<const Moved> operator[](std::uint32_t slot) const { return slab_[lists_[slot]]; }
  [[nodiscard]] std::optional<int> find(std::uint32_t slot, Symbol component, Symbol keyword) const {
    for (const Moved& moved : (*this)[slot]) {
      if (moved.component == component && moved.priority.keyword == keyword) return moved.priority.priority;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::vector<Priority> of(std::uint32_t slot, Symbol component) const {
    std::vector<Priority> all;
    for (const Moved& moved : (*this)[slot]) {
      if (moved.component == component) all.push_back(moved.priority);
    }
    return all;
  }

  /// Replaces those of one component with these, which are sorted by keyword.
  void set(std::uint32_t slot, Symbol component, std::span<const Priority> priorities) {
    List list = lists_[slot];
    std::uint32_t index = 0;
    while (index < list.size && slab_[list][index].component < component) ++index;
    while (index < list.size && slab_[list][index].component == component) list = slab_.erase(list, index);
    for (const Priority& priority : priorities) list = slab_.insert(list, index++, {component, priority});
    if (list.size != 0) lists_.add(slot) = list;
    if (list.size == 0) lists_.erase(slot);
  }
  void trim() {
    lists_.trim();
    slab_.trim();
  }

 private:
  SlotTable<List> lists_;
  Slab<Moved> slab_;
};

}  // namespace rondel::detail
