#pragma once

#include "replay/player.hpp"
#include "trace/causes.hpp"

namespace rondel::detail {

/// What is at a path.
struct Observation {
  Value value{};
  /// If nothing is, why not: "hero is destroyed".
  std::string gone{};
  /// Only a key or an item is missing, which an expectation of null asks for.
  bool lacksKey = false;

  [[nodiscard]] bool sameAs(const Observation& other) const;
};

Observation observe(const Player& player, const Scenario::Path& path);
/// For what is no field, the value only serves to tell whether it has changed.
Observation observe(const Player& player, const Sought& sought);
/// Does nothing if an entity or a component on the way is gone. Throws `Error` if a list has no such item.
void assign(const Player& player, const Scenario::Path& path, const Value& value);

/// The entity whose field a path ends at, if it gets that far.
Entity ownerOf(const Player& player, const Scenario::Path& path);

}  // namespace rondel::detail
