#include "lifecycle/listening.hpp"

namespace rondel::detail {

ListenerStep* addListener(Entity entity, Name keyword, TypeGetter payload, ListenerPtr listener,
                          HandlerOptions options) {
  if (!entity.alive()) return nullptr;
  WorldData& world = dataOf(entity.world());
  if (const std::string fault = hearingFault(keyword, options); !fault.empty()) throw Error("a listener " + fault);
  Channel& channel = world.dispatch.channels.get(keyword, payload != nullptr ? payload() : nullptr);
  return &world.dispatch.guests.addListener(entity.handle().slot, channel, std::move(listener), options);
}

ListenerStep* findListener(Entity entity, Name keyword, Listener token) {
  if (!entity.alive()) return nullptr;
  const Dispatcher& dispatcher = dataOf(entity.world()).dispatch;
  const Channel* channel = dispatcher.channels.find(keyword);
  return channel != nullptr ? dispatcher.guests.findListener(entity.handle().slot, *channel, token) : nullptr;
}

void removeListener(WorldData& world, std::uint32_t slot, ListenerStep& listener) {
  DeferScope scope(world);
  world.dispatch.guests.removeListener(slot, listener);
  scope.leave();
}

}  // namespace rondel::detail
