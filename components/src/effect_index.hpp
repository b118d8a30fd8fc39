#pragma once

// Finds an entity's effects of one prefab without a look at each of its children, if those are many.

#include <optional>
#include <rondel/effects.hpp>

namespace rondel::detail {

/// The target's children that are effects of that prefab, and if given, from that source. It leaves out those whose
/// destruction has begun. They come in no order, and are good until the next call.
std::span<const Handle> effectsLike(Entity target, Symbol prefab, std::optional<Handle> source);
/// For whenever an effect comes under a parent, or gets a new source.
void indexEffect(Entity effect, Handle parent, Handle source);

}  // namespace rondel::detail
