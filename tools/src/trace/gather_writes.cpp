// Who has written what.

#include <algorithm>

#include "trace/gatherer.hpp"

namespace rondel::detail {

void TraceGatherer::willWrite(Handle entity) {
  if (running_.empty() ? !filter.only.empty() : running_.back().isPassedOver) return;
  if (filter.focus.empty() || (!running_.empty() && running_.back().isWanted) || isFocused(entity)) watch_.lend(entity);
}

void TraceGatherer::credit(std::size_t scope, TraceLine::Change change) {
  constexpr std::size_t mostChanges = 1000;
  change.number = number_ + 1;
  TraceLine* line = nullptr;
  std::size_t inner = running_.size();
  for (auto dispatch = running_.begin(); scope != 0; ++dispatch, --inner) {
    if (dispatch->handlerLine && --scope == 0) line = &lines_[dispatch->handlerLine.value_or(0)];
  }
  if (line == nullptr && (lines_.empty() || lines_.back().number != change.number)) add({}).number = change.number;
  if (line == nullptr) line = &lines_.back();
  if (change.entity && (filter.focus.empty() || isFocused(change.entity))) markAsWay(inner);
  if (change.entity) changed_.push_back(change.entity);
  for (const Value* value : {&change.before, &change.after}) {
    if (value->kind() == Value::Kind::entity) changed_.push_back(value->as<Handle>());
  }
  if (line->changes.size() == mostChanges) {
    line->changes.pop_back();  // The last is the one that counts.
    ++line->moreChanges;
  }
  line->changes.push_back(std::move(change));
}

void TraceGatherer::collectWrites() {
  // A handler writes to its own component with no further word.
  if (!running_.empty() && running_.back().handlerLine)
    willWrite(lines_[running_.back().handlerLine.value_or(0)].entity);
  watch_.compareRecent();
  collectEventValues();
}

void TraceGatherer::collectEventValues() {
  if (running_.empty() || !running_.back().handlerLine) return;
  Running& dispatch = running_.back();
  const Payload before = std::exchange(dispatch.values, dispatch.event.values());
  const auto scope = static_cast<std::size_t>(
      std::ranges::count_if(running_, [](const Running& one) { return one.handlerLine.has_value(); }));
  for (const auto& [name, after] : dispatch.values) {
    if (Value old = before.get<Value>(name); hasChanged(old, after))
      credit(scope, {{}, {}, name, std::move(old), after});
  }
}

void TraceGatherer::remember(const Value& value) {
  if (value.kind() == Value::Kind::entity) labels.remember(world_->entity(value.as<Handle>()), number_);
  if (value.kind() == Value::Kind::list) {
    for (const Value& item : value.items()) remember(item);
  }
  if (value.kind() == Value::Kind::map) {
    for (const auto& entry : value.entries()) remember(entry.second);
  }
}

void TraceGatherer::tellOfChanges() {
  if (changed_.empty()) return;
  std::vector<Handle> entities = std::exchange(changed_, {});
  entities.erase(std::unique(entities.begin(), entities.end()), entities.end());
  for (const Handle entity : entities) {
    labels.remember(world_->entity(entity), number_);
    if (onChange) onChange(entity);
  }
}

}  // namespace rondel::detail
