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

struct LiveComponent {
  const TypeInfo* type = nullptr;
  const std::byte* data = nullptr;
};
/// Replaces `components` with the entity's, in the order of their names.
void listComponents(Entity entity, std::vector<LiveComponent>& components);
/// A running dispatch's payload struct, if it has one, and the extra values that it was given, or null.
LiveComponent payloadOf(const Event<>& event);
const Payload* givenExtras(const Event<>& event);

/// It may also count one that Boost has disconnected.
bool worldEntityHasListeners(const World& world);

}  // namespace rondel::detail
