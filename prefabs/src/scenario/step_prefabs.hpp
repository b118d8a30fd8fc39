#pragma once

#include <deque>

#include "library/loader.hpp"

namespace rondel::detail {

/// Makes what a scenario's steps spawn and attach, from the library's prefabs and each step's own edits.
class StepPrefabs {
 public:
  StepPrefabs(Loader& loader, Reader& reader, ValueReader& values)
      : loader_(&loader), reader_(&reader), values_(&values) {}

  /// The arguments are the values of a spawn step's keys. `what` is a prefab's name, or an object of components.
  std::optional<Prefab> prefab(Json what, Json with, Json kind, Json children);
  /// What an attach step gives: the component's defaults, and its edits `with` them.
  Prefab::Part part(TypePtr type, Place place, Json with, bool isForWorld);

 private:
  [[nodiscard]] Report& report() const { return reader_->report(); }
  /// The number of the definition that a step names, if that can be spawned.
  std::optional<std::size_t> spawnable(Json name);

  Loader* loader_;
  Reader* reader_;
  ValueReader* values_;
  /// Those of spawn steps, which `Loader::trees` goes on pointing to.
  std::deque<std::vector<Definition::Child>> children_;
};

}  // namespace rondel::detail
