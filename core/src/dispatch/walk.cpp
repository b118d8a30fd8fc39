#include <rondel/core/detail/batch.hpp>

#include "dispatch/dispatcher.hpp"

namespace rondel::detail {

const Audience* findAudience(WorldView& world, const Name& keyword) {
  Channel* channel = world.dispatcher->channels.find(keyword);
  if (channel == nullptr) return nullptr;
  world.dispatcher->subscriptions.start(*channel);
  return &channel->audience;
}

Mask placesToDispatch(const WorldView& world, std::uint32_t page, const Name& keyword,
                      std::span<const StorageView* const> written) {
  Mask watched = 0;
  for (const StorageView* storage : written)
    watched |= storage != nullptr ? wholeStorage(*storage).watched.page(page) : 0;
  // A tame component's fields that no handler writes, such as a max, expose nothing.
  watched &= world.dispatcher->exposed.page(page);
  if (world.keepsGrid) return fullPage;
  return world.tracing ? watched | world.dispatcher->tracers.interestIn(page, keyword) : watched;
}

Walk::Walk(WorldView& world, OnError onError)
    : world_(&world),
      goesOn_(onError == OnError::goOn || (world.dispatcher->isUpdating && idle(world))),
      scope_((seeWrites(world), world)),
      earlierSpawns_(world.spawnsInLoops),
      errors_(world) {
  requireRoom(world);
  ++world.dispatcher->spawnLog.runningLoops;
}

Walk::~Walk() {
  SpawnLog& log = world_->dispatcher->spawnLog;
  if (--log.runningLoops != 0) return;
  for (const SpawnLog::Entry& entry : log.entries) log.newest[pageOf(entry.slot)] = 0;
  log.entries.clear();
  world_->spawnsInLoops = 0;
}

void Walk::failTurn() {
  if (!goesOn_) throw;
  errors_.keep();
  world_->pending = Pending::anything;
}

void Walk::finishTurn() {
  if (!goesOn_) return scope_.flush();
  errors_.run([&] { scope_.flush(); });
}

void Walk::finish() {
  errors_.rethrow();
  if ((scope_.frame().flags & Frame::wrote) != 0 || world_->dispatcher->isUntidy()) world_->pending = Pending::anything;
  scope_.leave();
}

void logSpawn(Dispatcher& dispatcher, std::uint32_t slot) {
  SpawnLog& log = dispatcher.spawnLog;
  if (pageOf(slot) >= log.newest.size()) log.newest.resize(pageOf(slot) + 1);
  log.entries.push_back({slot, log.newest[pageOf(slot)]});
  log.newest[pageOf(slot)] = ++dispatcher.world.spawnsInLoops;
}

void forgetSpawnsAfter(Dispatcher& dispatcher, std::uint32_t count) {
  SpawnLog& log = dispatcher.spawnLog;
  for (; log.entries.size() > count; log.entries.pop_back())
    log.newest[pageOf(log.entries.back().slot)] = log.entries.back().older;
  dispatcher.world.spawnsInLoops = count;
}

Mask Walk::spawnedSinceStart(std::uint32_t page) const {
  const SpawnLog& log = world_->dispatcher->spawnLog;
  Mask mask = 0;
  for (std::uint32_t link = page < log.newest.size() ? log.newest[page] : 0; link > earlierSpawns_;) {
    mask |= bitOf(log.entries[link - 1].slot);
    link = log.entries[link - 1].older;
  }
  return mask;
}

}  // namespace rondel::detail
