#pragma once

#include <rondel/prefabs/detail/explanation.hpp>

#include "sheets/columns.hpp"

namespace rondel::detail {

/// The name under which messages show a setting.
inline constexpr std::string_view settingsFile = "--set";

/// `LoadOptions::set`, as the JSON that it stands for. Each setting goes to the first call whose part of the library it
/// names. Each call reports what is wrong.
class Settings {
 public:
  /// `sources` gets what its places point into.
  Settings(std::span<const std::string> texts, const Reader& reader,
           std::vector<std::shared_ptr<const Source>>& sources, GivenSettings& given);

  enum class Constants : std::uint8_t { parameters, tables };
  /// One section with the members of all, as the settings leave them. Null if none is set.
  std::unique_ptr<Document> setIn(std::span<const Json> sections, Constants what, const ComponentNames& components);
  /// A library with "prefabs" and perhaps "world", for all the settings that are left.
  std::unique_ptr<Document> patches(std::span<const Json> prefabSections, const ComponentNames& components);

 private:
  struct Setting {
    const Source* source = nullptr;
    std::string_view path;
    std::string_view value;
    GivenSettings::One* given = nullptr;
    bool isDone = false;

    /// Where a part of `path` or of `value` starts.
    [[nodiscard]] Place placeOf(std::string_view part) const {
      return {source, static_cast<std::uint32_t>(part.data() - source->text().data())};
    }
  };

  void setConstant(Setting& setting, JsonTree& whole);
  void refuse(const Setting& setting) const;

  Reader reader_;
  GivenSettings* given_;
  std::vector<Setting> all_;
  /// The names of the parameters and the tables.
  std::vector<std::string_view> constants_;
};

}  // namespace rondel::detail
