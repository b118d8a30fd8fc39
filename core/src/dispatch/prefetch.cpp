// Starts to fetch what a dispatch will need, so that its loads need not wait for each other. It changes no result.

#include "dispatch/dispatcher.hpp"
#include "store/family.hpp"

namespace rondel::detail {
namespace {

RONDEL_INLINE void prefetchComponents(const StepTable& table, std::uint32_t slot, Mask bits) {
  for (; bits != 0; bits &= bits - 1) {
    const StorageView& storage = *table.steps[firstPlace(bits)].storage;
    if (pageOf(slot) < storage.pages.size()) prefetchLine(storage.address(slot));
  }
}

RONDEL_INLINE void prefetchOnlySubscriber(const Channel& channel, std::uint32_t slot) {
  const Subscriber& own = channel.subscribers.rows[slot];
  if (own.step == nullptr || own.step->handler == nullptr) return;
  prefetchLine(own.step->storage->address(own.holder));
  prefetchLine(&channel.world->slotWords[own.holder]);
}

/// The slot whose turn it is in a loop or an update.
std::uint32_t slotAtWork(const Frame& frame) {
  return frame.turn != Frame::Turn{} ? static_cast<std::uint32_t>(frame.turn) - 1 : frame.holder.slot;
}

}  // namespace

void prefetchChain(const WorldView& world, const StepTable& table, std::uint32_t subject, Mask due) {
  Channel& channel = *table.channel;
  const Family& family = *world.family;
  const Mask likely = std::exchange(channel.lastBits, due);
  const bool isInTurn = world.top != nullptr && world.dispatcher->isUpdating;
  const std::uint32_t child = isInTurn ? slotAtWork(*world.top) : 0;
  if (!isInTurn || family.of(child).parent != subject) {
    prefetchComponents(table, subject, likely);
    return prefetchOnlySubscriber(channel, subject);
  }
  // Children that act on their parents in one update, as poisons do, were mostly spawned together and lie side by side.
  if (const std::uint32_t later = family.of(child + 2).parent; later != Family::none) {
    prefetchLine(&world.slotWords[later]);
    prefetchLine(&channel.subscribers.rows[later]);
    prefetchComponents(table, later, likely);
  }
  prefetchOnlySubscriber(channel, family.of(child + 1).parent);
}

void prefetchAhead(const WorldView& world, Handle sooner, Handle later, std::uint64_t keyword) {
  const Channel* channel = world.dispatcher->channels.find(keyword);
  if (channel == nullptr) return;
  const HandlerTable& table = *channel->table;
  if (later.slot < world.slotWords.size()) {
    prefetchLine(&world.slotWords[later.slot]);
    if (table.columnNumber != 0) prefetchLine(&(*table.column)[later.slot]);
  }
  if (world.wordOf(sooner) == nullptr) return;
  prefetchComponents(table, sooner.slot, table.bitsOf(sooner.slot));
}

}  // namespace rondel::detail
