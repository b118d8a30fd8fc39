#include "trace/entity_labels.hpp"

namespace rondel::detail {

void EntityLabels::remember(Entity entity, std::uint64_t number) {
  if (const auto known = known_.find(entity); known != known_.end()) {
    known->second.number = number;
  } else if (entity.alive()) {
    // A child that goes by its role loses that name when it is destroyed.
    const std::string name = own && !entity.role().empty() ? own(entity) : "";
    known_[entity] = {name.empty() ? labelOf(entity) : name, entity.prefabName(), number};
  }
}

void EntityLabels::forgetBefore(std::uint64_t number) {
  std::erase_if(known_, [&](const auto& one) { return one.second.number < number; });
}

std::string EntityLabels::nameOf(Handle entity) const {
  if (std::string name = own ? own(entity) : ""; !name.empty()) return name;
  const auto known = known_.find(entity);
  return known != known_.end() ? known->second.label : "";
}

Symbol EntityLabels::prefabOf(Handle entity) const {
  const auto known = known_.find(entity);
  return known != known_.end() ? known->second.prefab : Symbol();
}

}  // namespace rondel::detail
