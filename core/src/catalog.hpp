#pragma once

#include <rondel/core/prefab.hpp>
#include <rondel/core/registry.hpp>
#include <vector>

namespace rondel::detail {

/// What a `Registry` holds. Copies of a registry share one until either changes.
struct Catalog {
  std::vector<TypePtr> components;
  std::vector<EventInfo> events;
  std::vector<Fusion> fusions;
};

struct PrefabData {
  Symbol name;
  std::vector<Prefab::Part> parts;
};

/// Throws `Error` unless a keyword whose payload is `known` may be used with `given`. Either may be null.
void checkPayload(Name keyword, const TypePtr& known, const TypePtr& given);

/// Sorts them by keyword, and throws `Error` if one cannot apply.
void checkPriorities(const TypeInfo& component, std::vector<Priority>& priorities);

[[noreturn]] void throwUnknownComponent(const Registry& registry, Name component);

}  // namespace rondel::detail
