#include "rules/compile/missing_components.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "format.hpp"

namespace rondel::detail::lang {

namespace {

/// The stats that a prefab's Bonus changes within that reach, each once.
std::vector<std::string> bonusStatsOf(const Prefab& prefab, Scope reach) {
  struct StatNames final : ListedModifiers {
    void add(Name stat, UsualTerm /*term*/, double /*amount*/, Symbol /*key*/) override { all.emplace(stat.view()); }
    std::set<std::string> all;
  } names;
  for (const Prefab::Part& part : prefab.parts()) {
    if (const auto list = part.value.type()->listModifiers) list(part.value.data(), reach, names);
  }
  return {names.all.begin(), names.all.end()};
}

Symbol componentOfStat(std::string_view stat) { return stat.substr(0, stat.find('.')); }

/// Whether it only holds things, as a bag or a pile does: none of its components acts on a number of its own, and none
/// modifies a stat. The Bonus of an item that lies in it waits for another parent.
bool isContainer(const Prefab& prefab) {
  return std::ranges::none_of(prefab.parts(), [](const Prefab::Part& part) {
    const TypeInfo& type = *part.value.type();
    const auto isNumber = [](const Field& field) { return field.type->isNumber(); };
    const bool acts = !std::ranges::all_of(type.handlers, &HandlerInfo::pass);
    return (acts && std::ranges::any_of(type.fields, isNumber)) || type.listModifiers != nullptr ||
           !type.modifiers.empty();
  });
}

}  // namespace

void MissingComponents::addTree(const Prefab& prefab, Place place) {
  trees_.push_back({prefab, prefab.name().empty() ? "this entity" : "the prefab " + quote(prefab.name()), place});
}

bool MissingComponents::mayHave(const Prefab& prefab, Symbol component) const {
  return prefab.findPart(component) != nullptr || addedInPlay_.contains(component);
}

void MissingComponents::checkSiblings(const Holder& holder, Search& search) const {
  for (const Prefab::Part& part : holder.prefab.parts()) {
    const Symbol component = part.value.type()->name;
    const auto used = siblings_.find(component);
    if (used == siblings_.end()) continue;
    for (const auto& [sibling, place] : used->second) {
      if (mayHave(holder.prefab, sibling) || optional_.contains({component, sibling}) ||
          !search.warned.emplace(component, sibling.str()).second)
        continue;
      search.report->warning(
          holder.place,
          formatted(R"({0} uses self.{1} at {2}, and {3} has no {1}, so that reads as zero and writes nothing: )"
                    R"(add "{1}": {{}} to its components, or ask has(self, '{1}'))",
                    component.view(), sibling.view(), place.location().str(), holder.name));
    }
  }
}

void MissingComponents::checkChildren(const Holder& parent, Search& search) const {
  const std::span<const Prefab::Part> parts = parent.prefab.parts();
  if (!parts.empty() && !search.parents.insert(parts.data()).second) return;
  for (const Prefab::Child& entry : parent.prefab.children()) {
    const std::string_view label = entry.role.empty() ? entry.prefab.name() : entry.role.view();
    const Holder child{entry.prefab,
                       formatted("{} of {}", label.empty() ? "a child" : "the child " + quote(label), parent.name),
                       parent.place};
    search.children.insert(entry.prefab.name());
    checkSiblings(child, search);
    checkBonus(child, Scope::self, child, search);
    if (!isContainer(parent.prefab)) checkBonus(child, Scope::parent, parent, search);
    checkChildren(child, search);
  }
}

void MissingComponents::checkBonus(const Holder& holder, Scope reach, const Holder& target, Search& search) const {
  const std::vector<std::string> stats = bonusStatsOf(holder.prefab, reach);
  const auto isReached = [&](const std::string& stat) { return mayHave(target.prefab, componentOfStat(stat)); };
  if (stats.empty() || std::ranges::any_of(stats, isReached)) return;
  const std::string names = joined(stats, " and ");
  if (!search.warned.emplace("Bonus", formatted("{} {} {}", holder.prefab.name(), reach == Scope::self, names)).second)
    return;
  const char* remedy = reach == Scope::self ? R"(, or leave out "of" to change its parent)"
                       : holder.prefab.findPart(componentOfStat(stats.front())) != nullptr
                           ? R"(, or write "of": "self" to change the child)"
                           : ", or put an item that is only carried in a child such as a bag";
  search.report->warning(
      holder.place,
      formatted(R"(the Bonus of {0} reaches no stat: it changes {1}, and {2} has no {3}. Add "{3}": {{}} there{4})",
                holder.name, names, reach == Scope::self ? "its holder" : "its parent",
                componentOfStat(stats.front()).view(), remedy));
}

// This is only a note, as an item may well have a stat that it also raises on its wearer.
void MissingComponents::checkParentlessBonus(const Holder& root, Search& search) {
  const Prefab& prefab = root.prefab;
  if (prefab.name().empty() || search.children.contains(prefab.name()) || prefab.findPart("Effect") != nullptr) return;
  const std::vector<std::string> stats = bonusStatsOf(prefab, Scope::parent);
  const auto isOwn = [&](const std::string& stat) { return prefab.findPart(componentOfStat(stat)) != nullptr; };
  if (stats.empty() || !std::ranges::all_of(stats, isOwn)) return;
  const std::string names = joined(stats, " and ");
  if (search.warned.emplace("Bonus", names).second)
    search.report->note(root.place, formatted(R"(the Bonus of {} changes {} of a parent, and no prefab has it as a )"
                                              R"(child: to change its own, write "of": "self")",
                                              root.name, names));
}

void MissingComponents::warn(Report& report) const {
  Search search{&report};
  // The roots come first, so that a prefab's mistake is shown at that prefab, and not at one that has it as a child.
  for (const Holder& root : trees_) {
    // What a step spawns from an object of components is no prefab, and has only what its scenario needs.
    if (!root.prefab.name().empty()) checkSiblings(root, search);
    checkBonus(root, Scope::self, root, search);
  }
  for (const Holder& root : trees_) checkChildren(root, search);
  for (const Holder& root : trees_) checkParentlessBonus(root, search);
}

}  // namespace rondel::detail::lang
