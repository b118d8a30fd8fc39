#pragma once

#include <cstdint>
#include <exception>
#include <rondel/core/detail/changes.hpp>
#include <string>

namespace rondel::detail {

/// How many entities rules and components may add to those that a scenario or a fight starts with, unless the user says
/// otherwise. It stops a slime that spawns slimes while there is still memory.
inline constexpr std::uint64_t spareEntities = 2'000'000;

/// The message of what a step or a fight threw. For a full world, it says what to do in the tools' own terms.
inline std::string reasonOf(const std::exception& error) {
  const auto* full = dynamic_cast<const CapacityError*>(&error);
  if (full == nullptr) return error.what();
  return std::string(full->fact()) + ". If nothing spawns without end, raise that limit with --max-entities";
}

}  // namespace rondel::detail
