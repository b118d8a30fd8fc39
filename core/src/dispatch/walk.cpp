#include <algorithm>
#include <rondel/core/detail/walk.hpp>

#include "lifecycle/state.hpp"

namespace rondel::detail {

bool Channel::isSilent() const {
  return listened.pageCount() == 0 && std::ranges::all_of(pools, [](const Pool* pool) { return pool->pages.empty(); });
}

Walk::Walk(Runtime& world) : world_(&world), hold_(world), firstBirth_(world.births) { ++stateOf(world).nursery.walks; }

Walk::~Walk() {
  Nursery& nursery = stateOf(*world_).nursery;
  if (--nursery.walks != 0) return;
  for (const Nursery::Birth& birth : nursery.births) nursery.newest[pageOf(birth.slot)] = 0;
  nursery.births.clear();
  world_->births = 0;
}

Mask Walk::newborn(std::uint32_t page) const {
  const Nursery& nursery = stateOf(*world_).nursery;
  Mask mask = 0;
  for (std::uint32_t link = page < nursery.newest.size() ? nursery.newest[page] : 0; link > firstBirth_;) {
    mask |= bitOf(nursery.births[link - 1].slot);
    link = nursery.births[link - 1].older;
  }
  return mask;
}

void prefetchAhead(const Runtime& world, Handle near, Handle far, std::uint64_t keyword) {
  if (far.slot < world.slots.size()) __builtin_prefetch(&world.slots[far.slot]);
  const Slot* slot = world.slotOf(near);
  const auto* topic = static_cast<const Topic*>(world.channels.find(keyword));
  if (slot == nullptr || topic == nullptr || near.slot == 0) return;
  for (const Step* step = topic->chainOf(*slot).first; step != nullptr && step->run != nullptr; ++step) {
    __builtin_prefetch(step->pool->address(near.slot));
  }
}

}  // namespace rondel::detail
