#pragma once

#include "lifecycle/world_data.hpp"

namespace rondel::detail {

/// `Entity::attachEvent`. Null for the zero entity.
ListenerStep* addListener(Entity entity, Name keyword, TypeGetter payload, ListenerPtr listener,
                          HandlerOptions options);
/// Null if the entity has no such listener.
ListenerStep* findListener(Entity entity, Name keyword, Listener token);
void removeListener(WorldData& world, std::uint32_t slot, ListenerStep& listener);

}  // namespace rondel::detail
