#pragma once

#include <rondel/core/snapshot.hpp>

#include "save/former_names.hpp"
#include "text/reader.hpp"

namespace rondel::detail {

/// Reads the components of a save or a stored entity, under the names that they have today. It reports what is wrong.
class SavedComponents {
 public:
  SavedComponents(FormerNames& names, const Reader& reader) : names_(&names), reader_(reader) {}

  WorldImage::Component component(const TypePtr& type, Json json);
  [[nodiscard]] Handle handle(Json json) const;

  /// In saves before version 3, a period that had not begun counted from -1.
  bool marksUnbegunPeriods = false;

 private:
  using Bases = decltype(WorldImage::Component::bases);

  std::vector<Priority> priorities(Json json, const TypeInfo& type);
  Bases bases(Json json, const TypeInfo& type);
  /// Ranges are not checked: C++ code may have put any value there, and it must come back.
  void write(Instance& instance, const Field& field, const Value& value, Place place) const;
  [[nodiscard]] Value real(Json json, std::string_view what) const;
  Value value(Json json, const Field& field, const FieldType& type);
  Value record(Json json, const TypeInfo& type);
  Value map(Json json, const Field& field, const FieldType& item);
  /// What a prefab or a stat is called today. Empty if it is retired.
  std::optional<std::string> nameNow(const Field& field, std::string_view name, Place place);

  FormerNames* names_;
  Reader reader_;
};

}  // namespace rondel::detail
