#include "sheet.hpp"

#include <rondel/core/world.hpp>

#include "format.hpp"

namespace rondel::detail {

std::vector<std::vector<Value>> explainStat(Entity entity, Name component, Name field) {
  constexpr std::size_t mostShown = 20;
  if (!entity.hasComponent(component) || entity.read(component, field).kind() != Value::Kind::number) return {};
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
