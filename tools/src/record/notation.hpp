#pragma once

#include <map>
#include <rondel/core.hpp>
#include <string>

namespace rondel::detail {

/// Writes a live world's things as a scenario file has them.
class Notation {
 public:
  explicit Notation(const World& world) : world_(&world) {}

  /// A name that spells the handle out, and stays the same after the entity is gone: "orc#64:1".
  const std::string& name(Handle entity);
  Value value(const Value& value);
  /// One component of an entity, as `spawn` and `attach` take it.
  Value component(Entity entity, const TypeInfo& type);
  /// An entity with its descendants, as a `spawn` step or an entry of "children" has it. Its components go by `key`.
  Value::Map tree(Entity entity, const char* key);
  /// Each field of each entity, as `expect` steps.
  Value::List expectations();

  /// The top-level keys that give a file all that a registry has beyond its C++.
  Value::Map definitions(const Registry& registry);

 private:
  template <class Read>
  Value fields(const TypeInfo& type, const std::vector<Priority>& priorities, Read read);
  Value::Map body(const Prefab& prefab);

  const World* world_;
  std::map<Handle, std::string> names_;
};

}  // namespace rondel::detail
