#include "lifecycle/listening.hpp"

namespace rondel::detail {

ListenerStep* addListener(Entity entity, Name keyword, TypeGetter payload, ListenerPtr listener,
                          HandlerOptions options) {
  if (!entity.alive()) return nullptr;
  WorldData& world = dataOf(entity.world());
  const bool hearsAll = options.of == HandlerOptions::Scope::any;
  if (hearsAll && entity.handle().slot != 0)
    throw Error("only a listener on the world entity can hear all entities: attach it to world.worldEntity()");
  if (hearsAll && keyword == events::update)
    throw Error(
        "a listener cannot hear \"update\" on all entities: listen on the world entity alone, and use world.each");
  Channel& channel = world.dispatch.channels.get(keyword, payload != nullptr ? payload() : nullptr);
  ListenerStep& added = world.dispatch.guests.addListener(entity.handle().slot, channel, std::move(listener), options);
  if (hearsAll) world.dispatch.refreshConcerns();
  return &added;
}

ListenerStep* findListener(Entity entity, Name keyword, Listener token) {
  const Channel* channel = entity.alive() ? dataOf(entity.world()).dispatch.channels.find(keyword) : nullptr;
  return channel != nullptr ? Guests::findListener(entity.handle().slot, *channel, token) : nullptr;
}

void removeListener(WorldData& world, std::uint32_t slot, ListenerStep& listener) {
  DeferScope scope(world);
  world.dispatch.guests.removeListener(slot, listener);
  if (listener.kind == Step::Kind::listenerToAll) world.dispatch.refreshConcerns();
  scope.leave();
}

}  // namespace rondel::detail
