#pragma once

#include <array>
#include <bit>

#include "state/slab.hpp"
#include "state/slot_table.hpp"

namespace rondel::detail {

/// A step that only some entities have in their chains, and that has no bit there: a listener, a handler that hears
/// others, or one whose priority was moved.
struct Subscriber {
  const Step* step = nullptr;
  /// The slot of the entity that has the listener or the component.
  std::uint32_t holder = 0;
  int priority = 0;

  friend bool operator==(const Subscriber&, const Subscriber&) = default;
};

/// A list of subscribers for each of some slots. Most have one, which then lies in the row itself. A row with no step
/// holds a `List` instead.
class SubscriberLists {
 public:
  SubscriberLists(TableName name, Slab<Subscriber>& longer) : rows(name), slab_(&longer) {}

  RONDEL_INLINE std::span<const Subscriber> operator[](std::uint32_t slot) const {
    const Subscriber& row = rows[slot];
    return row.step != nullptr ? std::span(&row, 1) : (*slab_)[listIn(row)];
  }

  static bool holdsSeveral(const Subscriber& row) { return row.step == nullptr && row.priority != 0; }

  void insert(std::uint32_t slot, std::uint32_t index, const Subscriber& subscriber) {
    Subscriber& row = rows.add(slot);
    if (row == Subscriber()) {
      row = subscriber;
    } else {
      row = rowOf(slab_->insert(row.step != nullptr ? slab_->insert({}, 0, row) : listIn(row), index, subscriber));
    }
  }

  void erase(std::uint32_t slot, std::uint32_t index) {
    Subscriber& row = rows.edit(slot);
    if (row.step != nullptr) return rows.erase(slot);
    const List list = slab_->erase(listIn(row), index);
    row = list.size > 1 ? rowOf(list) : (*slab_)[list].front();
    if (list.size == 1) slab_->release(list);
  }

  SlotTable<Subscriber> rows;

 private:
  using Halves = std::array<std::uint32_t, 2>;

  static List listIn(const Subscriber& row) {
    return std::bit_cast<List>(Halves{row.holder, static_cast<std::uint32_t>(row.priority)});
  }
  static Subscriber rowOf(List list) {
    const auto halves = std::bit_cast<Halves>(list);
    return {nullptr, halves[0], static_cast<int>(halves[1])};
  }

  Slab<Subscriber>* slab_;
};

}  // namespace rondel::detail
