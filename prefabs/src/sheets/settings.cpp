#include <algorithm>

#include "letters.hpp"
#include "sheets/columns.hpp"
#include "sheets/sheets.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {
namespace {

struct Setting {
  std::string prefab;
  Place place;
  SheetColumn column;
  JsonTree value;
};

/// A prefab's name may have dots too, so it ends at the first that a component follows.
std::size_t endOfPrefab(std::string_view path, const ComponentNames& components) {
  for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
    const std::string_view rest = path.substr(dot + 1);
    if (components.has(rest.substr(0, rest.find('.')))) return dot;
  }
  return path.find('.');
}

std::optional<Setting> readSetting(const Source& source, const ComponentNames& components, const Reader& reader) {
  const std::string_view text = source.text();
  const auto at = [&](std::size_t offset) { return Place{&source, static_cast<std::uint32_t>(offset)}; };
  const std::size_t equals = text.find('=');
  const std::size_t dot = endOfPrefab(text.substr(0, equals), components);
  if (equals == std::string::npos || dot == std::string::npos || trimmed(text.substr(equals + 1)).empty()) {
    reader.report().error(at(0), "write a prefab, a component, a field and a value, as in goblin.Armor.reduction=3");
    return std::nullopt;
  }
  const auto column = readColumn(text.substr(dot + 1, equals - dot - 1), at(dot + 1), components, reader);
  const auto value =
      column ? column->read(text.substr(equals + 1), at(equals + 1), Numerals(','), reader.report()) : std::nullopt;
  if (!column || !value) return std::nullopt;
  return Setting{std::string(trimmed(text.substr(0, dot))), at(0), *column, *value};
}

}  // namespace

std::unique_ptr<Document> patchesIn(std::span<const std::string> settings, const ComponentNames& components,
                                    const Reader& reader, std::vector<std::shared_ptr<const Source>>& sources,
                                    GivenSettings& given) {
  std::vector<Setting> all;
  for (const std::string& text : settings) {
    const Source& source = *sources.emplace_back(std::make_shared<const Source>("--set", validUtf8(text)));
    std::optional<Setting> setting = readSetting(source, components, reader);
    given.types.push_back(setting ? setting->column.type : nullptr);
    if (setting) all.push_back(*std::move(setting));
  }
  std::ranges::stable_sort(all, {}, [](const Setting& one) { return std::tie(one.prefab, one.column.path); });

  DocumentBuilder builder({});
  for (auto setting = all.begin(); setting != all.end();) {
    PrefabRow patch(setting->place);
    patch.tree.key = setting->prefab;
    patch.tree.add("patch", {true, setting->place});
    for (; setting != all.end() && setting->prefab == patch.tree.key; ++setting)
      patch.add(setting->column, setting->value, reader.report());
    builder.add(patch.tree);
  }
  std::unique_ptr<Document> document = builder.finish();
  if (!all.empty()) given.patches = Json(*document).value();
  return document;
}

}  // namespace rondel::detail
