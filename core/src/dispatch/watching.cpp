#include <algorithm>
#include <rondel/core/detail/watching.hpp>

#include "lifecycle/state.hpp"

namespace rondel::detail {

void narrowTracer(World& world, const Tracer& tracer, Interest interest) {
  std::vector<State::Watcher>& tracers = stateOf(world).tracers;
  const auto found = std::ranges::find(tracers, &tracer, &State::Watcher::tracer);
  if (found != tracers.end()) found->interest = std::move(interest);
}

Mask tracedPlaces(const Runtime& world, std::uint32_t page, const Name& keyword) {
  Mask mask = 0;
  for (const State::Watcher& watcher : stateOf(world).tracers)
    mask |= watcher.interest ? watcher.interest(page, keyword) : fullPage;
  return mask;
}

void listComponents(Entity entity, std::vector<LiveComponent>& components) {
  components.clear();
  if (!entity.alive()) return;
  for (const Member& member : stateOf(entity.world()).shapeOf(entity.handle().slot).members)
    components.push_back({&member.storage->type(), member.storage->address(entity.handle().slot)});
}

LiveComponent payloadOf(const Event<>& event) {
  const Frame& frame = Access::frame(event);
  if (frame.payload == nullptr) return {};
  return {topicOf(*frame.step).info.payload.get(), static_cast<const std::byte*>(frame.payload)};
}

const Payload* givenExtras(const Event<>& event) { return Access::frame(event).extras; }

}  // namespace rondel::detail
