#include <algorithm>
#include <cmath>
#include <map>
#include <rondel/compare.hpp>
#include <rondel/core/detail/description.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel {
namespace {

using Components = std::vector<WorldImage::Component>;

/// To the bit, which `==` is not for NaN and -0.
bool identical(const Value& a, const Value& b) {
  if (a.kind() != b.kind()) return false;
  if (a.kind() == Value::Kind::list) return std::ranges::equal(a.items(), b.items(), identical);
  if (a.kind() == Value::Kind::map) {
    return std::ranges::equal(a.entries(), b.entries(), [](const auto& x, const auto& y) {
      return x.first == y.first && identical(x.second, y.second);
    });
  }
  if (a.kind() != Value::Kind::number) return a == b;
  if (std::isnan(a.as<double>())) return std::isnan(b.as<double>());
  return a == b && std::signbit(a.as<double>()) == std::signbit(b.as<double>());
}

Value prioritiesOf(const WorldImage::Component& component) {
  Value::Map moved;
  for (const Priority& priority : component.priorities) moved.emplace_back(priority.keyword.view(), priority.priority);
  return moved;
}

Value basesOf(const WorldImage::Component& component) {
  Value::Map bases;
  for (const auto& [field, base] : component.bases) bases.emplace_back(field.view(), base ? Value(*base) : Value());
  return bases;
}

Value coveredBy(const WorldImage::Component& component) {
  if (!component.covered) return {};
  Value::Map fields;
  for (const Field& field : component.covered->type()->fields)
    fields.emplace_back(field.name.view(), component.covered->get(field.name));
  return fields;
}

template <class Timed>
Value expiryOf(const Timed& timed) {
  return timed.expiry ? Value(*timed.expiry) : Value();
}

/// Pairs up the items of two lists by key. One that a list lacks is null.
template <class Item, class KeyOf>
auto paired(const std::vector<Item>& first, const std::vector<Item>& second, KeyOf keyOf) {
  std::map<decltype(keyOf(first.front())), std::pair<const Item*, const Item*>> pairs;
  for (const Item& item : first) pairs[keyOf(item)].first = &item;
  for (const Item& item : second) pairs[keyOf(item)].second = &item;
  return pairs;
}

class Comparer {
 public:
  void note(Handle entity, Symbol component, Symbol field, const Value& first, const Value& second) {
    if (!identical(first, second)) found.push_back({entity, component, field, first, second});
  }

  void compare(Handle entity, const Components& first, const Components& second) {
    for (const auto& [name, both] :
         paired(first, second, [](const WorldImage::Component& component) { return component.value.type()->name; })) {
      const auto [a, b] = both;
      note(entity, name, {}, a != nullptr, b != nullptr);
      if (a == nullptr || b == nullptr) continue;
      for (const Field& field : a->value.type()->fields) {
        const bool inBoth = b->value.type()->findField(field.name) != nullptr;
        note(entity, name, field.name, a->value.get(field.name), inBoth ? b->value.get(field.name) : Value());
      }
      const auto numberOf = [](const auto* one) { return one != nullptr ? Value(one->second) : Value(); };
      for (const auto& [own, numbers] : paired(a->notes, b->notes, [](const auto& one) { return one.first; }))
        note(entity, name, own, numberOf(numbers.first), numberOf(numbers.second));
      note(entity, name, "$covers", coveredBy(*a), coveredBy(*b));
      note(entity, name, "$base", basesOf(*a), basesOf(*b));
      note(entity, name, "$expires", expiryOf(*a), expiryOf(*b));
      note(entity, name, "$priority", prioritiesOf(*a), prioritiesOf(*b));
    }
  }

  void compare(const WorldImage::Record& first, const WorldImage::Record& second) {
    compare(first.handle, first.components, second.components);
    note(first.handle, {}, "$children", Value::List(first.children.begin(), first.children.end()),
         Value::List(second.children.begin(), second.children.end()));
    note(first.handle, {}, "$role", first.role, second.role);
    note(first.handle, {}, "$expires", expiryOf(first), expiryOf(second));
  }

  std::vector<Difference> found;
};

}  // namespace

std::string Difference::str(std::string_view name) const {
  std::string path(entity ? name : "the world's");
  if (!component.empty()) path += '.' + component.str();
  if (!field.empty()) path += (entity ? '.' : ' ') + field.str();
  return formatted("{} is {} in one and {} in the other", detail::plain(path), first.str(), second.str());
}

std::vector<Difference> compareWorlds(const World& first, const World& second) {
  return compareWorlds(first.image(), second.image());
}

std::vector<Difference> compareWorlds(const WorldImage& first, const WorldImage& second) {
  Comparer comparer;
  comparer.note({}, {}, "time", first.time, second.time);
  for (const auto& [handle, both] :
       paired(first.entities, second.entities, [](const WorldImage::Record& entity) { return entity.handle; })) {
    comparer.note(handle, {}, {}, both.first != nullptr, both.second != nullptr);
    if (both.first != nullptr && both.second != nullptr) comparer.compare(*both.first, *both.second);
  }
  // A spawn or a destroy too many shifts the others' ages, which is no news.
  if (std::ranges::equal(first.entities, second.entities, {}, &WorldImage::Record::handle,
                         &WorldImage::Record::handle)) {
    for (std::size_t index = 0; index < first.entities.size(); ++index)
      comparer.note(first.entities[index].handle, {}, "$birth", first.entities[index].birth,
                    second.entities[index].birth);
  }
  comparer.note({}, {}, "random", first.randomState, second.randomState);
  const auto sameBlock = [](const auto& x, const auto& y) {
    return x.prefab == y.prefab && x.generations == y.generations;
  };
  if (!std::ranges::equal(first.blocks, second.blocks, sameBlock))
    comparer.note({}, {}, "slots", "used one way", "another way");
  return comparer.found;
}

}  // namespace rondel
