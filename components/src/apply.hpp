#pragma once

#include <rondel/effects.hpp>

namespace rondel::detail {

/// `apply` and `effects`, as rules call them.
Entity applyByName(Entity target, Symbol prefab, std::optional<Handle> source, Edited edits);
std::span<const Handle> effectsByTag(Entity entity, std::optional<Symbol> tag);

}  // namespace rondel::detail
