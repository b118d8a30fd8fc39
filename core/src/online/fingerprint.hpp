#pragma once

#include <array>
#include <rondel/core/registry.hpp>

namespace rondel::detail {

/// What the two ends of a line must agree on.
struct Agreement {
  static constexpr std::array<std::string_view, 5> partNames{"release of Rondel", "components or keywords", "prefabs",
                                                             "rules, functions or stats", "tables"};
  using Digests = std::array<std::uint64_t, partNames.size()>;

  explicit Agreement(const Registry& source);
  /// Makes it that of a registry, unless it is already. Returns whether its digests have changed.
  bool follow(const Registry& latest);

  Registry registry;
  Digests digests{};
  /// The components that are not local, in the order of their names. A packet goes by their indexes.
  std::vector<TypePtr> components;
};

}  // namespace rondel::detail
