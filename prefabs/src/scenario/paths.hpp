#pragma once

#include <rondel/prefabs/scenario.hpp>

#include "values/edits.hpp"

namespace rondel::detail {

/// Reads the key of an `expect` or a `set`, such as hero.Wears.item.Durability.hits. Each call reports what is wrong,
/// and then returns false.
class PathReader {
 public:
  PathReader(Json member, const ComponentNames& components, const ValueReader& values, Scenario::Path& path);

  /// With `whole`, all the rest: the last key of a path may have dots in it.
  std::string_view takeWord(bool whole = false);
  [[nodiscard]] bool ended() const { return ended_; }
  /// All of a path that starts with a name. It may end at that, or at a component.
  bool fromName(std::string_view name);
  /// The rest of a path that has come to this field.
  bool fromField(const Field& start);
  bool fail(std::string message) const;

  /// The last field on the way, if there is one, and the type at the end.
  const Field* field = nullptr;
  const FieldType* type = nullptr;

 private:
  bool fromEntity();
  /// Goes into the list, the map or the struct that it has come to.
  bool inward();
  [[nodiscard]] bool goesOnFromEntity() const;

  Place place_;
  std::string_view rest_;
  bool ended_ = false;
  const ComponentNames* components_;
  const ValueReader* values_;
  Scenario::Path* path_;
};

/// One member of a `set` step. Reports what is wrong, and then returns nothing.
std::optional<Scenario::Set::Item> readAssignment(Json member, const ComponentNames& components,
                                                  const ValueReader& values);

}  // namespace rondel::detail
