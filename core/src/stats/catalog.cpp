#include "stats/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/rule_support.hpp>

#include "format.hpp"
#include "registry/position.hpp"

namespace rondel::detail {
namespace {

using FieldKind = FieldType::Kind;

/// A field's map, and its type without any `Shared<>`.
std::pair<void*, const FieldType*> mapIn(const std::byte* component, const Field& field, bool edits) {
  void* member = const_cast<std::byte*>(component) + field.offset;
  const FieldType& type = *field.type;
  return type.shared ? std::pair(type.code.open(member, edits), type.code.opened) : std::pair(member, &type);
}

}  // namespace

RONDEL_NOINLINE std::uint64_t FieldInfo::otherDigest(const std::byte* component) const {
  if (!isNumber) return digestAt(*field->type, component + field->offset);
  if (key.empty()) return digestOf(numberAt(*field->type, component + field->offset));
  const auto [map, type] = mapIn(component, *field, false);
  const void* item = type->code.item(map, 0, key, false);
  return item != nullptr ? digestOf(numberAt(*type->item, static_cast<const std::byte*>(item))) : absent;
}

RONDEL_NOINLINE void FieldInfo::setOther(std::byte* component, std::optional<double> number) const {
  if (digest(component) == (number ? digestOf(*number) : absent)) return;
  void* member = component + field->offset;
  if (!key.empty()) {
    const auto [map, type] = mapIn(component, *field, true);
    if (!number) return type->code.erase(map, key);
    member = type->code.item(map, 0, key, true);
  }
  const FieldType& type = field->type->leaf();
  if (type.kind != FieldKind::integer) return type.code.write(member, number.value_or(0));
  // The highest 64-bit integers round up as doubles. A base may have left the type's range by writes through a pointer.
  const double whole = std::max(std::floor(number.value_or(0)), static_cast<double>(type.lowest));
  type.code.write(member, whole >= static_cast<double>(type.highest) ? Value(type.highest) : Value(whole));
}

double FieldInfo::fitted(double number) const {
  if (isDouble) return std::clamp(number, field->min, field->max);
  const FieldType& type = field->type->leaf();
  if (type.kind == FieldKind::integer) {
    return std::clamp(std::floor(number + 1e-9), std::max(std::ceil(field->min), static_cast<double>(type.lowest)),
                      std::min(std::floor(field->max), static_cast<double>(type.highest)));
  }
  constexpr double largestFloat = std::numeric_limits<float>::max();
  number = std::clamp(number, field->min, field->max);
  return type.kind == FieldKind::float32 ? static_cast<float>(std::clamp(number, -largestFloat, largestFloat)) : number;
}

std::shared_ptr<const StatRule> StatCatalog::ruleOf(Symbol stat) const {
  static const auto usual = std::make_shared<const StatRule>();
  const RuleWord* word = findRuleWord(*registry_, RuleWord::Kind::stat, stat);
  return word != nullptr ? std::static_pointer_cast<const StatRule>(word->compiled) : usual;
}

bool StatCatalog::learn(bool redefines) {
  if (redefines) *this = StatCatalog(*store_, *registry_);
  fields_.resize(store_->storages().size());
  while (firstModifiers_.size() < fields_.size()) {
    Storage& storage = store_->storages()[firstModifiers_.size()];
    firstModifiers_.push_back(static_cast<std::uint32_t>(modifiers_.size()));
    if (storage.type().listModifiers != nullptr) modifiers_.push_back({&storage});
    for (const ModifierInfo& info : storage.type().modifiers) modifiers_.push_back({&storage, &info});
  }
  bool rulesChanged = false;
  const auto renew = [&](FieldInfo& field) {
    rulesChanged |= std::exchange(field.rule, ruleOf(field.name)) != field.rule;
  };
  for (std::vector<FieldInfo>& fields : fields_) std::ranges::for_each(fields, renew);
  std::ranges::for_each(entries_, renew);
  if (const RuleWord* position = findPosition(*registry_)) {
    const auto [component, each] = findPositionFields(*registry_, position->definition);
    const Axes axes{&store_->storage(component->name), each};
    rulesChanged |= std::exchange(ownAxes_, axes) != axes;
  }
  return rulesChanged;
}

RONDEL_NOINLINE const FieldInfo& StatCatalog::describe(std::uint32_t id, Symbol key) {
  if (!key.empty()) {
    const std::uint64_t hash = Name(key).hash() + (id + 1) * 0x9e37'79b9'7f4a'7c15;
    if (const FieldInfo* known = known_.find(hash)) return *known;
    FieldInfo& entry = entries_.emplace_back(field(id));
    entry.key = key;
    entry.name = formatted("{}.{}", entry.name.view(), key.view());
    entry.path = formatted("{}.{}", entry.path.view(), key.view());
    entry.rule = ruleOf(entry.name);
    entry.isNumber = true;
    known_.set(hash, &entry);
    return entry;
  }
  Storage& storage = store_->numbered(id >> 16U);
  const TypeInfo& type = storage.type();
  std::vector<FieldInfo>& all = fields_[storage.number()];
  all.reserve(type.fields.size());
  for (const Field& field : type.fields) {
    const Symbol name = formatted("{}.{}", storage.name.view(), field.name.view());
    FieldInfo& info = all.emplace_back(FieldInfo{&storage,
                                                 &field,
                                                 storage.number() << 16U | static_cast<std::uint32_t>(all.size()),
                                                 {},
                                                 name,
                                                 field.name,
                                                 ruleOf(name)});
    info.offset = static_cast<std::uint32_t>(field.offset);
    info.size = static_cast<std::uint32_t>(field.type->size);
    info.isNumber = field.type->isNumber();
    info.isDouble = field.type->kind == FieldKind::float64 && !field.type->shared;
    info.isWrittenByHandlers =
        type.isTame && std::ranges::any_of(type.handlers, [&](const HandlerInfo& handler) {
          return std::ranges::count(handler.effects.writes, "self." + name.str(), &Symbol::view) != 0;
        });
    info.isInert = info.isDouble && field.atMost.empty() && !field.tellsChanges() && type.onStatChanged == nullptr &&
                   !storage.modifies();
    if (field.atMost.empty()) continue;
    FieldInfo& limit = all[static_cast<std::size_t>(type.findField(field.atMost) - type.fields.data())];
    info.limit = &limit;
    limit.limited.push_back(&info);
    limit.isInert = false;
  }
  return all[id & 0xffffU];
}

RONDEL_NOINLINE const FieldInfo& StatCatalog::learnStat(Name stat) {
  const auto [component, field, key] = findStat(*registry_, stat.view());
  const FieldInfo& found = fieldAt(store_->storage(component->name), field->offset, key);
  known_.set(stat.hash(), &found);
  return found;
}

const FieldInfo& StatCatalog::statNamed(const Storage& storage, Name path) {
  if (const Field* own = storage.type().findField(path); own != nullptr && own->type->isNumber())
    return fieldAt(storage, own->offset);
  return statNamed(formatted("{}.{}", storage.name.view(), path.view()));
}

RONDEL_NOINLINE const FieldInfo* StatCatalog::findStatOf(std::uint32_t modifier) {
  const ModifierInfo& info = *modifiers_[modifier].info;
  if (info.statOwner != nullptr && !registry_->findComponent(info.statOwner()->name)) return nullptr;
  return modifiers_[modifier].stat = &statNamed(detail::statOf(info));
}

}  // namespace rondel::detail
