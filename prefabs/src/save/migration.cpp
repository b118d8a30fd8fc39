#include "save/migration.hpp"

#include <rondel/core/snapshot.hpp>

#include "text/json_tree.hpp"
#include "values/value_reader.hpp"

namespace rondel::detail {
namespace {

using Record = LoadOptions::Save::Record;
using Components = decltype(Record::components);

Components componentsIn(Json json) {
  Components all;
  for (const Json component : json) {
    auto& fields = all[std::string(component.key())];
    if (!component.isObject()) continue;
    for (const Json field : component) fields.emplace(field.key(), field.value());
  }
  return all;
}

std::string prefabIn(Json object) {
  const Json name = memberLike(object, "prefab");
  return name && name.isText() ? std::string(name.text()) : "";
}

/// The records, each with the "components" that it was made from.
struct Gathered {
  std::vector<Record> records;
  std::vector<Json> written;

  void add(Json object, Handle handle, std::string prefab) {
    const Json components = memberLike(object, "components");
    if (!components || !components.isObject()) return;
    records.push_back({handle, std::move(prefab), componentsIn(components)});
    written.push_back(components);
  }

  void addPrefabs(Json list) {
    for (const Json prefab : itemsOf(list)) {
      add(prefab, {}, prefabIn(prefab));
      addPrefabs(memberLike(prefab, "children"));
    }
  }
};

}  // namespace

std::vector<Json> itemsOf(Json list) {
  std::vector<Json> items;
  if (!list || !list.isList()) return items;
  for (const Json item : list) items.push_back(item);
  return items;
}

Handle handleIn(Json json) { return json && json.isText() ? parseHandle(json.text()).value_or(Handle{}) : Handle{}; }

Migration::Migration(Json save, const LoadOptions& options) {
  if (!options.migrate) return;
  const std::vector<Json> blocks = itemsOf(memberLike(save, "blocks"));
  Gathered all;
  for (const Json entity : itemsOf(memberLike(save, "entities"))) {
    const Handle handle = handleIn(memberLike(entity, "handle"));
    const std::size_t block = handle.slot / WorldImage::Block::size;
    all.add(entity, handle, prefabIn(block < blocks.size() ? blocks[block] : entity));
  }
  all.addPrefabs(memberLike(save, "prefabs"));

  LoadOptions::Save given{all.records};
  options.migrate(given);

  for (std::size_t index = 0; index < all.records.size(); ++index) {
    const Record& record = all.records[index];
    const Place place = all.written[index].place();
    if (record.dropped && record.handle.slot != 0) dropped.insert(record.handle);
    if (record.components == componentsIn(all.written[index])) continue;
    DocumentBuilder builder(place);
    for (const auto& [name, fields] : record.components) {
      JsonTree component(Value::Map(fields.begin(), fields.end()), place);
      component.key = name;
      builder.add(component);
    }
    changed_.emplace(place.offset, builder.finish());
  }
}

Json Migration::of(Json components) const {
  const auto found = changed_.find(components.place().offset);
  return found != changed_.end() ? Json(*found->second) : components;
}

}  // namespace rondel::detail
