#pragma once

#include <functional>
#include <rondel/core/world.hpp>

namespace rondel::detail {

using FindPrefab = std::function<std::optional<Prefab>(std::string_view name)>;

/// `rondel::refreshEntities` for all but the world entity, in a world that knows the prefabs of `after`.
std::size_t refreshByPrefab(World& world, const FindPrefab& before, const FindPrefab& after);

}  // namespace rondel::detail
