#include "editor/uses.hpp"

#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>

#include "rules/vm/builtins.hpp"

namespace rondel::detail {
namespace {

/// An extra value that both keywords of such a pair declare goes from the one to the other, by its name.
constexpr std::array<std::array<std::string_view, 2>, 2> carriers{{{"attack", "damaged"}, {"heal", "healed"}}};

NameKey partnerOf(const NameKey& key, const Registry& base) {
  for (const auto& [cause, effect] : carriers) {
    if (key.scope.kind != NameKind::value || (key.scope.owner != cause && key.scope.owner != effect)) continue;
    const NameKey other{{NameKind::value, key.scope.owner == cause ? effect : cause}, key.name};
    if (!isFromCode(base, key) && !isFromCode(base, other)) return other;
  }
  return key;
}

void addUses(const Analysis& names, const NameKey& key, const NameKey& partner,
             std::map<Uses::Where, Uses::Use>& uses) {
  for (const Mention& one : names.mentions()) {
    if (one.key != key && one.key != partner) continue;
    Uses::Use& use = uses.try_emplace({names.files.at(one.source), one.begin},
                                      Uses::Use{one.source->shared_from_this(), {one.begin, one.end}, one.role})
                         .first->second;
    use.role = std::min(use.role, one.role);
  }
}

}  // namespace

bool isFromCode(const Registry& registry, const NameKey& key) {
  const NameKind kind = key.scope.kind;
  const EventInfo* event = registry.findEvent(kind == NameKind::value ? key.scope.owner : key.name);
  const TypePtr type = registry.findComponent(kind == NameKind::field ? key.scope.owner : key.name);
  if (kind == NameKind::component) return type != nullptr;
  if (kind == NameKind::field) return type && type->findField(key.name) != nullptr;
  if (kind == NameKind::keyword) return event != nullptr;
  if (kind == NameKind::value) return event != nullptr && event->findValue(key.name) != nullptr;
  if (kind == NameKind::prefab) return registry.findPrefab(key.name).has_value();
  return kind == NameKind::function &&
         (registry.hasFunction(key.name) ||
          std::ranges::count(lang::builtins(), key.name.view(), &lang::Builtin::name) != 0);
}

Uses findUses(Loads& loads, const Analysis& home, const Mention& mention,
              const std::function<void(const Analysis&)>& visit) {
  const std::filesystem::path& file = home.files.at(mention.source);
  const NameKey partner = partnerOf(mention.key, loads.registry);
  const bool isEverywhere = mention.key.scope.kind == NameKind::word ||
                            (isFromCode(loads.registry, mention.key) && mention.role != Mention::Role::definition);
  Uses found;
  found.all[{file, mention.begin}] = {mention.source->shared_from_this(), {mention.begin, mention.end}, mention.role};
  const std::vector<Loads::Known> known =
      mention.key.scope.kind == NameKind::local ? std::vector{Loads::Known{home.plan, {file}}} : loads.all();
  // For each load, how many of the uses were in its files when it was last tried.
  std::vector<std::size_t> triedWith(known.size());
  for (std::size_t index = 0; index < known.size();) {
    const LoadPlan& plan = known[index].plan;
    const auto shared = static_cast<std::size_t>(std::ranges::count_if(
        found.all, [&](const auto& use) { return known[index].files.contains(use.first.first); }));
    if (std::ranges::count(found.plans, plan) != 0 ||
        (!isEverywhere && shared == std::exchange(triedWith[index], shared))) {
      ++index;
      continue;
    }
    const std::shared_ptr<const Analysis> names = loads.names(plan);
    std::map<Uses::Where, Uses::Use> own;
    addUses(*names, mention.key, partner, own);
    // What a patch has replaced is not loaded, and must still fit when the patch is taken away.
    for (std::size_t patches = 0; patches < names->log.patchFiles.size(); ++patches)
      addUses(*Analysis::of(loads.registry, plan, names->texts, nullptr, patches), mention.key, partner, own);
    if (!isEverywhere && std::ranges::none_of(own, [&](const auto& use) { return found.all.contains(use.first); }))
      continue;
    for (const auto& [where, use] : own) {
      Mention::Role& role = found.all.try_emplace(where, use).first->second.role;
      role = std::min(role, use.role);
    }
    found.plans.push_back(plan);
    visit(*names);
    index = 0;
  }
  return found;
}

}  // namespace rondel::detail
