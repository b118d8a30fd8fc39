// What older saves may name, and the game no longer has.

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

#include "registry/access.hpp"

namespace rondel {

void Registry::renamePrefab(Name was, Name now) { edit().renamedPrefabs[was] = now; }

void Registry::retire(Name name) { edit().retired.insert(name); }

bool detail::isRetired(const Registry& registry, Name name) {
  const std::set<Symbol>& retired = Access::catalog(registry).retired;
  return !retired.empty() && retired.contains(name);
}

bool detail::isLeftOver(const Registry& registry, Name name) {
  const std::set<Symbol>& names = Access::catalog(registry).leftOver;
  return !names.empty() && names.contains(name);
}

Symbol detail::renamedPrefab(const Registry& registry, Symbol was) {
  const std::map<Symbol, Symbol>& renamed = Access::catalog(registry).renamedPrefabs;
  // One may have been renamed twice, or back again.
  const auto isInUse = [&](Symbol name) { return registry.findPrefab(name) && !isLeftOver(registry, name); };
  for (std::size_t steps = 0; steps < renamed.size() && renamed.contains(was) && !isInUse(was); ++steps)
    was = renamed.at(was);
  return was;
}

TypePtr detail::componentOnceNamed(const Registry& registry, Name name) {
  TypePtr exact = registry.findComponent(name);
  if (exact && !isLeftOver(registry, name)) return exact;
  for (const TypePtr& type : registry.components()) {
    if (std::ranges::count(type->was, name.view(), &Symbol::view) != 0 && !isLeftOver(registry, type->name))
      return type;
  }
  return isRetired(registry, name) ? nullptr : exact;
}

const Field* detail::fieldOnceNamed(const TypeInfo& type, Name name) {
  if (const Field* exact = type.findField(name)) return exact;
  const auto renamed = std::ranges::find_if(
      type.fields, [&](const Field& field) { return std::ranges::count(field.was, name.view(), &Symbol::view) != 0; });
  return renamed != type.fields.end() ? &*renamed : nullptr;
}

std::string detail::renamedPath(const TypeInfo& type, std::string_view path) {
  const std::string_view name = path.substr(0, path.find('.'));
  const Field* field = fieldOnceNamed(type, name);
  return field != nullptr ? field->name.str().append(path.substr(name.size())) : std::string(path);
}

std::string detail::renamedStat(const Registry& registry, std::string_view stat) {
  const std::size_t dot = stat.find('.');
  const TypePtr type = dot != std::string_view::npos ? componentOnceNamed(registry, stat.substr(0, dot)) : nullptr;
  return type ? type->name.str() + '.' + renamedPath(*type, stat.substr(dot + 1)) : std::string(stat);
}

}  // namespace rondel
