#include "snapshot/local_components.hpp"

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {

LocalComponents::LocalComponents(WorldData& world, const std::function<bool(std::uint32_t)>& stays) : world_(&world) {
  for (Storage& storage : world.components.storages()) {
    if (storage.type().isLocal) kept_.push_back({&storage});
  }
  // All hooks come first, as they may attach more.
  for (const Kept& kept : kept_) {
    if (kept.storage->type().onDetach == nullptr) continue;
    kept.storage->forEach([&](std::uint32_t slot) {
      if (!stays(slot)) runDetachHook(world, world.handleAt(slot), *kept.storage);
    });
  }
  for (Kept& kept : kept_) {
    Storage& storage = *kept.storage;
    haveHandlers_ = haveHandlers_ || (storage.wasEverInUse && !storage.type().handlers.empty());
    storage.forEach([&](std::uint32_t slot) {
      if (stays(slot)) return;
      storage.hooked.remove(slot);
      takeOut(world, slot, storage);
    });
    note(kept);
  }
}

void LocalComponents::note(Kept& kept) const {
  Storage& storage = *kept.storage;
  for (std::uint32_t page = 0; page < storage.hooked.pageCount(); ++page)
    kept.hooked.push_back(storage.hooked.page(page));
  storage.expiries.forEach([&](std::uint32_t slot, double time) { kept.expiries.emplace_back(slot, time); });
  Clock::forCounters(storage, 0, [&](const Clock::Counter& counter) {
    counter.table().forEach([&](std::uint32_t slot, const Period& period) {
      kept.periods.emplace_back(Clock::Counter{&storage, counter.handler, slot}, period);
    });
  });
  world_->priorities.slots().forEach([&](std::uint32_t slot) {
    if (storage.has(slot)) kept.priorities.emplace_back(slot, world_->priorities.of(slot, storage.name));
  });
}

/// Drops what the tables said of them when the snapshot was made.
void LocalComponents::forgetSnapshots(Storage& storage) const {
  storage.hooked.clear();
  storage.expiries.used.forEach([&](std::uint32_t slot) { storage.expiries.erase(slot); });
  Clock::forCounters(storage, 0, [](const Clock::Counter& counter) {
    counter.table().used.forEach([&](std::uint32_t slot) { counter.table().erase(slot); });
  });
  if (storage.type().handlers.empty()) return;
  world_->priorities.slots().forEach([&](std::uint32_t slot) { world_->priorities.set(slot, storage.name, {}); });
}

void LocalComponents::putBack(LocalTimers timers) const {
  WorldData& world = *world_;
  const double jump = timers == LocalTimers::keepTimeLeft ? world.clock.now() - time_ : 0;
  for (const Kept& kept : kept_) forgetSnapshots(*kept.storage);
  for (const Kept& kept : kept_) {
    Storage& storage = *kept.storage;
    for (std::uint32_t page = 0; page < kept.hooked.size(); ++page) storage.hooked.add(page, kept.hooked[page]);
    storage.forEach([&](std::uint32_t slot) {
      world.slotWords[slot] |= storage.covers(slot) ? Concern::both : storage.entityConcerns();
    });
    for (const auto& [slot, time] : kept.expiries) world.clock.setExpiry(storage, slot, time + jump);
    for (const auto& [counter, period] : kept.periods)
      world.clock.setPeriod(counter, {period.since + jump, period.done, period.length});
    for (const auto& [slot, moved] : kept.priorities) setPriorities(world, slot, storage, moved);
  }
}

}  // namespace rondel::detail
