#include <algorithm>
#include <rondel/prefabs/detail/explanation.hpp>

#include "cli/inputs.hpp"
#include "descriptions.hpp"
#include "format.hpp"
#include "sheet.hpp"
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

std::string treeOf(const std::vector<Prefab::Child>& children) {
  std::string text;
  for (const auto& [prefab, role, count] : children) {
    std::vector<std::string_view> components;
    for (const Prefab::Part& part : prefab.parts()) components.push_back(part.value.type()->name.view());
    text += plain(formatted("{}{}{}: {}", count != 1 ? formatted("{} of ", count) : "",
                            prefab.name().empty() ? "an entity" : prefab.name(),
                            role.empty() ? "" : " as " + role.str(), joined(components, ", ")));
    text += '\n' + indented(treeOf(prefab.children()), 2);
  }
  return text;
}

bool hasModifiers(const Prefab& prefab) {
  const auto modifies = [](const Prefab::Part& part) {
    return !part.value.type()->modifiers.empty() || part.value.type()->listModifiers != nullptr;
  };
  return std::ranges::any_of(prefab.parts(), modifies) ||
         std::ranges::any_of(prefab.children(), hasModifiers, &Prefab::Child::prefab);
}

/// Its modified fields, as they are when it has been spawned alone.
std::string statsOf(const Library& library, const Prefab& prefab) {
  World world(library.registry());
  library.setUpWorld(world);
  const Entity self = world.spawn(prefab);
  const auto name = [&](Handle handle) {
    const Entity holder = world.entity(handle);
    return holder == world.worldEntity() ? "world"
                                         : std::string(holder.role().empty() ? holder.prefabName() : holder.role());
  };
  std::string text;
  for (const TypePtr& type : self.components()) {
    for (const Field& field : type->fields) {
      const std::vector<std::vector<Value>> sentences = explainStat(self, type->name, field.name);
      if (!sentences.empty())
        text += plain(formatted("{}.{} is {}", type->name.view(), field.name.view(),
                                rounded(self.read(type->name, field.name)))) +
                '\n';
      for (const std::vector<Value>& sentence : sentences) text += "  " + spoken(sentence, name) + '\n';
    }
  }
  return text;
}

/// `heading` and then `body`, or nothing if that is empty.
std::string section(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : formatted("\n{}\n{}", heading, indented(body, 2));
}

}  // namespace

Status showCommand(const Request& request, Console& console) {
  const Library library = loadPrefabs(request, request.paths, console);
  const Explanation prefab = explain(library, request.prefab);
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
  text += section("Children", treeOf(prefab.children));
  if (const std::optional<Prefab> whole = library.findPrefab(prefab.name); whole && hasModifiers(*whole))
    text += section("Stats, when it is spawned alone", statsOf(library, *whole));
  for (const auto& [keyword, chain] : prefab.chains) {
    text += '\n' + plain(keyword.view()) + '\n';
    for (const Explanation::Link& link : chain)
      text += linkText(link) + (link.handler->origin.empty() ? "" : "  " + plain(link.handler->origin)) + '\n';
  }
  console.out << text;
  return Status::ok;
}

}  // namespace rondel::detail
