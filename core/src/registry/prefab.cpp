
#include <algorithm>
#include <rondel/core/detail/description.hpp>
#include <rondel/core/detail/origins.hpp>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/core/prefab.hpp>

#include "format.hpp"
#include "reflect/types.hpp"
#include "registry/access.hpp"
#include "registry/catalog.hpp"

namespace rondel {
namespace {

std::string_view nameOf(const Prefab::Part& part) { return part.value.type()->name.view(); }

constexpr std::uint64_t largestTree = 1'000'000;

void requireKnown(const Registry& registry, const TypeInfo& type) {
  const TypePtr registered = registry.findComponent(type.name);
  if (!registered || !detail::sameType(*registered, type)) detail::throwUnknownComponent(registry, type.name);
}

void requireKnown(const Registry& registry, const detail::PrefabData& tree) {
  for (const Prefab::Part& part : tree.parts) requireKnown(registry, *part.value.type());
  for (const detail::PrefabData::Child& child : tree.children) requireKnown(registry, *child.prefab);
}

}  // namespace

Prefab::Prefab(Registry registry, Symbol name, std::vector<Part> parts)
    : Prefab(std::move(registry), name, std::move(parts), {}) {}

Prefab::Prefab(Registry registry, Symbol name, std::vector<Part> parts, const std::vector<Child>& children)
    : registry_(std::move(registry)) {
  std::ranges::sort(parts, {}, nameOf);
  if (const auto twice = std::ranges::adjacent_find(parts, {}, nameOf); twice != parts.end()) {
    throw Error(formatted("the prefab {} has {} twice", detail::quote(name.view()), nameOf(*twice)));
  }
  for (Part& part : parts) {
    requireKnown(registry_, *part.value.type());
    detail::checkPriorities(*part.value.type(), part.priorities);
  }
  detail::PrefabData data{name, std::move(parts)};
  for (const auto& [child, role, count] : children) {
    if (count == 0) continue;
    data.children.push_back({child.data_, role, count});
    data.size += count * child.data_->size;
    data.height = std::max(data.height, child.data_->height + 1);
    if (data.size > largestTree || data.height > detail::deepestFamily) {
      throw Error(formatted("the prefab {} has a tree past the limit of {} entities or {} levels",
                            detail::quote(name.view()), largestTree, detail::deepestFamily));
    }
    if (!std::ranges::equal(child.registry_.components(), registry_.components()))
      requireKnown(registry_, *child.data_);
  }
  data_ = std::make_shared<const detail::PrefabData>(std::move(data));
}

std::vector<Prefab::Child> Prefab::children() const {
  std::vector<Child> all;
  for (const auto& [child, role, count] : data_->children) all.push_back({{registry_, child}, role, count});
  return all;
}

std::string_view Prefab::name() const { return data_->name.view(); }

Symbol detail::kindOf(const Prefab& prefab) { return Access::data(prefab)->name; }

std::span<const Prefab::Part> Prefab::parts() const { return data_->parts; }

const void* Prefab::find(const TypeInfo& type) const {
  const Part* part = findPart(type.name);
  if (part != nullptr && !detail::sameType(*part->value.type(), type)) {
    throw Error(formatted("the prefab {} has another component named {}, with other fields: rename one",
                          detail::quote(name()), detail::quote(type.name.view())));
  }
  return part != nullptr ? part->value.data() : nullptr;
}

const Prefab::Part* Prefab::findPart(Name component) const {
  const auto found =
      std::ranges::find(data_->parts, component, [](const Part& part) { return Name(part.value.type()->name); });
  return found == data_->parts.end() ? nullptr : &*found;
}

detail::PrefabEntry& detail::PrefabTable::operator[](Name name) {
  if (const std::size_t number = numbers.find(name.hash()); number != 0) return entries[number - 1];
  numbers.set(name.hash(), entries.size() + 1);
  return entries.emplace_back();
}

void Registry::addPrefabs(std::span<const Prefab> prefabs) {
  auto table = std::make_shared<detail::PrefabTable>(*catalog_->prefabs);
  const std::uint32_t revision = detail::nextRevision();
  for (const Prefab& prefab : prefabs) (*table)[prefab.data_->name] = {prefab.data_, revision};
  edit().prefabs = std::move(table);
}

std::vector<Prefab> Registry::prefabs() const {
  std::vector<Prefab> all;
  all.reserve(catalog_->prefabs->entries.size());
  for (const auto& entry : catalog_->prefabs->entries) {
    if (entry.data->name != detail::worldPrefab) all.push_back({*this, entry.data});
  }
  std::ranges::sort(all, {}, &Prefab::name);
  return all;
}

std::optional<Prefab> Registry::findPrefab(Name prefab) const {
  const std::size_t number = catalog_->prefabs->numbers.find(prefab.hash());
  if (number == 0) return std::nullopt;
  return Prefab(*this, catalog_->prefabs->entries[number - 1].data);
}

void detail::Catalog::mergePrefabs(const std::shared_ptr<const PrefabTable>& other, Keep keep) {
  if (prefabs->entries.empty()) prefabs = other;
  if (prefabs == other || other->entries.empty()) return;
  const auto isNews = [&](const PrefabEntry& entry) {
    const std::size_t number = prefabs->numbers.find(Name(entry.data->name).hash());
    if (number == 0) return true;
    const PrefabEntry& own = prefabs->entries[number - 1];
    return keep == Keep::later ? own.revision < entry.revision : own.revision != entry.revision;
  };
  // A world forgets its spawn plans when the table is another.
  if (std::ranges::none_of(other->entries, isNews)) return;
  auto both = std::make_shared<PrefabTable>(*prefabs);
  for (const PrefabEntry& entry : other->entries) {
    if (isNews(entry)) (*both)[entry.data->name] = entry;
  }
  prefabs = std::move(both);
}

void detail::checkPriorities(const TypeInfo& component, std::vector<Priority>& priorities) {
  std::ranges::stable_sort(priorities, {}, [](const Priority& moved) { return moved.keyword.view(); });
  priorities.erase(std::ranges::unique(priorities, {}, &Priority::keyword).begin(), priorities.end());
  for (const Priority& moved : priorities) {
    if (const std::string fault = detail::priorityFault(component, moved.keyword); !fault.empty()) throw Error(fault);
  }
}

std::vector<Priority> detail::prioritiesThatFit(const TypeInfo& component, std::vector<Priority> priorities) {
  std::erase_if(priorities, [&](const Priority& moved) { return !priorityFault(component, moved.keyword).empty(); });
  return priorities;
}

std::string detail::priorityFault(const TypeInfo& component, Name keyword) {
  std::vector<std::string_view> handled;
  for (const HandlerInfo& handler : component.handlers) {
    if (!handler.pass) handled.push_back(handler.keyword.view());
  }
  const auto count = std::ranges::count(handled, keyword.view());
  if (count == 1) return {};
  if (count > 1) {
    return formatted("{} has {} handlers for {}, and a priority can move only one", component.name.view(), count,
                     detail::quote(keyword.view()));
  }
  return formatted("{} has no handler for {}{}", component.name.view(), detail::quote(keyword.view()),
                   detail::spellingHint(keyword.view(), handled));
}

}  // namespace rondel
