#pragma once

#include <rondel/core/keyword.hpp>
#include <rondel/core/type_info.hpp>

namespace rondel {

/// The payload of `update`.
struct Update {
  /// Seconds since the last update.
  double dt = 0;

  static void describe(Spec<Update>& spec);
};

/// The payload of `componentAttached` and `componentRemoved`.
struct ComponentChange {
  Symbol component{};

  static void describe(Spec<ComponentChange>& spec);
};

namespace events {

/// Sent by `World::update` to each entity that listens, and then to the world entity.
inline constexpr Keyword<Update> update{"update"};
/// Sent once all of a new entity's components are in place.
inline constexpr Keyword<> spawned{"spawned"};
/// Sent while all of the entity's components are still readable.
inline constexpr Keyword<> destroyed{"destroyed"};
/// Sent after the change; not for a spawn, a destroy, or an attach over an existing component.
inline constexpr Keyword<ComponentChange> componentAttached{"componentAttached"};
inline constexpr Keyword<ComponentChange> componentRemoved{"componentRemoved"};

}  // namespace events
}  // namespace rondel
