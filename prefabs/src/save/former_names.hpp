#pragma once

#include "values/edits.hpp"

namespace rondel::detail {

/// Finds what an older save's names stand for today. A name that is in use stands for itself; then come `was`, and
/// what is retired, which gets one note. Any other is an error.
class FormerNames {
 public:
  FormerNames(const Registry& registry, const Reader& reader);

  /// Each is null or empty if it is to be left out.
  TypePtr component(Json member);
  const Field* field(const TypeInfo& type, Json member);
  std::optional<Symbol> prefab(std::string_view name, Place place);
  std::optional<std::string> stat(std::string_view name, Place place);

  /// Notes it, the first time.
  void drop(const std::string& what, std::string_view why, Place place);

  /// While it is set, all that is unknown is left out without a word.
  bool isLenient = false;

 private:
  [[nodiscard]] bool isRetiredField(const TypeInfo& type, std::string_view name) const;
  void refuse(std::string message, std::string_view name, std::span<const std::string_view> known, Place place);

  const Registry* registry_;
  Reader reader_;
  ComponentNames components_;
  std::set<std::string> said_;
};

}  // namespace rondel::detail
