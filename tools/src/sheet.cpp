#include "sheet.hpp"

#include <rondel/core/world.hpp>

#include "format.hpp"

namespace rondel::detail {

namespace {

std::vector<std::vector<Value>> explainEntries(Entity entity, Name component, Name field, const Value& map) {
  std::vector<std::vector<Value>> all;
  const Field& own = entity.world().registry().findComponent(component)->field(field);
  if (own.type->kind != FieldType::Kind::map || !own.type->item->isNumber()) return all;
  for (const auto& [key, number] : map.entries()) {
    std::vector<std::vector<Value>> sentences = explainStat(entity, component, formatted("{}.{}", field.view(), key));
    if (!sentences.empty()) sentences.front().front() = key + ": base ";
    all.insert(all.end(), sentences.begin(), sentences.end());
  }
  return all;
}

}  // namespace

std::vector<std::vector<Value>> explainStat(Entity entity, Name component, Name field) {
  constexpr std::size_t mostShown = 20;
  if (!entity.hasComponent(component)) return {};
  const Value value = field.view().find('.') == std::string_view::npos ? entity.read(component, field) : Value(0);
  if (value.kind() == Value::Kind::map) return explainEntries(entity, component, field, value);
  if (value.kind() != Value::Kind::number) return {};
  const Entity::Sheet sheet = entity.explain(component, field);
  if (sheet.modifiers.empty()) return {};
  std::vector<std::vector<Value>> sentences{{"base ", sheet.base}};
  for (const Entity::Sheet::Line& line : sheet.modifiers) {
    if (sentences.size() > mostShown) {
      sentences.push_back({formatted("and {} more", sheet.modifiers.size() - mostShown)});
      break;
    }
    std::vector<Value>& words = sentences.emplace_back(std::vector<Value>{
        line.term.str() + ' ', line.amount, formatted(" by {} of ", line.component.view()), line.holder});
    if (!line.key.isNull()) words.insert(words.end(), {line.counts ? ", key " : ", outranked on key ", line.key});
  }
  return sentences;
}

}  // namespace rondel::detail
