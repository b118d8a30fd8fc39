#pragma once

#include <memory>
#include <rondel/core/instance.hpp>
#include <rondel/core/registry.hpp>
#include <span>
#include <vector>

namespace rondel {

namespace detail {
struct PrefabData;
}

/// A kind of unit: components with their starting values, ready to spawn. Immutable, and cheap to copy.
/// Most come from `Library::prefab`.
class Prefab {
 public:
  struct Part {
    Instance value;
    std::vector<Priority> priorities{};
  };
  struct Child;

  /// Throws `Error` if a component is not in the registry or comes twice, or if a priority names a keyword for which
  /// its component has no handler, or several.
  Prefab(Registry registry, Symbol name, std::vector<Part> parts);
  /// One that spawns a whole tree. It also throws for a tree of over 1,000,000 entities or 256 levels.
  Prefab(Registry registry, Symbol name, std::vector<Part> parts, const std::vector<Child>& children);

  [[nodiscard]] std::string_view name() const;
  /// In the order of the components' names.
  [[nodiscard]] std::span<const Part> parts() const;
  /// In the order in which they are spawned.
  [[nodiscard]] std::vector<Child> children() const;
  /// Null if it has no such component.
  [[nodiscard]] const Part* findPart(Name component) const;
  /// Its `T`, or null if it has none. Throws `Error` if its component of that name is of another type.
  template <class T>
  [[nodiscard]] const T* getComponent() const {
    return static_cast<const T*>(find(*typeOf<T>()));
  }

 private:
  friend struct detail::Access;
  friend class Registry;
  Prefab(Registry registry, std::shared_ptr<const detail::PrefabData> data)
      : registry_(std::move(registry)), data_(std::move(data)) {}

  [[nodiscard]] const void* find(const TypeInfo& type) const;

  Registry registry_;
  std::shared_ptr<const detail::PrefabData> data_;
};

struct Prefab::Child {
  Prefab prefab;
  /// What `Entity::child` finds it by.
  Symbol role{};
  std::uint32_t count = 1;
};

}  // namespace rondel
