
#include <rondel/prefabs/detail/explanation.hpp>

#include "cli/inputs.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {
namespace {

std::string lineOf(const Location& where) { return formatted("{}:{}", plain(where.file()), where.line()); }

std::string originOf(const Explanation::Origin& origin, bool withEdit) {
  return formatted("{}  {}{}", lineOf(origin.where), plain(origin.prefab), withEdit ? ": " + origin.edit : "");
}

void addSetting(Rows& rows, const Explanation::Setting& setting, const TypeInfo& type) {
  const Field* field = type.findField(setting.name);
  const bool follows = field != nullptr && !field->follows.empty();
  std::vector<std::string> sources;
  if (setting.origins.empty() || setting.origins.front().edit.starts_with('$')) {
    sources.push_back(follows ? "follows " + field->follows.str() : "default");
  }
  const bool withEdits = sources.size() + setting.origins.size() > 1;
  for (const Explanation::Origin& origin : setting.origins) sources.push_back(originOf(origin, withEdits));
  // The latest stands beside the value, and what it built on below.
  rows.push_back({"  " + plain(setting.name), rounded(setting.value), sources.back()});
  for (auto source = sources.rbegin() + 1; source != sources.rend(); ++source)
    rows.push_back({"", "", "after " + *source});
}

}  // namespace

Status showCommand(const Request& request, Console& console) {
  const Explanation prefab = explain(loadPrefabs(request, request.paths, console), request.prefab);
  std::string text =
      formatted("{}{}  {}\n", plain(prefab.name), prefab.abstract ? " (abstract)" : "", lineOf(prefab.where));
  if (!prefab.doc.empty()) text += plain(prefab.doc) + '\n';
  if (!prefab.ancestors.empty()) text += "Extends, in this order: " + plain(joined(prefab.ancestors, ", ")) + '\n';

  Rows rows;
  for (const Explanation::Component& component : prefab.components) {
    rows.push_back({plain(component.type->name.view()), "", originOf(component.attached, false)});
    for (const Explanation::Setting& setting : component.settings) addSetting(rows, setting, *component.type);
  }
  text += '\n' + table(rows);
  for (const auto& [keyword, chain] : prefab.chains) {
    text += '\n' + plain(keyword.view()) + '\n';
    for (const Explanation::Link& link : chain) {
      text += formatted("{:6} {}{}{}\n", link.priority, plain(link.component.view()),
                        link.handler->always ? " (always)" : "",
                        link.handler->origin.empty() ? "" : "  " + plain(link.handler->origin));
    }
  }
  console.out << text;
  return Status::ok;
}

}  // namespace rondel::detail
