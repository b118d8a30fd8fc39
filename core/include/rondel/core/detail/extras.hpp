#pragma once

#include <rondel/core/event.hpp>

namespace rondel::detail {

/// An empty place for extra values, and the way to hand its memory back, so that sending some does not allocate.
Payload borrowExtras(WorldView& world);
void returnExtras(WorldView& world, Payload extras);

/// Both, for as long as it lives.
class BorrowedExtras {
 public:
  explicit BorrowedExtras(WorldView& world) : values(borrowExtras(world)), world_(&world) {}
  BorrowedExtras(const BorrowedExtras&) = delete;
  BorrowedExtras& operator=(const BorrowedExtras&) = delete;
  ~BorrowedExtras() { returnExtras(*world_, std::move(values)); }

  Payload values;

 private:
  WorldView* world_;
};

/// Dispatches an event that carries out `cause`, as a hit does an attack. An extra value that both keywords declare, as
/// the same kind, goes along.
Outcome dispatchCarrying(const Event<>& cause, Handle target, const Name& keyword, PayloadRef payload);

}  // namespace rondel::detail
