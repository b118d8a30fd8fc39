#pragma once

// The names that families bring. No other header includes this one, so a game that has its own `Scope` keeps it.

#include <rondel/core.hpp>

namespace rondel {

/// Whose events a handler or a listener hears, and whose stat a modifier changes: `{.of = Scope::parent}`.
using Scope = HandlerOptions::Scope;

/// The payload of `parentChanged`. Null stands for no parent.
struct ParentChange {
  Handle from{};
  Handle to{};

  static void describe(Spec<ParentChange>& spec);
};

namespace events {

/// Sent to a child after its parent has changed; not for a spawn or a destroy.
inline constexpr Keyword<ParentChange> parentChanged{"parentChanged"};
/// Sent when an entity's lifetime is up. Unless this is stopped, it is then destroyed.
inline constexpr Keyword<> expiring{"expiring"};

}  // namespace events
}  // namespace rondel
