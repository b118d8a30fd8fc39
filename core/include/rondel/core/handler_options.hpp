#pragma once

#include <cstdint>
#include <rondel/core/symbol.hpp>

namespace rondel {

/// Where a handler or a listener stands in its chain.
struct HandlerOptions {
  /// Which entities a handler hears, or a modifier changes, as seen from its holder. `siblings` are the other children
  /// of the holder's parent. <rondel/family.hpp> calls this `rondel::Scope`.
  enum class Scope : std::uint8_t { self, parent, children, any, siblings };

  /// Higher runs first.
  int priority = 0;
  /// Runs even after the event was stopped.
  bool always = false;
  /// Any other than `self` throws `Error` for `update`.
  Scope of = Scope::self;
  /// Names an entity value of the payload, which then stands in for the subject: with "source", a handler of `died`
  /// hears of its holder's kills. It throws `Error` with `Scope::any`, or if the keyword has no such value.
  Symbol as{};

  [[nodiscard]] bool hearsOthers() const { return of != Scope::self || !as.empty(); }
};

namespace detail {
using Scope = HandlerOptions::Scope;
}

}  // namespace rondel
