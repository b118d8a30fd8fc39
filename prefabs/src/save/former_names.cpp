#include "save/former_names.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {
namespace {

constexpr const char* retired = "it is retired";

}  // namespace

FormerNames::FormerNames(const Registry& registry, const Reader& reader)
    : registry_(&registry), reader_(reader), components_(registry, false) {}

bool FormerNames::isRetiredField(const TypeInfo& type, std::string_view name) const {
  const auto isRetiredIn = [&](Symbol owner) { return isRetired(*registry_, formatted("{}.{}", owner.view(), name)); };
  return isRetiredIn(type.name) || std::ranges::any_of(type.was, isRetiredIn);
}

void FormerNames::drop(const std::string& what, std::string_view why, Place place) {
  if (!isLenient && said_.insert(what).second)
    reader_.report().note(place, formatted("{} is dropped from this save: {}", what, why));
}

void FormerNames::refuse(std::string message, std::string_view name, std::span<const std::string_view> known,
                         Place place) {
  if (isLenient || !said_.insert(message).second) return;
  message += reader_.report().hint(name, known);
  reader_.report().error(place,
                         message + (message.ends_with('?') ? "" : ".") +
                             R"( If the game has renamed it, list it under "was"; if it is gone, under "retired")");
}

TypePtr FormerNames::component(Json member) {
  if (TypePtr type = componentOnceNamed(*registry_, member.key())) return type;
  if (isRetired(*registry_, member.key())) {
    drop("the component " + quote(member.key()), retired, member.keyPlace());
    return nullptr;
  }
  TypePtr loose = components_.component(reader_, member.key(), member.keyPlace());
  if (!loose)
    refuse("unknown component " + quote(member.key()), member.key(), components_.names().all(), member.keyPlace());
  return loose;
}

const Field* FormerNames::field(const TypeInfo& type, Json member) {
  if (const Field* found = fieldOnceNamed(type, member.key())) return found;
  if (isRetiredField(type, member.key())) {
    drop(formatted("the field {}.{}", type.name.view(), member.key()), retired, member.keyPlace());
    return nullptr;
  }
  Names names;
  for (const Field& known : type.fields) names.add(known.name.view());
  if (const auto loose = reader_.lookUp(member.key(), member.keyPlace(), names)) return &type.fields[*loose];
  refuse(formatted("{} has no field {}", type.name.view(), quote(member.key())), member.key(), names.all(),
         member.keyPlace());
  return nullptr;
}

std::optional<Symbol> FormerNames::prefab(std::string_view name, Place place) {
  const Symbol now = renamedPrefab(*registry_, name);
  if (name.empty() || !isRetired(*registry_, now) || (registry_->findPrefab(now) && !isLeftOver(*registry_, now)))
    return now;
  drop("the prefab " + quote(name), retired, place);
  return std::nullopt;
}

std::optional<std::string> FormerNames::stat(std::string_view name, Place place) {
  const std::string_view owner = name.substr(0, name.find('.'));
  const std::string_view path = name.substr(std::min(owner.size() + 1, name.size()));
  const std::string_view own = path.substr(0, path.find('.'));
  const TypePtr type = componentOnceNamed(*registry_, owner);
  if (type && fieldOnceNamed(*type, own) != nullptr) return renamedStat(*registry_, name);
  if (type ? !isRetiredField(*type, own) : !isRetired(*registry_, owner)) return std::string(name);
  drop("the stat " + quote(name), retired, place);
  return std::nullopt;
}

}  // namespace rondel::detail
