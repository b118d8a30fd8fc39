#include "library/trees.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "library/settings.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t deepestTree = 256;
constexpr std::size_t mostDifferentChildren = 1'000'000;

/// `open` has the prefabs that are being made, each within the one before.
std::string loopTo(Symbol kind, std::span<const Symbol> open) {
  std::string way;
  const auto first = std::ranges::find(open, kind);
  for (auto outer = first; outer != open.end() && outer - first < 20; ++outer) way += quote(outer->view()) + " has ";
  return way + quote(kind.view());
}

}  // namespace

Prefab Trees::make(Symbol name, std::vector<Prefab::Part> parts, std::optional<std::size_t> definition,
                   std::span<const Definition::Child> more, Place place) {
  std::vector<Entries> children;
  lineage_.reset();
  for (const std::size_t index : definition ? lineage_.add(*definition) : std::vector<std::size_t>())
    add(definitions_->all()[index].children, children);
  add(more, children);
  open_ = {name};
  return join(name, std::move(parts), children, place);
}

void Trees::add(std::span<const Definition::Child> list, std::vector<Entries>& children) {
  if (list.empty()) return;
  std::map<Symbol, std::size_t> places;
  for (std::size_t index = 0; index < children.size(); ++index) places.emplace(children[index].front()->role, index);
  const auto refuse = [&](const Definition::Child& entry, std::string_view verb) {
    if (!judged_.insert(&entry).second) return;
    std::vector<std::string_view> roles;
    for (const auto& place : places) roles.push_back(place.first.view());
    report_->error(entry.place, formatted("cannot {} the child {}: no parent gives one that role{}", verb,
                                          quote(entry.role.view()), report_->hint(entry.role.view(), roles)));
  };
  for (const Definition::Child& entry : list) {
    const auto known = entry.role.empty() ? places.end() : places.find(entry.role);
    if (known != places.end() && entry.count == 0U) {
      if (entry.isPatch) patchedAway_.insert(entry.role);
      children[known->second].clear();
      places.erase(known);
    } else if (known != places.end()) {
      children[known->second].push_back(&entry);
    } else if (entry.parents.empty() && entry.place.source->file() == settingsFile) {
      refuse(entry, "set a value of");
    } else if (entry.count != 0U) {
      places.emplace(entry.role, children.size());
      children.push_back({&entry});
    } else if (!entry.role.empty() && entry.parents.empty() && !patchedAway_.contains(entry.role)) {
      refuse(entry, "remove");
    }
  }
  std::erase_if(children, [](const Entries& entries) { return entries.empty(); });
}

std::optional<Prefab> Trees::childFor(const Entries& entries) {
  const auto [known, isNew] = made_.try_emplace(entries);
  if (known->second || isHopeless_) return known->second;
  Symbol kind;
  Draft draft;
  std::vector<Entries> children;
  lineage_.reset();
  for (const Definition::Child* entry : entries) {
    for (const Definition::Parent& parent : entry->parents) {
      const Definition& extended = definitions_->all()[parent.index];
      kind = extended.name;
      if (entry->isName && extended.abstract && judged_.insert(entry).second)
        report_->error(parent.place,
                       formatted("the prefab {} is abstract: it is only for extending, and cannot be spawned",
                                 quote(kind.view())));
      for (const std::size_t index : lineage_.add(parent.index)) {
        const Definition& ancestor = definitions_->all()[index];
        if (ancestor.incomplete) draft.markIncomplete();
        for (const Edits& edits : ancestor.edits) draft.apply(edits, nullptr);
        add(ancestor.children, children);
      }
    }
    if (entry->incomplete) draft.markIncomplete();
    kind = entry->kind.value_or(kind);
    draft.apply(entry->edits, judged_.insert(entry).second ? report_ : nullptr);
    add(entry->children, children);
  }
  const Place place = entries.back()->place;
  if (!isNew || open_.size() > deepestTree || made_.size() > mostDifferentChildren) {
    report_->error(place, !isNew ? formatted("a prefab cannot contain itself: {}", loopTo(kind, open_))
                                 : formatted("children are nested past the limit of {} levels, or are of over {} sorts",
                                             deepestTree, mostDifferentChildren));
    isHopeless_ = true;
    return std::nullopt;
  }
  open_.push_back(kind);
  // What a child merely takes from a prefab has been judged there.
  Report unheard;
  known->second = join(
      kind,
      draft.finish(kind.empty() ? open_.front().view() : kind.view(), isPlain(entries) ? unheard : *report_, place),
      children, place);
  open_.pop_back();
  return known->second;
}

bool Trees::isPlain(const Entries& entries) const {
  const Definition::Child& entry = *entries.front();
  return entries.size() == 1 && entry.edits.empty() && entry.parents.size() == 1 &&
         !definitions_->all()[entry.parents.front().index].abstract;
}

Prefab Trees::join(Symbol name, std::vector<Prefab::Part> parts, const std::vector<Entries>& children, Place place) {
  std::vector<Prefab::Child> all;
  for (const Entries& entries : children) {
    std::uint32_t count = 1;
    for (const Definition::Child* entry : entries) count = entry->count.value_or(count);
    if (std::optional<Prefab> child = childFor(entries))
      all.push_back({*std::move(child), entries.front()->role, count});
  }
  try {
    return {*registry_, name, parts, all};
  } catch (const Error& error) {
    report_->error(place, error.what());
    return {*registry_, name, std::move(parts)};
  }
}

}  // namespace rondel::detail
