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
    // A registry that has served several loads still has the stats of the earlier ones.
    const bool isCurrent = word.kind != RuleWord::Kind::stat || reload.stats.contains(word.name);
    if (known != nullptr && isCurrent && !word.isStandard && known->compiled != word.compiled) words.push_back(word);
  }
  for (const Symbol stat : reload.statsBefore) {
    if (reload.stats.contains(stat)) continue;
    const RuleWord* fresh = findRuleWord(reload.after, RuleWord::Kind::stat, stat);
    const RuleWord* old = findRuleWord(reload.before, RuleWord::Kind::stat, stat);
    const bool isGamesOwn = fresh != nullptr && old != nullptr && fresh->compiled != old->compiled;
    words.push_back(
        isGamesOwn ? *fresh
                   : RuleWord{.kind = RuleWord::Kind::stat, .name = stat, .compiled = std::make_shared<StatRule>()});
  }
  return words;
}

/// The names that the new library has retired or renamed, and of which a world still knows the old definitions.
std::set<Symbol> leftOverIn(const Registry& own, const Registry& after) {
  std::set<Symbol> names = Access::catalog(after).retired;
  for (const auto& renamed : Access::catalog(after).renamedPrefabs) names.insert(renamed.first);
  for (const TypePtr& type : after.components()) names.insert(type->was.begin(), type->was.end());
  const auto has = [](const Registry& registry, Symbol name) {
    return registry.findComponent(name) || registry.findPrefab(name);
  };
  std::erase_if(names, [&](Symbol name) { return !has(own, name) || has(after, name); });
  return names;
}

}  // namespace

Registry registryForReload(Registry base, const Registry& last) {
  const Catalog& known = Access::catalog(last);
  std::uint32_t latest = known.firstRevision;
  for (const RuleWord& word : *known.words) latest = std::max(latest, word.revision);
  for (const PrefabEntry& entry : known.prefabs->entries) latest = std::max(latest, entry.revision);
  Access::edit(base).firstRevision = latest + 1;
  return base;
}

void adoptReload(World& world, const Reload& reload) {
  world.adopt(reload.after);
  // A world keeps the later of two definitions, and a reload may go back to an earlier one.
  const Registry own = world.registry();
  std::vector<Prefab> prefabs;
  std::ranges::copy_if(reload.prefabs, std::back_inserter(prefabs), [&](const Prefab& prefab) {
    const std::optional<Prefab> known = own.findPrefab(prefab.name());
    return !known || Access::data(*known) != Access::data(prefab);
  });
  std::vector<RuleWord> words = wordsToRenew(own, reload);
  std::set<Symbol> leftOver = leftOverIn(own, reload.after);
  if (prefabs.empty() && words.empty() && leftOver.empty()) return;
  Registry changes = registryForReload(reload.after, own);
  changes.addPrefabs(prefabs);
  addRuleWords(changes, std::move(words));
  Access::edit(changes).leftOver = std::move(leftOver);
  world.adopt(changes);
}

}  // namespace rondel::detail
