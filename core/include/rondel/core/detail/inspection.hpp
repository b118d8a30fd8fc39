#pragma once

// Ways to look inside a world, for the tools and the tests.

#include <functional>
#include <rondel/core/world.hpp>

namespace rondel::detail {

/// Throws `Error` if the world's records contradict each other. It may be called inside a handler, and looks at
/// everything.
void validate(const World& world);
/// Numbers the next spawns as if that many others had come and gone.
void skipBirths(World& world, std::uint32_t count);

/// Gives the slots of a page on which a tracer wants to see a keyword.
using Interest = std::function<Mask(std::uint32_t page, Name keyword)>;

/// Lets batched passes keep their plain loop for the entities that this tracer, which the world has, takes no interest
/// in.
void narrowTracer(World& world, const Tracer& tracer, Interest interest);

/// Is called just before an entity's components may be written to, at any point of the world's work. So it may look at
/// the world only through `listComponents`, `firstChild` and `parentHandle`, which never run any of the game's code.
using WriteFollower = std::function<void(Handle)>;
/// Lasts for as long as the world has this tracer.
void followWrites(World& world, const Tracer& tracer, WriteFollower follower);

struct LiveComponent {
  const TypeInfo* type = nullptr;
  const std::byte* data = nullptr;
};
/// Replaces `components` with the entity's, in the order of their names.
void listComponents(const World& world, Handle entity, std::vector<LiveComponent>& components);
/// Whether two running dispatches work on one payload, as they do in a `forward`.
bool sharePayload(const Event<>& one, const Event<>& other);

/// It may also count one that Boost has disconnected.
bool worldEntityHasListeners(const World& world);

}  // namespace rondel::detail
