#include "trace/write_watch.hpp"

#include <algorithm>
#include <cmath>

namespace rondel::detail {

bool hasChanged(const Value& before, const Value& after) {
  const auto isNaN = [](const Value& one) { return one.kind() == Value::Kind::number && std::isnan(one.as<double>()); };
  return before != after && !(isNaN(before) && isNaN(after));
}

void WriteWatch::refresh(Handle entity, Copy& copy, bool reports) {
  listComponents(*world_, entity, components_);
  std::erase_if(copy.parts, [&](const Copy::Part& part) {
    return std::ranges::none_of(components_, [&](LiveComponent live) {
      return live.type->name == part.component && live.type->fields.size() == part.fields.size();
    });
  });
  for (const auto [type, data] : components_) {
    if (type->fields.empty()) continue;
    auto part = std::ranges::find(copy.parts, type->name, &Copy::Part::component);
    const bool isNew = part == copy.parts.end();
    if (isNew) part = copy.parts.insert(part, {type->name, std::vector<Value>(type->fields.size())});
    for (auto before = part->fields.begin(); const Field& field : type->fields) {
      Value after = field.read(data);
      if (reports && !isNew && hasChanged(*before, after))
        found_(copy.scope, {entity, type->name, field.name, *before, after});
      *before++ = std::move(after);
    }
  }
}

WriteWatch::Copy& WriteWatch::takeOver(Handle entity, bool comparesFirst) {
  const auto [place, isNew] = copies_.try_emplace(entity);
  Copy& copy = place->second;
  const std::size_t scope = scopes_.size() - 1;
  if (!isNew && copy.scope == scope) return copy;
  if (isNew || comparesFirst) refresh(entity, copy, true);
  scopes_.back().all.emplace_back(entity, isNew ? std::nullopt : std::optional(copy.scope));
  copy.scope = scope;
  copy.isRecent = false;
  return copy;
}

void WriteWatch::lend(Handle entity) {
  if (!std::exchange(takeOver(entity, true).isRecent, true)) scopes_.back().recent.push_back(entity);
}

void WriteWatch::claim(Handle entity) {
  if (copies_.contains(entity)) refresh(entity, takeOver(entity, false), true);
}

void WriteWatch::accept(Handle entity) {
  if (const auto copy = copies_.find(entity); copy != copies_.end()) refresh(entity, copy->second, false);
}

void WriteWatch::compareRecent() {
  for (const Handle entity : std::exchange(scopes_.back().recent, {})) {
    Copy& copy = copies_.at(entity);
    copy.isRecent = false;
    refresh(entity, copy, true);
  }
}

void WriteWatch::closeScope() {
  for (const auto& [entity, outer] : scopes_.back().all) {
    const auto copy = copies_.find(entity);
    refresh(entity, copy->second, true);
    copy->second.scope = outer.value_or(0);
    copy->second.isRecent = false;
    if (!outer) copies_.erase(copy);
  }
  scopes_.pop_back();
  if (scopes_.empty()) openScope();
}

void WriteWatch::reset() {
  copies_.clear();
  scopes_.assign(1, {});
}

}  // namespace rondel::detail
