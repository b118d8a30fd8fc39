#pragma once

#include <rondel/core/event.hpp>

namespace rondel::detail {

/// An empty place for extra values. Its memory goes back to the world afterwards, so that sending some does not
/// allocate.
class BorrowedExtras {
 public:
  explicit BorrowedExtras(Runtime& world);
  BorrowedExtras(const BorrowedExtras&) = delete;
  BorrowedExtras& operator=(const BorrowedExtras&) = delete;
  ~BorrowedExtras();

  Payload values;

 private:
  Runtime* world_;
};

/// Dispatches an event that carries out `cause`, as a hit does an attack. An extra value that both keywords declare, as
/// the same kind, goes along.
Outcome dispatchCarrying(const Event<>& cause, Handle target, const Name& keyword, PayloadRef payload);

}  // namespace rondel::detail
