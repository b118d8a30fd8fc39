#pragma once

#include <bit>

#include "state/slab.hpp"
#include "state/slot_table.hpp"

namespace rondel::detail {

/// A step that only some entities have in their chains, and that has no bit there: a listener, a handler that hears
/// others, or one whose priority was moved.
struct Subscriber {
  enum Kind : std::uint32_t { nobody, listener, several, firstHandler };

  /// The listener's address, or the handle of the handler's holder. For `several`, their `List`.
  std::uint64_t who = 0;
  /// A `Kind`, or a `HandlerStep::number`.
  std::uint32_t what = nobody;
  int priority = 0;
};

/// A list of subscribers for each of some slots. Most have one, which then lies in the row itself.
struct SubscriberLists {
  SubscriberLists(TableName name, const Slab<Subscriber>& longer) : rows(name), slab(&longer) {}

  RONDEL_INLINE std::span<const Subscriber> operator[](std::uint32_t slot) const {
    const Subscriber& row = rows[slot];
    if (row.what == Subscriber::several) return (*slab)[std::bit_cast<List>(row.who)];
    return {&row, row.what != Subscriber::nobody ? 1U : 0U};
  }

  SlotTable<Subscriber> rows;
  const Slab<Subscriber>* slab;
};

}  // namespace rondel::detail
