#pragma once

#include <rondel/core.hpp>
#include <string>
#include <vector>

namespace rondel {

/// One way in which two worlds differ.
struct Difference {
  /// Null if it is about the time, the generator or the free slots.
  Handle entity{};
  /// Empty if it is about the entity as a whole.
  Symbol component{};
  /// Empty if it is about whether the entity or the component is there. Else a field; or "$base", "$expires" or
  /// "$priority" of a component; "$birth", "$children", "$expires" or "$role" of an entity; or the world's "time",
  /// "random" or "slots".
  Symbol field{};
  Value first{};
  Value second{};

  /// "hero.Life.health is 70 in one and 64 in the other", with `name` for the entity.
  [[nodiscard]] std::string str(std::string_view name) const;
};

/// All differences in state, entity by entity. There are none exactly when the hashes are equal.
std::vector<Difference> compareWorlds(const World& first, const World& second);
std::vector<Difference> compareWorlds(const WorldImage& first, const WorldImage& second);

}  // namespace rondel
