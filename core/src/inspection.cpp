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

void tellExplanation(WorldView& world, std::string_view text, std::span<const Value> parts) {
  world.dispatcher->tracers.tell({.text = text, .parts = parts});
}

void sortByAge(const WorldView& world, std::span<Handle> entities) {
  const auto age = [&](Handle entity) { return world.dispatcher->slots.birthOf(entity.slot); };
  if (!std::ranges::is_sorted(entities, {}, age)) std::ranges::sort(entities, {}, age);
}

void skipBirths(World& world, std::uint32_t count) { dataOf(world).slots.skipBirths(count); }

void narrowTracer(World& world, const Tracer& tracer, Interest interest) {
  dataOf(world).dispatch.tracers.narrow(tracer, std::move(interest));
}

void listComponents(Entity entity, std::vector<LiveComponent>& components) {
  components.clear();
  if (!entity.alive()) return;
  const std::uint32_t slot = entity.handle().slot;
  dataOf(entity.world()).components.forComponents(slot, [&](const Storage& storage) {
    components.push_back({&storage.type(), storage.address(slot)});
  });
}

LiveComponent payloadOf(const Event<>& event) {
  const Frame& frame = Access::frame(event);
  if (frame.payload == nullptr) return {};
  return {frame.step->channel->info.payload.get(), static_cast<const std::byte*>(frame.payload)};
}

const Payload* givenExtras(const Event<>& event) { return Access::frame(event).extras; }

}  // namespace rondel::detail
