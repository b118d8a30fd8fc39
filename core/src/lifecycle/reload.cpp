// Has a world take a reloaded library's definitions in place of the old one's.

#include <algorithm>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "lifecycle/lifecycle.hpp"

namespace rondel::detail {
namespace {

/// The words that a world must be given anew to have just those of the reload.
std::vector<RuleWord> wordsToRenew(const Registry& own, const Reload& reload) {
  std::vector<RuleWord> words;
  for (const RuleWord& word : ruleWords(reload.after)) {
    const RuleWord* known = findRuleWord(own, word.kind, word.name);
    const bool isCurrent = word.kind != RuleWord::Kind::stat || reload.names.contains(word.name);
    if (known != nullptr && isCurrent && !word.isStandard && known->compiled != word.compiled) words.push_back(word);
  }
  for (const Symbol stat : reload.namesBefore) {
    const RuleWord* old = findRuleWord(reload.before, RuleWord::Kind::stat, stat);
    if (old == nullptr || reload.names.contains(stat)) continue;
    const RuleWord* fresh = findRuleWord(reload.after, RuleWord::Kind::stat, stat);
    const bool isGamesOwn = fresh != nullptr && fresh->compiled != old->compiled;
    words.push_back(
        isGamesOwn ? *fresh
                   : RuleWord{.kind = RuleWord::Kind::stat, .name = stat, .compiled = std::make_shared<StatRule>()});
  }
  return words;
}

/// The names that the new library has retired or renamed, and of which a world still knows the old definitions.
std::set<Symbol> leftOverIn(const Registry& own, const Catalog& after, const Reload& reload) {
  std::set<Symbol> names = Access::catalog(own).leftOver;
  names.insert(after.retired.begin(), after.retired.end());
  for (const auto& renamed : after.renamedPrefabs) names.insert(renamed.first);
  for (const TypePtr& type : after.components) names.insert(type->was.begin(), type->was.end());
  const auto has = [](const Registry& registry, Symbol name) {
    return registry.findComponent(name) || registry.findPrefab(name);
  };
  std::erase_if(names, [&](Symbol name) {
    if (reload.names.contains(name)) return true;
    // A registry that has served several loads still has what the files have dropped.
    if (reload.namesBefore.contains(name) || isLeftOver(own, name)) return false;
    // Any other name in it is in use by C++, or by another library.
    return !has(own, name) || has(reload.after, name);
  });
  return names;
}

}  // namespace

void adoptReload(World& world, const Reload& reload) {
  dataOf(world).requireNoPreview("adopt a registry");
  const Registry own = world.registry();
  Registry all = reload.after;
  Access::edit(all).mergePrefabs(Access::catalog(own).prefabs, Catalog::Keep::later);
  Access::edit(all).mergeWords(*Access::catalog(own).words, Catalog::Keep::later);
  // A reload may go back to earlier definitions, which then count as the latest.
  std::vector<Prefab> reinstated;
  std::ranges::copy_if(reload.prefabs, std::back_inserter(reinstated), [&](const Prefab& prefab) {
    const std::optional<Prefab> known = all.findPrefab(prefab.name());
    return !known || Access::data(*known) != Access::data(prefab);
  });
  if (!reinstated.empty()) all.addPrefabs(reinstated);
  addRuleWords(all, wordsToRenew(all, reload));
  for (const auto& [was, now] : Access::catalog(own).renamedPrefabs) {
    const bool isUndone = isLeftOver(own, was) && reload.names.contains(was) && reload.namesBefore.contains(now) &&
                          !reload.names.contains(now);
    if (isUndone && !Access::catalog(all).renamedPrefabs.contains(now)) all.renamePrefab(now, was);
  }
  std::set<Symbol> leftOver = leftOverIn(own, Access::catalog(all), reload);
  Access::edit(all).leftOver = std::move(leftOver);
  dataOf(world).checkedMerge(all, Adoption::replacing);  // Before anything changes.
  followRenamedPrefabs(upToDate(world), all);
  world.adopt(all);
  followRenamedComponents(world);
  followNamesInFields(world);
}

}  // namespace rondel::detail
