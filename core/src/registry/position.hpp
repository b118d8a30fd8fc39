#pragma once

#include <rondel/core/detail/rule_support.hpp>

namespace rondel::detail {

/// The component that some fields are in, and where they lie there.
struct PositionFields {
  TypePtr component{};
  std::array<Axes::Axis, 3> axes{};
};

/// From a list of names such as "Pose.at.x". Throws `Error` unless they can serve as a position.
PositionFields findPositionFields(const Registry& registry, const Value& names);

}  // namespace rondel::detail
