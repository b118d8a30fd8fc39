#include <algorithm>
#include <rondel/core/detail/inspection.hpp>

#include "lifecycle/world_data.hpp"
#include "store/invariant.hpp"

namespace rondel::detail {

void validate(const World& world) {
  const WorldData& data = dataOf(world);
  const Dispatcher& dispatcher = data.dispatch;
  data.slots.validate(dispatcher.deferred.vacated.size());
  data.components.validate();
  dispatcher.channels.validate();
  dispatcher.subscriptions.validate();
  data.families.validate();
  data.statistics.validate();
  data.clock.validate();
  const bool isSettled = dispatcher.deferred.empty() && dispatcher.losses.empty() && data.events == 0 &&
                         data.dying.empty() && data.sealed.empty() && data.newborn.empty() && data.spawnsInLoops == 0;
  requireInvariant(data.top != nullptr || isSettled, "nothing waits while no dispatch runs");
}

bool worldEntityHasListeners(const World& world) { return dataOf(world).dispatch.subscriptions.hasListeners(0); }

WorldView& viewOf(const World& world) { return Access::view(world); }

void tellTracers(WorldView& world, const TraceEntry& entry) { world.dispatcher->tracers.tell(entry); }

void findHolders(WorldView& world, std::span<const Symbol> components, std::vector<Handle>& found) {
  const auto storageOf = [&](Symbol name) { return world.storages.find(Name(name).hash()); };
  for (const Symbol name : components) {
    if (world.tracksReads && storageOf(name) != nullptr) readsPopulation(world, storageOf(name));
  }
  found.clear();
  for (std::uint32_t page = 0; page < world.pageCount(); ++page) {
    Mask slots = page == 0 ? placesAfter(0) : fullPage;
    for (const Symbol name : components) slots &= storageOf(name) != nullptr ? storageOf(name)->present(page) : 0;
    forSlots(page, slots, [&](std::uint32_t slot) { found.push_back(world.handleAt(slot)); });
  }
  sortByAge(world, found);
}

void sortByAge(const WorldView& world, std::span<Handle> entities) {
  const auto age = [&](Handle entity) { return world.dispatcher->slots.birthOf(entity.slot); };
  if (!std::ranges::is_sorted(entities, {}, age)) std::ranges::sort(entities, {}, age);
}

void skipBirths(World& world, std::uint32_t count) { dataOf(world).slots.skipBirths(count); }

void narrowTracer(World& world, const Tracer& tracer, Interest interest) {
  dataOf(world).dispatch.tracers.narrow(tracer, std::move(interest));
}

void followWrites(World& world, const Tracer& tracer, WriteFollower follower) {
  dataOf(world).dispatch.tracers.followWrites(tracer, std::move(follower));
  dataOf(world).dispatch.refreshConcerns();
}

void listComponents(const World& world, Handle entity, std::vector<LiveComponent>& components) {
  components.clear();
  if (!viewOf(world).alive(entity)) return;
  dataOf(world).components.forComponents(entity.slot, [&](const Storage& storage) {
    components.push_back({&storage.type(), storage.address(entity.slot)});
  });
}

bool sharePayload(const Event<>& one, const Event<>& other) {
  const Frame& first = Access::frame(one);
  const Frame& second = Access::frame(other);
  return first.payload == second.payload &&
         (first.payload != nullptr || (first.extras != nullptr && first.extras == second.extras));
}

}  // namespace rondel::detail
