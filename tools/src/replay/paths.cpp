#include "replay/paths.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "text.hpp"
#include "trace/causes.hpp"

namespace rondel::detail {
namespace {

using Kind = Value::Kind;

const Value* itemOf(const Value& value, const std::string& key) { return itemAt(value, {&key, 1}); }

Observation descend(Value value, const std::vector<std::string>& keys) {
  for (const std::string& key : keys) {
    const Value* item = itemOf(value, key);
    if (item == nullptr) return {{}, formatted("there is no {} in {}", quote(key), value.str()), true};
    value = Value(*item);
  }
  return {value};
}

/// `name` is the path up to the entity.
Observation observe(const Player& player, const Scenario::Hop& hop, std::optional<Handle> from, std::string_view name) {
  if (!from) return descend(player.event().get<Value>(hop.field), hop.keys);
  const Entity entity = player.world().entity(*from);
  if (hop.component.empty()) return {entity.alive()};
  if (hop.field.empty()) return {entity.hasComponent(hop.component)};
  if (!entity.alive())
    return {{}, plain(name) + (*from || name.find('.') == std::string_view::npos ? " is destroyed" : " is null")};
  if (!entity.hasComponent(hop.component))
    return {{}, formatted("{} has no {}", plain(name), plain(hop.component.view()))};
  return descend(entity.read(hop.component, hop.field), hop.keys);
}

/// Follows a path to the entity that its own hop starts from, and sets `name`. For the event, that is no value.
Observation holderOf(const Player& player, const Scenario::Path& path, std::string& name) {
  Observation holder{path.entity ? Value(player.entity(*path.entity)) : Value()};
  name = path.path.substr(0, path.path.find('.'));
  for (const Scenario::Hop& hop : path.through) {
    holder =
        observe(player, hop, hop.component.empty() ? std::nullopt : std::optional(holder.value.as<Handle>()), name);
    holder.lacksKey = false;
    if (!holder.gone.empty()) break;
    if (!hop.component.empty()) name += '.' + hop.component.str();
    name += '.' + hop.field.str();
    for (const std::string& key : hop.keys) name += '.' + key;
  }
  return holder;
}

Value replaced(const Value& old, std::span<const std::string> keys, const Value& value) {
  if (keys.empty()) return value;
  const Value* item = itemOf(old, keys.front());
  const Value inner = replaced(item != nullptr ? *item : Value(), keys.subspan(1), value);
  if (old.kind() == Kind::list) {
    if (item == nullptr) throw Error(formatted("there is no item {} to set in {}", keys.front(), old.str()));
    Value::List items = old.items();
    items[static_cast<std::size_t>(item - old.items().data())] = inner;
    return items;
  }
  Value::Map entries = old.entries();
  std::erase_if(entries, [&](const auto& entry) { return entry.first == keys.front(); });
  entries.emplace_back(keys.front(), inner);
  return entries;
}

}  // namespace

bool Observation::sameAs(const Observation& other) const {
  return gone == other.gone && (value == other.value || value.str() == other.value.str());
}

Observation observe(const Player& player, const Scenario::Path& path) {
  const bool ofEvent = !path.entity && path.through.empty();
  if (ofEvent && path.field == "stoppedBy")
    return {player.outcome().stopped() ? Value(player.outcome().stoppedBy()) : Value()};
  std::string name;
  Observation holder = holderOf(player, path, name);
  if (!holder.gone.empty()) return holder;
  return observe(player, path, ofEvent ? std::nullopt : std::optional(holder.value.as<Handle>()), name);
}

Observation observe(const Player& player, const Sought& sought) {
  const Entity entity = player.world().entity(sought.entity);
  if (!sought.field.empty())
    return observe(player, Scenario::Hop{sought.component, sought.field, sought.keys}, sought.entity, "it");
  Value::List all{entity.alive()};
  for (const TypePtr& type : entity.components()) {
    if (!sought.component.empty() && type->name != sought.component) continue;
    all.emplace_back(type->name);
    for (const Field& field : type->fields) all.push_back(entity.read(type->name, field.name));
  }
  for (const Entity child : sought.component.empty() ? entity.children() : std::vector<Entity>())
    all.emplace_back(child);
  return {all};
}

Entity ownerOf(const Player& player, const Scenario::Path& path) {
  std::string name;
  return player.world().entity(holderOf(player, path, name).value.as<Handle>());
}

void assign(const Player& player, const Scenario::Path& path, const Value& value) {
  const Entity entity = ownerOf(player, path);
  if (entity.hasComponent(path.component))
    entity.write(path.component, path.field,
                 path.keys.empty() ? value : replaced(entity.base(path.component, path.field), path.keys, value));
}

}  // namespace rondel::detail
