#pragma once

#include <map>
#include <set>

#include "library/definitions.hpp"

namespace rondel::detail {

/// Makes the children of prefabs. Each is a prefab of its own: what it extends, with the entries that have edited it.
class Trees {
 public:
  /// The definitions must have no cycle of inheritance left.
  Trees(const Definitions& definitions, const Registry& registry, Report& report)
      : definitions_(&definitions), registry_(&registry), report_(&report), lineage_(definitions) {}

  /// A prefab with those parts, and the children that a definition gives, if any, and then `more`. If they are wrong,
  /// it reports that at `place`, and has none.
  Prefab make(Symbol name, std::vector<Prefab::Part> parts, std::optional<std::size_t> definition,
              std::span<const Definition::Child> more, Place place);

 private:
  /// The entry that brings a child, and those that edit it.
  using Entries = std::vector<const Definition::Child*>;

  void add(std::span<const Definition::Child> list, std::vector<Entries>& children);
  std::optional<Prefab> childFor(const Entries& entries);
  /// Whether it is one prefab that can be spawned, with no edits.
  [[nodiscard]] bool isPlain(const Entries& entries) const;
  Prefab join(Symbol name, std::vector<Prefab::Part> parts, const std::vector<Entries>& children, Place place);

  const Definitions* definitions_;
  const Registry* registry_;
  Report* report_;
  Lineage lineage_;
  /// Empty for one that is being made, or is wrong.
  std::map<Entries, std::optional<Prefab>> made_;
  /// The kinds of those that are being made, each within the one before.
  std::vector<Symbol> open_;
  /// The entries whose own mistakes have been reported.
  std::set<const Definition::Child*> judged_;
  /// The roles that a patch has removed, which it is no mistake to remove again.
  std::set<Symbol> patchedAway_;
  bool isHopeless_ = false;
};

}  // namespace rondel::detail
