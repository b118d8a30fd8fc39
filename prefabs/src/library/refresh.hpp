#pragma once

#include <rondel/core/world.hpp>
#include <rondel/prefabs/detail/script.hpp>
#include <rondel/prefabs/diagnostic.hpp>

namespace rondel::detail {

/// The world entity, and then the others by age.
std::vector<Entity> worldAndEntities(World& world);

/// Brings those of these entities that a load has given older prefabs into line with the world's registry, and all
/// their numbers within their ranges. They must live, and be in the order of their ages. It adds a note for each child
/// that it removes.
void rebase(World& world, std::span<const Entity> entities, std::span<const Script::SavedPool> saved,
            std::vector<Diagnostic>& notes);

}  // namespace rondel::detail
